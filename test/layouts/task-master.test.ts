import { existsSync, mkdirSync, rmdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { open } from "../support/engine.js";
import { setLimits } from "../support/limits.js";
import { read, write } from "../support/project.js";

const FILE = ".taskmaster/tasks/tasks.json";
const task = (id, more = {}) => ({ id, title: `Job ${id}`, status: "pending", dependencies: [], ...more });
const json = (value) => JSON.stringify(value, null, 2);
const board = (...tasks) => ({ [FILE]: json({ master: { tasks } }) });
const tasksOf = (root, tag = "master") => JSON.parse(read(root, FILE))[tag].tasks;

describe("the next task", () => {
  const started = { status: "in-progress" };
  test.each([
    ["priority", [task(1), task(2, { priority: "high" }), task(3, { priority: "critical" })], "3"],
    ["fewer dependencies", [task(1, { status: "done" }), task(2, { dependencies: ["1"] }), task("3")], "3"],
    ["the lower id", [task(10), task(9)], "9"],
    [
      "a cancelled dependency",
      [task(1, { status: "cancelled" }), task(2, { priority: "high", dependencies: [1] }), task(3)],
      "3",
    ],
    ["a missing dependency", [task(1, { priority: "high", dependencies: [7] }), task(2)], "2"],
    ["a parent that is not started", [task(1, { subtasks: [task(1)] })], "1"],
    [
      "siblings",
      [task(1, { priority: "high" }), task(2, { ...started, subtasks: [task(1, { dependencies: [2] }), task(2)] })],
      "2.2",
    ],
    [
      "held tasks",
      [task(1, { status: "review" }), task(2, { status: "blocked" }), task(3, { status: "deferred" }), task(4)],
      "4",
    ],
    ["only a review", [task(1, { status: "review" })], "1"],
    ["a finished parent", [task(1, { status: "done", subtasks: [task(1)] }), task(2)], "2"],
  ])("with %s", async (_, tasks, id) => {
    expect((await open(board(...tasks)).call("list_tasks")).next).toBe(`master#${id}`);
  });

  test("comes from the current tag, and a write stays in its own", async () => {
    const { root, call } = open({ [FILE]: json({ master: { tasks: [task(1)] }, spring: { tasks: [task(1)] } }) });
    expect((await call("list_tasks")).next).toBe("master#1");
    write(root, { ".taskmaster/state.json": '{"currentTag": "spring"}' });
    expect((await call("list_tasks")).next).toBe("spring#1");
    expect((await call("get_spec", { name: "spring" })).text.match(/^# \w+/gm)).toEqual(["# spring"]);
    await call("update_task", { task_id: "spring#1", status: "done" });
    expect([tasksOf(root)[0].status, tasksOf(root, "spring")[0].status]).toEqual(["pending", "done"]);
  });
});

describe("reading", () => {
  test("the older file is a board only where its shape fits", async () => {
    expect((await open({ "tasks/tasks.json": json({ tasks: [task(1)] }) }).call("list_tasks")).next).toBe("master#1");
    expect(await open({ "tasks/tasks.json": json({ tasks: [{ id: 1, label: "build" }] }) }).text("list_tasks")).toMatch(
      /^NO_PROJECT/,
    );
  });

  test("markdown in a string is decoded, cited by the file's line, and opens no task or fence", async () => {
    const details = 'Say "ripe".\n```\n## Task 9: none\n- [ ] 1. none';
    const { call, text } = open(board(task(1, { details }), task(2, { details: "Press the quinces." })));
    expect(await text("get_task", { task_id: "1" })).toContain(`Details:\n${details}`);
    expect((await call("list_tasks")).tasks.map(({ line }) => line)).toEqual([5, 12]);
    expect(await text("search_specs", { query: "quinces" })).toContain("Details:\nPress the quinces.");
    expect(await text("get_spec", { name: "master", section: "16-16" })).toContain("(Task 2: Job 2)\nDetails:\nPress");
  });

  test("a subtask brings its parent's details and tests", async () => {
    const parent = task(1, { details: "Use oak.", testStrategy: "Fill it.", subtasks: [task(1)] });
    expect(await open(board(parent)).text("get_task", { task_id: "1.1" })).toMatch(/Fill it.*Use oak/s);
  });

  test.each([
    ["a lost comma", (text) => text.replace('"Job 2",', '"Job 2"'), /tasks\.json:13.*not valid JSON/],
    [
      "a conflict",
      (text) =>
        text.replace('        "title": "Job 2",', '<<<<<<< a\n"title": "A",\n=======\n"title": "B",\n>>>>>>> b'),
      /tasks\.json:12.*conflict/,
    ],
  ])("%s is named, and the file is not written to", async (_, damage, message) => {
    const damaged = damage(board(task(1), task(2))[FILE]);
    const { root, text } = open({ [FILE]: damaged });
    expect(await text("list_tasks")).toMatch(message);
    expect(await text("update_task", { task_id: "1", status: "done" })).toMatch(message);
    expect(read(root, FILE)).toBe(damaged);
  });
});

describe("writing", () => {
  test("a range changes only its strings, in a file with a byte order mark and CRLF", async () => {
    const saved = (status) =>
      `\uFEFF${board(task(1, { status }), task(2, { status }), task(3))[FILE].replaceAll("\n", "\r\n")}`;
    const { root, call } = open({ [FILE]: saved("pending") });
    await call("update_task", { task_id: "master#1..2", status: "in_progress" });
    expect(read(root, FILE)).toBe(saved("in-progress"));
  });

  test("holds are the tool's words, and a note is its log", async () => {
    const { root, call } = open(board({ id: 1, title: "Bare" }, task(2, { details: "Old." })));
    await call("update_task", { task_id: "1", status: "blocked", note: 'No "key"\nyet' });
    await call("update_task", { task_id: "2", status: "skipped", note: "Not needed" });
    expect(tasksOf(root)).toMatchObject([
      {
        status: "blocked",
        details: expect.stringMatching(/^<info added on (\S+)>\nBlocked: No "key" yet\n<\/info added on \1>$/),
      },
      { status: "cancelled", details: expect.stringMatching(/^Old\.\n<info added on/) },
    ]);
    expect((await call("list_tasks")).tasks[0]).toMatchObject({ state: "blocked", reason: 'No "key" yet' });
  });

  test("it waits for Task Master's lock, and leaves none", async () => {
    const { root, call, text } = open(board(task(1)));
    const lock = join(root, `${FILE}.lock`);
    mkdirSync(lock);
    setLimits({ writeMilliseconds: 200 });
    expect(await text("update_task", { task_id: "1", status: "done" })).toMatch(/^CONFLICT/);
    expect([tasksOf(root)[0].status, existsSync(lock)]).toEqual(["pending", true]);
    rmdirSync(lock);
    await call("update_task", { task_id: "1", status: "done" });
    expect([tasksOf(root)[0].status, existsSync(lock)]).toEqual(["done", false]);
  });

  test.each([
    ["folder", (path) => mkdirSync(path)],
    ["file", (path) => writeFileSync(path, "{}")],
  ])("a stale lock %s is cleared", async (_, make) => {
    const { root, call } = open(board(task(1)));
    const lock = join(root, `${FILE}.lock`);
    make(lock);
    utimesSync(lock, 1_000, 1_000);
    await call("update_task", { task_id: "1", status: "done" });
    expect([tasksOf(root)[0].status, existsSync(lock)]).toEqual(["done", false]);
  });
});

test("a search in one tag finds nothing of the others in its file", async () => {
  const tag = (details) => ({ tasks: [task(1, { details })] });
  const { text } = open({ [FILE]: json({ master: tag("Sand the hull."), rig: tag("Sand the mast.") }) });
  const found = async (spec) => (await text("search_specs", { query: "sand", spec })).match(/hull|mast\b/g).sort();
  expect([await found("master"), await found("rig"), await found()]).toEqual([["hull"], ["mast"], ["hull", "mast"]]);
});

test.each(["\n", ""])("a task on one line of the file is briefed in full (%j)", async (gap) => {
  const task = JSON.stringify({ id: 1, title: "Fire", details: "Use cone six", testStrategy: "The glaze melts" });
  const { text } = open({ ".taskmaster/tasks/tasks.json": `{"master": {"tasks": [${gap}${task}${gap}]}}` });
  expect(await text("get_task", { task_id: "next" })).toMatch(/Task 1: Fire.*cone six.*glaze melts/s);
});
