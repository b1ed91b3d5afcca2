import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rewriteFile } from "../../src/workspace/rewrite.js";
import { Workspace } from "../../src/workspace/workspace.js";
import { open } from "../support/engine.js";
import { project } from "../support/project.js";
import { KILN_TASKS } from "../support/samples.js";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
const windows1252 = (text) => Buffer.from(text.replaceAll("€", "\x80"), "latin1");
const UNICODE = [
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-8 with a mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16 LE", utf16],
  ["UTF-16 BE", (text) => utf16(text).swap16()],
];
const ENCODINGS = [...UNICODE, ["Windows-1252", windows1252]];

const insert = (line, text) => ({ line, remove: 0, insert: [text] });

function file(content) {
  const root = project({ "a.md": content });
  const workspace = new Workspace(root);
  return {
    root,
    workspace,
    edit: (...edits) => rewriteFile(workspace, "a.md", () => edits),
    bytes: () => readFileSync(join(root, "a.md")),
  };
}

describe("encodings", () => {
  test.each(ENCODINGS)("%s: lines are replaced, inserted and removed", async (_, saved) => {
    const { edit, bytes } = file(saved("é [ ] 5 €\r\ngone\r\nlast"));
    await edit(
      insert(1, "Première"),
      { line: 1, column: 3, length: 1, text: "x" },
      { line: 2, remove: 1, insert: [] },
      insert(4, "9 €"),
    );
    expect(bytes()).toEqual(saved("Première\r\né [x] 5 €\r\nlast\r\n9 €"));
  });

  test.each(UNICODE)("%s holds any character", async (_, saved) => {
    const { edit, bytes } = file(saved("🔥 窯\n"));
    await edit(insert(2, "가마 🏺"));
    expect(bytes()).toEqual(saved("🔥 窯\n가마 🏺\n"));
  });

  test.each([
    ["→", "U+2192"],
    ["🏺", "U+1F3FA"],
    ["\x80", "U+0080"],
  ])("Windows-1252 refuses %j, and none of the edits is made", async (character, code) => {
    const { root, edit, bytes } = file(windows1252("café\n"));
    await expect(edit(insert(1, "fine"), insert(2, `é ${character}`))).rejects.toMatchObject({
      code: "INVALID_ARGUMENT",
      message: `a.md is saved as windows-1252, and cannot hold "${character}" (${code}). Nothing was written. Leave that character out, or save the file as UTF-8.`,
    });
    expect([bytes(), readdirSync(root)]).toEqual([windows1252("café\n"), ["a.md"]]);
  });

  test.each(ENCODINGS)("%s refuses what is not text", async (_, saved) => {
    const { edit, bytes } = file(saved("café\n"));
    await expect(edit(insert(2, "a\0"))).rejects.toThrow("U+0000, which is not text");
    await expect(edit(insert(2, "a\ud83d"))).rejects.toThrow("U+D83D, which is not text");
    expect(bytes()).toEqual(saved("café\n"));
  });

  test.each([
    ["half a pair in UTF-16", (text) => utf16(`\ud83d ${text}`)],
    ["half a unit at the end of UTF-16", (text) => Buffer.concat([utf16(text), Buffer.of(10)])],
    ["bytes that Windows-1252 leaves unassigned", (text) => windows1252(`\x81\x8d\x8f\x90\x9d ${text}`)],
    ["a second byte order mark", (text) => Buffer.from(`\uFEFF\uFEFF${text}`)],
  ])("a write keeps %s", async (_, saved) => {
    const { edit, bytes } = file(saved("a\n"));
    await edit(insert(2, "b"));
    expect(bytes()).toEqual(saved("a\nb\n"));
  });

  test.each(["", "\uFEFF"])("UTF-8 with a stray byte is warned of, and not damaged (mark %j)", async (mark) => {
    const saved = (box) =>
      Buffer.concat([Buffer.from(`${mark}- [ ] 1. Émail\n- [${box}] 2. Caf`), Buffer.of(0xe9, 10)]);
    const { root, text } = open({ [KILN_TASKS]: saved(" ") });
    expect(await text("list_tasks")).toMatch(/Warning: .*is not UTF-8/);
    await text("update_task", { task_id: "kiln#2", status: "done" });
    await expect(rewriteFile(new Workspace(root), KILN_TASKS, () => [insert(3, "é")])).rejects.toThrow(
      'mixes UTF-8 with another encoding, and cannot hold "é"',
    );
    expect(readFileSync(join(root, KILN_TASKS))).toEqual(saved("x"));
  });
});
