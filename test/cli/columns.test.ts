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

test("the last column is cut to a window, and whole in a pipe", () => {
  const rows = [["a", "窯".repeat(40)]];
  expect(table(["Id", "Title"], rows, 25)).toBe(`Id  Title\na   ${"窯".repeat(10)}…`);
  expect(table(["Id", "Title"], rows)).toContain("窯".repeat(40));
});
