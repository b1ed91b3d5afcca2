import { describe, expect, test } from "vitest";
import { Board } from "../../src/layouts/formats/board.js";
import { open } from "../support/engine.js";
import { read, write } from "../support/project.js";

const card = (number, fields, folder = "backlog/tasks") => ({
  [`${folder}/task-${number} - T.md`]: `---\nid: TASK-${number}\ntitle: T\n${fields}\n---\n`,
});
const FIRST = "backlog/tasks/task-1 - T.md";
const ids = async (call) => (await call("list_tasks")).tasks.map(({ id }) => id.slice(5));

describe("finding the board", () => {
  const words = "statuses: [Open, Shut]\n";
  test.each([
    ["backlog", { "backlog/config.yaml": words }],
    [".backlog", { ".backlog/config.yml": words, ...card(9, "", "backlog/tasks") }],
    ["backlog", { "backlog.config.yml": `project_name: P\n${words}`, "backlog/config.yml": "statuses: [Shut, Gone]" }],
    ["backlog", { "backlog.config.yml": "# unused", "backlog/config.yml": words }],
    ["work/board", { "backlog.config.yml": `project_name: P\r\nbacklog_directory: '.\\work\\board\\'\r\n${words}` }],
    ["backlog", { "backlog/config.yml": `project_name: Pots: the "best"\n${words}` }],
  ])("in %s with %j", async (folder, files) => {
    const { call } = open({ ...files, ...card(1, "status: Shut", `${folder}/tasks`) });
    expect((await call("list_tasks")).tasks).toMatchObject([{ id: "TASK-1", status: "done" }]);
  });

  test.each(["../board", "/board", "gone"])("the folder %s is refused by name", async (folder) => {
    const { text } = open({
      "backlog.config.yml": `project_name: P\nbacklog_directory: ${folder}`,
      ...card(1, "", "../board/tasks"),
      ...card(2, "", "board/tasks"),
    });
    expect(await text("list_tasks")).toMatch(new RegExp(`^NO_PROJECT.*backlog_directory, ${folder}, is not`, "s"));
  });
});

describe("statuses", () => {
  test.each([
    [["Offen", "In Arbeit", "Fertig"], "", ["Offen", "In Arbeit", "Fertig"]],
    [["Ideen", "Offen", "Dran", "Fertig"], "offen", ["Offen", "Dran", "Fertig"]],
    [["Draft", "待办", "进行中", "完成"], "To Do", ["待办", "进行中", "完成"]],
    [["Backlog", "To Do", "Done"], "Backlog", ["Backlog", undefined, "Done"]],
    [["To Do", "Blocked", "Done"], "", ["To Do", undefined, "Done"]],
    [["Open", "Build", "Review", "Shut"], "", ["Open", undefined, "Shut"]],
    [["To Do", "In Progress", "Review", "Done", "Won't fix"], "", ["To Do", "In Progress", "Done"]],
    [["To Do", "In Progress"], "", ["To Do", "In Progress", undefined]],
  ])("%j with the default %j are written as %j", (statuses, usual, expected) => {
    const { pending, in_progress, done } = new Board(statuses, usual).words;
    expect([pending, in_progress, done]).toEqual(expected);
  });

  test("a change to the board reaches tasks that did not change", async () => {
    const { root, call } = open(card(1, "status: Fertig"));
    expect((await call("list_tasks")).tasks[0].status).toBe("pending");
    write(root, { "backlog/config.yml": "statuses: [Offen, Fertig]" });
    expect((await call("list_tasks")).tasks[0].status).toBe("done");
  });

  test("a task in completed/ is done whatever it says, and is not reopened there", async () => {
    const { call, text } = open({
      ...card(1, "status: Shipped", "backlog/completed"),
      ...card(2, "status: To Do\ndependencies: [TASK-1]"),
    });
    expect((await call("list_tasks")).next).toBe("TASK-2");
    expect(await text("update_task", { task_id: "backlog#TASK-1", status: "pending" })).toMatch(
      /^UNSUPPORTED: .*Move it back/,
    );
  });

  test.each(["Cancelled", "Won't fix", "Blocked", "On hold"])(
    "a task that is %s is not next, and blocks",
    async (word) => {
      const { call } = open({ ...card(1, `status: ${word}`), ...card(2, "status: To Do\ndependencies: [TASK-1]") });
      expect((await call("list_tasks")).next).toBeUndefined();
      expect((await call("get_task", { task_id: "TASK-2" })).blocked_by).toEqual(["TASK-1"]);
    },
  );

  test("only the last status frees a dependent task", async () => {
    const { root, call } = open({
      "backlog/config.yml": "statuses: [To Do, Done, Released]",
      ...card(1, "status: Done"),
      ...card(2, "status: To Do\ndependencies: [TASK-1]"),
    });
    expect((await call("list_tasks")).next).toBeUndefined();
    write(root, card(1, "status: released"));
    expect((await call("list_tasks")).next).toBe("TASK-2");
  });
});

describe("order", () => {
  test("is by priority, then ordinal, then id", async () => {
    const { call } = open({
      ...card(1, "ordinal: 1"),
      ...card(2, "priority: low"),
      ...card(10, "priority: High"),
      ...card(9, "priority: high"),
      ...card(11, "priority: high\nordinal: 1000"),
      ...card(12, "priority: high\nordinal: 250.5"),
    });
    expect(await ids(call)).toEqual(["12", "11", "9", "10", "2", "1"]);
  });

  test("follows the board's own priorities", async () => {
    const config = { "backlog/config.yml": "priorities: [Now, Soon, High]" };
    const { call } = open({ ...config, ...card(1, "priority: high"), ...card(2, "priority: now") });
    expect(await ids(call)).toEqual(["2", "1"]);
  });

  test("keeps subtasks under their parent, where the most urgent open one would stand", async () => {
    const { root, call } = open({
      ...card(1, ""),
      ...card("1.1", "priority: low"),
      ...card("1.2", "priority: high"),
      ...card(2, "priority: medium"),
    });
    expect(await ids(call)).toEqual(["1", "1.2", "1.1", "2"]);
    write(root, card("1.2", "priority: high\nstatus: Done"));
    expect(await ids(call)).toEqual(["2", "1", "1.2", "1.1"]);
  });

  test("loses no task where parents form a ring", async () => {
    const { call } = open({ ...card(1, "parent_task_id: TASK-2"), ...card(2, "parent_task_id: TASK-1") });
    expect((await ids(call)).sort()).toEqual(["1", "2"]);
  });

  test("puts last a task whose dependency is not on the board", async () => {
    const { call } = open({ ...card(1, "priority: high\ndependencies: [TASK-7]"), ...card(2, "") });
    expect((await call("list_tasks")).next).toBe("TASK-2");
  });
});

describe("writing", () => {
  test.each([
    ["status: Won't fix # no clay", "status: To Do # no clay"],
    ["status:\n  Done", "status:\n  To Do"],
    ["assignee: @ann\nstatus: 'Won''t fix'", "assignee: @ann\nstatus: 'To Do'"],
    ["notes: |\n  status: Done\nstatus: Done", "notes: |\n  status: Done\nstatus: To Do"],
  ])("%j is replaced whole", async (before, after) => {
    const { root, call } = open(card(1, before));
    await call("update_task", { task_id: "TASK-1", status: "pending" });
    expect(read(root, FIRST)).toBe(card(1, after)[FIRST]);
  });

  test("updated_date is refreshed by a change, and only by one", async () => {
    const { root, call } = open(card(1, 'status: To Do\nupdated_date: "2001-02-03"'));
    await call("update_task", { task_id: "TASK-1", status: "pending" });
    expect(read(root, FIRST)).toContain("2001-02-03");
    const before = Date.now() - 60_000;
    await call("update_task", { task_id: "TASK-1", status: "done" });
    const [, written] = /^updated_date: "(.{16})"$/m.exec(read(root, FIRST));
    expect(Date.parse(`${written.replace(" ", "T")}Z`)).toBeGreaterThanOrEqual(before);
  });

  test.each([
    [{ "backlog/config.yml": "project_name: P\ntask_prefix: POT\nzero_padded_ids: 4" }, "pot-0001"],
    [{ ...card(2, ""), ...card(7, "", "backlog/completed"), ...card(9, "", "backlog/archive/tasks") }, "task-8"],
    [{ "backlog/config.yml": "task_prefix: ../x\nzero_padded_ids: -3", ...card(2, "") }, "task-3"],
  ])("a new task on %j is %s", async (files, id) => {
    const { target } = await open(files).call("get_phase_context", { phase: "requirements", specName: "glaze" });
    expect(target).toBe(`backlog/tasks/${id} - glaze.md`);
  });

  test("a new task starts at the board's default status", async () => {
    const { text } = open({ "backlog/config.yml": "project_name: P\nstatuses: [Offen, Fertig]" });
    expect(await text("get-template-context", { template: "tasks" })).toContain("status: Offen");
  });
});

test("a task whose dependency is missing is never next, and the reply says why", async () => {
  const { text } = open({
    "backlog/tasks/task-1 - A.md": "---\nid: task-1\nstatus: To Do\ndependencies: [task-9]\n---\n",
  });
  expect(await text("get_task", { task_id: "next" })).toContain(
    "No task can start. Next step: unblock task-1 (its dependency task-9 is not on the board).",
  );
});
