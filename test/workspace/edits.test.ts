import fc from "fast-check";
import { expect, test } from "vitest";
import { editedText } from "../../src/workspace/edits.js";

test.each([
  ["at the top", "a\nb\n", [{ line: 1, remove: 0, insert: ["x"] }], "x\na\nb\n"],
  ["at the end", "a\r\nb\r\n", [{ line: 3, remove: 0, insert: ["x", "y"] }], "a\r\nb\r\nx\r\ny\r\n"],
  ["after an unended last line", "a\rb", [{ line: 3, remove: 0, insert: ["x"] }], "a\rb\rx"],
  ["in an empty file", "", [{ line: 1, remove: 0, insert: ["x"] }], "x\n"],
  ["that removes an unended last line", "a\nb", [{ line: 2, remove: 1, insert: [] }], "a"],
  [
    "beside another",
    "[ ] a\nb\nc\n",
    [
      { line: 2, remove: 1, insert: [] },
      { line: 1, column: 1, length: 1, text: "x" },
    ],
    "[x] a\nc\n",
  ],
])("an edit %s", (_, before, edits, after) => {
  expect(editedText(before, edits)).toBe(after);
});

test.each([
  ["past the end", [{ line: 4, remove: 0, insert: ["x"] }]],
  ["that holds a line break", [{ line: 1, remove: 0, insert: ["x\ny"] }]],
  [
    "that overlaps another",
    [
      { line: 1, remove: 2, insert: [] },
      { line: 2, column: 0, length: 1, text: "x" },
    ],
  ],
])("an edit %s is refused", (_, edits) => {
  expect(() => editedText("a\nb\n", edits)).toThrow(RangeError);
});

test("a line edit is a splice of the lines, whatever ends them", () => {
  const lines = fc.array(fc.stringMatching(/^[a-z]{1,3}$/), { maxLength: 5 });
  fc.assert(
    fc.property(
      lines,
      lines,
      fc.nat(5),
      fc.nat(5),
      fc.constantFrom("\n", "\r\n", "\r"),
      fc.boolean(),
      (rest, insert, at, most, end, isEnded) => {
        const before = ["first", "second", ...rest];
        const index = Math.min(at, before.length);
        const remove = Math.min(most, before.length - index);
        const joined = (some) => some.join(end) + (isEnded && some.length > 0 ? end : "");
        expect(editedText(joined(before), [{ line: index + 1, remove, insert }])).toBe(
          joined(before.toSpliced(index, remove, ...insert)),
        );
      },
    ),
  );
});
