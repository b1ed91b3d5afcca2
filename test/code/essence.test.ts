import { expect, test } from "vitest";
import { essenceOf } from "../../src/code/essence.js";

test.each([
  ["a.ts", "f(a, b);", "/* Both. */ f(\n  a, // It's first.\n  b,\n);", true],
  ["a.ts", 'f("http://a");', 'f("http://b");', false],
  ["a.ts", 'f("a b");', 'f("ab");', false],
  ["a.rs", "fn f<'a>() {}", "fn f<'a>() {} // Why.", true],
  ["a.rs", "#[a]\nfn f() {}", "#[b]\nfn f() {}", false],
  ["a.php", "#[A]\nf();", "#[B]\nf();", false],
  ["a.py", "def f():\n  g(a)", 'def f():\n    """Does."""\n\n    g(\n        a\n    )  # Why.', true],
  ["a.py", "if a:\n  f()\n  g()", "if a:\n  f()\ng()", false],
  ["a.py", "a // 2", "a // 3", false],
  ["a.sh", "echo $# a", "echo $# b", false],
  ["a.sql", "select 1", "-- One.\nselect 1", true],
])("%s: %j against %j", (path, before, after, isSame) => {
  expect(essenceOf(path, before) === essenceOf(path, after)).toBe(isSame);
});
