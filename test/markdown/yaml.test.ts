import { describe, expect, test } from "vitest";
import { readYaml } from "../../src/markdown/yaml.js";
import { placeOf, replaceValue } from "../../src/markdown/yaml-places.js";
import { editedText } from "../../src/workspace/edits.js";
import { open } from "../support/engine.js";

const place = (text, ...path) => placeOf(text.split("\n"), ...path);
const replaced = (text, path, value) => editedText(text, replaceValue(place(text, ...path), value));

describe("reading", () => {
  test("scalars stay as written, and a file of comments is empty", () => {
    expect(readYaml(["a: 01.10", "b: [no, 'x, y']"])).toEqual({ fields: { a: "01.10", b: ["no", "x, y"] } });
    expect(readYaml(["# nothing"])).toEqual({ fields: {} });
  });

  test("aliases cannot blow up", () => {
    const levels = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
    const lines = ["k0: &a0 x", ...levels, "last: here"];
    expect(readYaml(lines).problem).toMatch(/expand too far/);
    expect(placeOf(lines, "last").line).toBe(11);
  });

  test("a damaged settings file costs a warning with its place, and the rest is still read", async () => {
    const { text } = open({
      "openspec/config.yaml": "context: Tides are in metres.\nowner: @harbour\n",
      "openspec/changes/add-buoy/tasks.md": "- [ ] 1.1 Moor it\n",
    });
    expect(await text("get_task", { task_id: "add-buoy#1.1" })).toMatch(/Warning: openspec\/config.yaml: .*line 2/);
    expect(await text("get-steering-context")).toContain("Tides are in metres.");
  });
});

describe("places", () => {
  test("a key's lines end with its value, before the comments that follow", () => {
    const text =
      "# top\nrules:\n  plan:\n    - a\n    - b # why\n\n  # next\n  steps: [c,\n    d]\nnote: |\n  e\n\n# end";
    expect(place(text, "rules", "plan")).toMatchObject({ start: 3, end: 5, line: 4, column: 4, isScalar: false });
    expect(place(text, "rules", "steps")).toMatchObject({ start: 8, end: 9 });
    expect(place(text, "rules")).toMatchObject({ start: 2, end: 9 });
    expect(place(text, "note")).toMatchObject({ start: 10, end: 11 });
    expect([place(text, "plan"), place(text, "rules", "plan", "a")]).toEqual([undefined, undefined]);
  });

  test.each([
    ["s: Won't fix # why\nb: c", "s: New # why\nb: c"],
    ["a: s\nS : 'it''s'", "a: s\nS : 'New'"],
    ['{"a": "s", "s": "x"}', '{"a": "s", "s": "New"}'],
    ["s: # why\n  Old\nb: c", "s: # why\n  New\nb: c"],
    ["s:\nb: c", "s: New\nb: c"],
    ["s: # why\nb: c", "s: New # why\nb: c"],
    ["s: >-\n  Very\n  old\nb: c", "s: New\nb: c"],
    ["a: &x Old\ns: *x", "a: &x Old\ns: New"],
    ["a: |\n  s: no\nb:\n  s: no\ns: Old", "a: |\n  s: no\nb:\n  s: no\ns: New"],
    ["a: @bad\ns: Old\nb: [", "a: @bad\ns: New\nb: ["],
  ])("the value in %j is replaced whole", (before, after) => {
    expect(replaced(before, ["s"], "New")).toBe(after);
  });

  test.each(["a: b", "# c", "it's", '"', "[x]", "yes", "one\ntwo", "✅ Klar"])(
    "%j reads back as it was given",
    (value) => {
      for (const old of ["x", "'x'", '"x"'])
        expect(readYaml(replaced(`a:\n  s: ${old}`, ["a", "s"], value).split("\n"))).toEqual({
          fields: { a: { s: value } },
        });
    },
  );

  test.each(["s: [a]", "s: &x a", "s:\n  &x a", "s:\n  k: v"])("the value in %j is not replaced", (text) => {
    expect(replaceValue(place(text, "s"), "New")).toBeUndefined();
  });
});
