import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { open } from "../support/engine.js";
import { setLimits } from "../support/limits.js";
import { connect, isPosix, startRaw } from "../support/processes.js";
import { lines, project, read } from "../support/project.js";
import { KILN, KILN_TASKS, TASKS } from "../support/samples.js";

const TICKED = TASKS.replace("[ ] 2.", "[x] 2.");
const tick = { task_id: "kiln#2", status: "done" };
const leftovers = (root) => readdirSync(dirname(join(root, KILN_TASKS))).filter((name) => !name.endsWith(".md"));

test("changes the mark and names the next task", async () => {
  const { root, text } = open(KILN);
  expect(await text("update_task", tick)).toMatch(/kiln#2 is now done.*\nNext: kiln#3 Write the InvoiceWriter/);
  expect(await text("update_task", tick)).toContain("was already done");
  expect([read(root, KILN_TASKS), leftovers(root)]).toEqual([TICKED, []]);
});

test.each([
  ["status: 'To Do'  # why", "status: 'Done'  # why"],
  ["status:", "status: Done"],
  ["title: x\n---\n**Status:** Open  \n---", "title: x\n---\n**Status:** Done  \n---"],
])("Backlog.md: %j", async (before, after) => {
  const path = "backlog/tasks/task-1 - A.md";
  const { root, call } = open({ [path]: `---\n${before}\n---\n` });
  await call("update_task", { task_id: "task-1", status: "done" });
  expect(read(root, path)).toBe(`---\n${after}\n---\n`);
});

test("Backlog.md: writes the project's own word for pending", async () => {
  const { root, call } = open({
    "backlog/config.yml": 'statuses: ["Ready", "In Progress", "Done"]',
    "backlog/tasks/task-1 - A.md": "---\nstatus: Done\n---\n",
  });
  await call("update_task", { task_id: "task-1", status: "todo" });
  expect(read(root, "backlog/tasks/task-1 - A.md")).toContain("status: Ready");
});

test("an item without a box has no mark to change", async () => {
  expect(await open({ [KILN_TASKS]: "2. Fire" }).text("update_task", tick)).toMatch(/^UNSUPPORTED: .*✅/);
});

test.runIf(isPosix)("keeps a file's mode and its link", async () => {
  const root = project({ ".kiro/specs/kiln/design.md": "", "notes/list.md": TASKS });
  chmodSync(join(root, "notes/list.md"), 0o640);
  symlinkSync(join(root, "notes/list.md"), join(root, KILN_TASKS));
  await open(root).call("update_task", tick);
  expect([
    read(root, "notes/list.md"),
    statSync(join(root, "notes/list.md")).mode & 0o777,
    lstatSync(join(root, KILN_TASKS)).isSymbolicLink(),
  ]).toEqual([TICKED, 0o640, true]);
});

describe("with real processes", () => {
  test("updates from several servers to one file all take effect", async () => {
    const numbers = Array.from({ length: 45 }, (_, n) => n + 1);
    const list = (mark) => lines(...numbers.map((n) => `- [${mark}] ${n}. Load ${n}`));
    const root = project({ [KILN_TASKS]: list(" ") });
    const servers = await Promise.all([connect(root), connect(root), connect(root)]);
    const replies = await Promise.all(
      numbers.map((n) => servers[n % 3].text("update_task", { task_id: `kiln#${n}`, status: "done" })),
    );
    expect(replies.filter((reply) => !reply.includes("is now done"))).toEqual([]);
    expect([read(root, KILN_TASKS), leftovers(root)]).toEqual([list("x"), []]);
  });

  /** Has an editor process save the file just before the server's nth use of a function. */
  const editorAt = (name, times, save) => `
    const real = fs.${name};
    let left = ${times};
    fs.${name} = (...args) => {
      if (left-- > 0) require("node:child_process").execFileSync(process.execPath, ["-e", ${JSON.stringify(`const file = "${KILN_TASKS}"; ${save}`)}]);
      return real(...args);
    };`;
  const PREPEND = 'const next = "Note\\n" + fs.readFileSync(file);';

  test.each([
    ["in place during the write", "fsyncSync", `${PREPEND} fs.writeFileSync(file, next)`],
    ["by rename during the write", "fsyncSync", `${PREPEND} fs.writeFileSync("t", next); fs.renameSync("t", file)`],
    ...(isPosix ? [["in place at the last moment", "renameSync", `${PREPEND} fs.writeFileSync(file, next)`]] : []),
  ])("an editor's save %s is kept", async (_, moment, save) => {
    const root = project(KILN);
    expect(await startRaw(root, { preload: editorAt(moment, 1, save) }).text("update_task", tick)).toContain(
      "is now done",
    );
    expect(read(root, KILN_TASKS)).toBe(`Note\n${TICKED}`);
  });

  test("an editor that never stops gives CONFLICT, and loses nothing", async () => {
    setLimits({ writeMilliseconds: 300 });
    const root = project(KILN);
    const server = startRaw(root, { preload: editorAt("fsyncSync", 1e6, 'fs.appendFileSync(file, "Note\\n")') });
    expect(await server.text("update_task", tick)).toMatch(/^CONFLICT/);
    expect(read(root, KILN_TASKS).replace(/(Note\n)+$/, "")).toBe(TASKS);
  });

  test("a kill in mid-write leaves the file whole, and the next server cleans up", async () => {
    const root = project(KILN);
    const victim = startRaw(root, {
      preload:
        'fs.writeFileSync = (fd, data) => { fs.writeSync(fd, data, 0, 9); process.kill(process.pid, "SIGKILL"); };',
    });
    void victim.text("update_task", tick);
    await victim.exited;
    expect([read(root, KILN_TASKS), leftovers(root).length]).toEqual([TASKS, 1]);
    await (await connect(root)).text("update_task", tick);
    expect([read(root, KILN_TASKS), leftovers(root)]).toEqual([TICKED, []]);
  });

  test.runIf(isPosix).each([
    ["a limit on file size", { shell: "trap '' XFSZ; ulimit -f 1" }, "EFBIG"],
    [
      "a full disk",
      {
        preload:
          'const real = fs.writeFileSync; fs.writeFileSync = (fd, data) => { fs.writeSync(fd, data, 0, 9); fs.existsSync("/dev/full") ? real("/dev/full", data) : real(-1, data); };',
      },
      "could not be written",
    ],
  ])("%s leaves the file as it was", async (_, fault, cause) => {
    const text = TASKS + "Padding.\n".repeat(500);
    const root = project({ [KILN_TASKS]: text });
    expect(await startRaw(root, fault).text("update_task", tick)).toMatch(new RegExp(`^IO_ERROR: .*${cause}`));
    expect([read(root, KILN_TASKS), leftovers(root)]).toEqual([text, []]);
  });

  test("of two servers that claim one task, only one is told that it did", async () => {
    const root = project(KILN);
    const servers = await Promise.all([connect(root), connect(root)]);
    const replies = await Promise.all(
      servers.map(({ text }) => text("update_task", { task_id: "kiln#2", status: "in_progress" })),
    );
    expect(replies.filter((reply) => reply.includes("is now in_progress"))).toHaveLength(1);
  });

  test("a read-only file is refused", async () => {
    const root = project(KILN);
    chmodSync(join(root, KILN_TASKS), 0o444);
    expect(await (await connect(root)).text("update_task", tick)).toMatch(/^IO_ERROR: .*read-only/);
    expect(read(root, KILN_TASKS)).toBe(TASKS);
  });
});
