import { expect, test } from "vitest";
import { table } from "../../src/cli/columns.js";

test.each([
  ["窯", 2],
  ["e\u0301", 1],
  ["👩‍🔬", 2],
  ["ｶﾏ", 2],
  ["\u001b[32mok\u001b[39m", 2],
])("%j takes %i columns", (cell, width) => {
  expect(table(["Name", "Why"], [[cell, "x"]])).toBe(`Name  Why\n${cell}${" ".repeat(6 - width)}x`);
});

test("the last column wraps to a window between words, and not at all in a pipe", () => {
  const why = "it cites src/kiln/controller/thermocouple.ts and more";
  expect(table(["Id", "Why"], [["a", why]], 25)).toBe(
    "Id  Why\na   it cites\n    src/kiln/controller/thermocouple.ts\n    and more",
  );
  expect(table(["Id", "Why"], [["a", why]])).toContain(why);
});
