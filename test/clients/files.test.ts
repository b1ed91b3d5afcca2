import fc from "fast-check";
import { expect, test } from "vitest";
import { JsonFile } from "../../src/clients/json-file.js";
import { shellLine, wordsOf } from "../../src/clients/shell.js";
import { TomlFile } from "../../src/clients/toml-file.js";
import { Workspace } from "../../src/workspace/workspace.js";
import { lines, project } from "../support/project.js";

const opened = (Kind, text) => new Kind(new Workspace(project({ file: text })), "file");
const ENTRY = ["servers", "ours"];
const VALUE = { command: 'C:\\my "tools"\\node', args: ["a b", "line\nbreak"] };

test.each([
  [JsonFile, '{"servers":{"other":{"command":"x","args":["1","2"]}}}'],
  [JsonFile, '{ "servers": { "other": { "command": "x" } } }\n'],
  [JsonFile, lines("{", '\t"servers": {', '\t\t"other": { "args": [1,2] } // why', "\t\t// last", "\t}", "}")],
  [JsonFile, '{\r\n    "a": [ 1,2 ],\r\n}\r\n'],
  [TomlFile, lines("# ours", 'model = "small"')],
  [TomlFile, "# a\r\n[servers.other] # b\r\ncommand = 'x' # c\r\n\r\n# d\r\n[z]\r\nf = 1.0\r\n"],
  [TomlFile, lines('servers.other.command = "x"', 'note = """', "[servers.ours]", '"""')],
])("an entry that is added and removed leaves every byte: %#", (Kind, text) => {
  const file = opened(Kind, text);
  file.set(ENTRY, VALUE);
  expect(file.get(ENTRY)).toEqual(VALUE);
  expect(/(?<!\r)\n/.test(file.text) && /\r/.test(file.text)).toBe(false);
  file.remove(ENTRY);
  expect(file.text).toBe(text);
});

test("a TOML entry is changed in place, and goes with its inner tables", () => {
  const after = ["", "# next", "[z]", "a = 1"];
  const file = opened(
    TomlFile,
    lines('[servers."ours"] # h', 'command = "old" # c', "", "[servers.ours.env]", 'A = "1"', ...after),
  );
  file.set([...ENTRY, "command"], "new");
  file.set([...ENTRY, "args"], ["x"]);
  expect(file.text).toContain('# h\ncommand = "new" # c\nargs = ["x"]\n');
  expect(file.get(ENTRY)).toEqual({ command: "new", args: ["x"], env: { A: "1" } });
  file.remove(ENTRY);
  expect(file.text).toBe(lines(...after));
});

test.each(["a = \n[", "servers = { other = { command = 'x' } }"])("TOML of %j is refused", (text) => {
  expect(() => opened(TomlFile, text).set(ENTRY, VALUE)).toThrow("is left as it is");
});

test("any words are read back from their shell line", () => {
  fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 1 }), (words) => {
      expect(wordsOf(shellLine(words, "linux"))).toEqual(words);
    }),
  );
});
