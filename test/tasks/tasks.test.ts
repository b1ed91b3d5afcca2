import { utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { open } from "../support/engine.js";
import { commit, git, lines, project, repository, write } from "../support/project.js";
import { KILN, KILN_TASKS, plan, ROADMAP_PROJECT, TASKS } from "../support/samples.js";

const withTasks = (text) => open({ [KILN_TASKS]: text });

test.each([
  [
    "ids in bold, struck, lettered and mistyped",
    "- [x] **T014a** A\n- [x] ~~5.1 B~~\n- [x  ] 7. C\n[ ] 7.2 D\n- [-] B.1.2 E",
    ["T014a done", "5.1 done", "7 done", "7.2 pending", "B.1.2 in_progress"],
  ],
  ["boxes without ids beside those with", "- [ ] Buy clay\n- [ ] 1. Throw\n- [x] 6 pots fired", ["1 pending"]],
  [
    "a recap under a checklist heading",
    "- [ ] 1. A\n- [ ] 1. B\n## Final checklist\n- [x] 1. A",
    ["1 pending", "1~2 pending"],
  ],
  ["fenced and commented boxes", "~~~\n- [ ] 1. A\n~~~\n<!--\n- [ ] 2. B\n-->\n- [~] 3. C", ["3 pending"]],
  [
    "task headings",
    "### ✅ Tarea 1.1: A\n### Task 1.2: B\n- [x] a\n- [ ] b\n### Task 1.3: C\n**Status**: `[x]`",
    ["1.1 done", "1.2 in_progress", "1.3 done"],
  ],
  ["numbered headings", "## 1. Group\n### 1.1 A\n### 1.2 B\n- [x] a", ["1.1 pending", "1.2 done"]],
  ["colour codes", "\u001b[31m- [x] 1. A\u001b[0m", ["1 done"]],
  ["plain boxes, by position", "- [x] Buy clay\n- [ ] Throw", ["1 done", "2 pending"]],
])("tasks: %s", async (_, text, expected) => {
  const { tasks } = await withTasks(text).call("list_tasks");
  expect(tasks.map(({ id, status }) => `${id.split("#")[1]} ${status}`)).toEqual(expected);
});

test.each([
  ["the one in progress", "- [ ] 1. A\n- [-] 2. B", "kiln#2"],
  ["a child before its parent", "- [ ] 1. A\n- [ ] 1.1 B", "kiln#1.1"],
  ["a child of the parent in progress", "- [ ] 1. A\n- [-] 2. B\n- [ ] 2.1 C", "kiln#2.1"],
  ["a parent whose open children are optional", "- [ ] 1. A\n- [ ] 1.1* B", "kiln#1"],
  [
    "not a deferred one, nor its child",
    "- [ ] 1. A (deferred)\n- [ ] 1.1 B\n- [ ] 2. Handle deferred payments",
    "kiln#2",
  ],
  [
    "not one that waits",
    "- [ ] T001 A (depends on T003)\n- [ ] T002 B\n  - Dependencies: T003-T004\n- [x] T003 C (depends on T004)\n- [ ] T004 D",
    "kiln#T001",
  ],
  [
    "not one that waits for a range",
    "- [ ] T002 B\n  - Dependencies: T003-T004\n- [x] T003 C\n- [ ] T004 D",
    "kiln#T004",
  ],
  ["one that depends on a package", "- [ ] 1. A\n  - Dependencies: Node 2\n- [ ] 2. B", "kiln#1"],
])("next is %s", async (_, text, expected) => {
  expect((await withTasks(text).call("list_tasks")).next).toBe(expected);
});

describe("the current spec", () => {
  const two = {
    "specs/001-glaze/tasks.md": "- [ ] T001 Mix\n- [ ] T002 Dip\n",
    "specs/002-shelf/tasks.md": "- [ ] T001 Wash\n",
  };

  test("is the branch's, else the one changed last, else the highest numbered", async () => {
    const { root, call } = open(repository(two));
    expect((await call("list_tasks")).position).toBe(
      "Next: 002-shelf#T001 (the highest numbered open spec). Also open: 001-glaze.",
    );
    commit(root, { "specs/001-glaze/tasks.md": "- [x] T001 Mix\n- [ ] T002 Dip\n" });
    expect((await call("list_tasks")).next).toBe("001-glaze#T002");
    git(root, ["checkout", "-b", "feat/002-shelf"]);
    expect((await call("list_tasks")).position).toContain("002-shelf#T001 (the branch feat/002-shelf names its spec)");
  });

  test("goes by file times outside git", async () => {
    const root = project(two);
    utimesSync(join(root, "specs/002-shelf/tasks.md"), 1_000, 1_000);
    expect((await open(root).call("list_tasks")).next).toBe("001-glaze#T001");
  });

  test("leads a list that takes several pages", async () => {
    const { call } = open(repository(two));
    expect((await call("list_tasks", { limit: 1 })).tasks[0].id).toBe("002-shelf#T001");
    expect((await call("list_tasks")).tasks[0].id).toBe("001-glaze#T001");
  });
});

describe("GSD", () => {
  test("passes over a plan that the roadmap ticks, and says so", async () => {
    const roadmap = `${ROADMAP_PROJECT[".planning/ROADMAP.md"]}- [x] 02-01-PLAN.md\n`;
    const { next, text } = await open({ ...ROADMAP_PROJECT, ".planning/ROADMAP.md": roadmap }).call("list_tasks");
    expect(next).toBe("02-fares#02-02.1");
    expect(text).toContain("has no SUMMARY");
  });

  test("names the next phase to plan when no task is open", async () => {
    const done = {
      ".planning/phases/02-fares/02-01-SUMMARY.md": "# Done",
      ".planning/phases/02-fares/02-02-SUMMARY.md": "# Done",
    };
    expect(await open({ ...ROADMAP_PROJECT, ...done }).text("get_task", { task_id: "next" })).toContain(
      "plan phase 03-refunds",
    );
  });

  test("a quick task sees at once that the plan it waits for is done", async () => {
    const { root, call } = open({
      ...ROADMAP_PROJECT,
      ".planning/quick/4-gate/4-PLAN.md": plan('depends_on: ["02-01"]', "Oil"),
    });
    expect((await call("get_task", { task_id: "4-gate#4.1" })).blocked_by).toHaveLength(2);
    write(root, { ".planning/phases/02-fares/02-01-SUMMARY.md": "# Done" });
    expect((await call("get_task", { task_id: "4-gate#4.1" })).blocked_by).toEqual([]);
  });

  test("finds tasks in a plan that is not XML", async () => {
    const text = plan("wave: 1", "Compare a < b && c").replace(
      "</task>",
      '```\n</task>\n<task type="checkpoint:human-verify">\n<what-built>A gate</what-built>',
    );
    const { tasks } = await open({ ".planning/quick/4-gate/4-PLAN.md": text }).call("list_tasks");
    expect(tasks.map(({ id, title }) => `${id} ${title}`)).toEqual([
      "4-gate#4.1 Compare a < b && c",
      "4-gate#4.2 checkpoint:human-verify: A gate",
    ]);
  });
});

test("Backlog.md matches dependencies by number, and never picks a draft", async () => {
  const { call } = open({
    "backlog/drafts/draft-1 - Idea.md": "---\nstatus: To Do\n---\n",
    "backlog/tasks/pot-1 - Trim.md":
      "---\nid: POT-1\nstatus: To Do\ndependencies: [task-02]\ncreated_date: '2030-01-02 03:04'\n---\n",
    "backlog/tasks/pot-2 - Dry.md": "# Dry\n\n**Status:** To Do\n",
    "backlog/completed/pot-3 - Wedge.md": "---\nstatus: Done\n---\n",
  });
  const { tasks, next } = await call("list_tasks");
  expect([tasks.map(({ id }) => id), next]).toEqual([["POT-1", "pot-2", "draft-1"], "pot-2"]);
  expect(await call("get_task", { task_id: "pot-1" })).toMatchObject({
    blocked_by: ["pot-2"],
    created_at: "2030-01-02T03:04:00Z",
  });
});

describe("history", () => {
  test("gives each task the commits that changed its lines or name it, and their times", async () => {
    const root = repository(KILN, "2030-01-01T00:00:00Z");
    const ticked = commit(root, { [KILN_TASKS]: TASKS.replace("[ ] 2.", "[x] 2.") }, "Tick", "2030-02-01T00:00:00Z");
    const named = commit(root, { "a.txt": "" }, "Begin kiln#3", "2030-03-01T00:00:00Z");
    commit(root, { "b.txt": "" }, "Close #3 and kiln#31");
    const [first, second, third] = (await open(root).call("list_tasks", { full_details: true })).tasks;
    expect([first, second].map(({ created_at, updated_at }) => [created_at, updated_at])).toEqual([
      ["2030-01-01T00:00:00Z", "2030-01-01T00:00:00Z"],
      ["2030-01-01T00:00:00Z", "2030-02-01T00:00:00Z"],
    ]);
    expect([first, second, third].map(({ commits }) => commits.slice(0, -1).map(({ hash }) => hash))).toEqual([
      [],
      [ticked],
      [named],
    ]);
  });

  test("follows a task through a new title, and dates an uncommitted change by the file", async () => {
    const root = repository(KILN, "2001-01-01T00:00:00Z");
    commit(root, { [KILN_TASKS]: TASKS.replace("Wire the relay", "Fit the relay") }, "Reword", "2002-01-01T00:00:00Z");
    write(root, { [KILN_TASKS]: TASKS.replace("Wire the relay", "Fit the relay").replace("[ ] 3.", "[x] 3.") });
    const { tasks } = await open(root).call("list_tasks");
    expect(tasks.map(({ created_at, updated_at }) => `${created_at.slice(0, 4)} ${updated_at.slice(0, 4)}`)).toEqual([
      "2001 2002",
      "2001 2001",
      `2001 ${new Date().getUTCFullYear()}`,
    ]);
  });

  test("finds branches by the spec's name, and filters by them", async () => {
    const root = repository({
      ...KILN,
      ".kiro/specs/kiln-door/tasks.md": lines("---", "branch: hinges", "---", "- [ ] 1. Hang"),
    });
    const { call } = open(root);
    expect((await call("get_task", { task_id: "kiln#2" })).branches).toEqual([]);
    for (const name of ["feat/kiln", "fix/kiln-door"]) git(root, ["branch", name]);
    expect((await call("get_task", { task_id: "kiln#2" })).branches).toEqual(["feat/kiln"]);
    for (const branch of ["hinges", "fix/kiln-door"])
      expect((await call("list_tasks", { branch })).tasks.map(({ id }) => id)).toEqual(["kiln-door#1"]);
  });
});

test("'None' is no dependency, and a dependency is not parallel work", async () => {
  const { call } = withTasks(
    lines("- [ ] T001 [P] A", "  - Dependencies: None (blocks T002)", "- [ ] T002 [P] B (depends on T001)"),
  );
  expect((await call("list_tasks")).next).toBe("kiln#T001");
  expect(await call("get_task", { task_id: "T002" })).toMatchObject({ blocked_by: ["kiln#T001"], parallel: [] });
});

test("a task keeps its history when its spec is moved and it is renumbered", async () => {
  const root = repository(KILN, "2001-01-01T00:00:00Z");
  commit(root, { [KILN_TASKS]: TASKS.replace("] 3.", "] 4.") }, "Renumber", "2002-01-01T00:00:00Z");
  git(root, ["mv", ".kiro/specs/kiln", ".kiro/specs/oven"]);
  commit(root, {}, "Move", "2003-01-01T00:00:00Z");
  expect(await open(root).call("get_task", { task_id: "oven#4" })).toMatchObject({
    created_at: "2001-01-01T00:00:00Z",
    updated_at: "2002-01-01T00:00:00Z",
  });
});
