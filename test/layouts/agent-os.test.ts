import { expect, test } from "vitest";
import { today } from "../../src/layouts/dates.js";
import { open } from "../support/engine.js";
import { lines, read } from "../support/project.js";

const SPEC = "agent-os/specs/2031-02-20-rations";
const group = (number, needs, mark = " ") =>
  lines(
    `### Task Group ${number}: Part`,
    "**Assigned implementer:** plumber",
    `**Dependencies:** ${needs}`,
    "",
    `- [ ] ${number}.0 Finish part ${number}`,
    `  - [${mark}] ${number}.1 Build it`,
    "",
    "**Acceptance Criteria:**",
    `- [ ] Pipe ${number} holds water`,
    "",
  );
const next = (call, id = "next") => call("get_task", { task_id: id });

test("its specs folder is no package's, with or without specs in it", async () => {
  const { call } = open({ [`${SPEC}/spec.md`]: "# Rations" });
  expect((await call("list_specs")).specs.map(({ name }) => name)).toEqual(["2031-02-20-rations"]);
  const above = open({ "agent-os/standards/style.md": "# Style", "app/.kiro/specs/till/design.md": "# Till" });
  expect((await above.call("list_specs")).specs.map(({ name }) => name)).toEqual(["app/till"]);
});

test("a group waits for the groups that it names", async () => {
  const tasks =
    group(1, "None", "x") + group(2, "Task Groups 3-4 (not 1)") + group(3, "Task Group 1") + group(4, "None");
  const { call } = open({ [`${SPEC}/tasks.md`]: tasks });
  const first = await next(call);
  expect(first.id).toBe("2031-02-20-rations#3.1");
  expect(first.text).not.toContain("Warning");
  expect(first.text.match(/Pipe \d holds/g)).toEqual(["Pipe 3 holds"]);
  await call("update_task", { task_id: "3", status: "done" });
  expect((await next(call)).id).toBe("2031-02-20-rations#4.1");
  await call("update_task", { task_id: "4.1", status: "skipped", note: "no pipe" });
  await call("update_task", { task_id: "4.0", status: "done" });
  expect((await next(call)).id).toBe("2031-02-20-rations#2.1");
});

test("version 1 blocks a task with its own line", async () => {
  const path = ".agent-os/specs/2031-02-20-rations/tasks.md";
  const tasks = lines("- [ ] 1. Meter", "  - [ ] 1.1 Wire it", "  - [ ] 1.2 Seal it");
  const { root, call } = open({
    [path]: tasks,
    [path.replace("tasks", "spec")]: "# Rations\n\n## Expected Deliverable\n\n1. The dial turns.\n",
  });
  expect((await next(call)).text).toMatch(/## Criteria\n.*\n## Expected Deliverable\s+1. The dial turns/);
  await call("update_task", { task_id: "1.1", status: "blocked", note: "no cable, depends on 1.2" });
  expect(read(root, path)).toContain("  - [ ] 1.1 Wire it\n    ⚠️ Blocking issue: no cable, depends on 1.2\n");
  expect((await next(call)).text).toContain("Blocked: 2031-02-20-rations#1.1 (no cable");
  expect(await next(call, "1.1")).toMatchObject({ title: "Wire it", blocked_by: [] });
  await call("update_task", { task_id: "1.1", status: "blocked", note: "no solder" });
  await call("update_task", { task_id: "1.1", status: "pending" });
  expect(read(root, path)).toBe(tasks);
});

test("version 3 has its tasks in plan.md, and saving the plan is not next", async () => {
  const { call, text } = open({
    [`${SPEC}/shape.md`]: "# Shape",
    [`${SPEC}/plan.md`]: lines("## Task 1: Save Spec Documentation", "## Task 2: Fit the meter"),
  });
  const first = await next(call);
  expect(first.id).toBe("2031-02-20-rations#2");
  expect(first.text).toContain("nothing records progress");
  expect(await text("get_phase_context", { phase: "requirements", specName: "Rain butts" })).toContain(
    `agent-os/specs/${today()}-rain-butts/shape.md`,
  );
});

test("open boxes under a ticked heading are not offered as open work", async () => {
  const { call } = open({ [`${SPEC}/tasks.md`]: lines("### Task Group 1: Meter ✅", "- [ ] 1.0 Fit it") });
  const { id, text } = await next(call);
  expect(id).toBeUndefined();
  expect(text).toContain("tasks.md:1: this heading is ticked");
});

test("a spec under recaps is archived, and a recap is no spec", async () => {
  const { call } = open({
    [`${SPEC}/spec.md`]: "# Rations",
    "agent-os/recaps/2031-01-02-pump/tasks.md": "- [ ] 1. Prime",
    "agent-os/recaps/2031-01-02-pump.md": "# Recap",
  });
  expect((await call("list_specs")).specs).toHaveLength(1);
  expect((await call("list_specs", { archived: true })).specs).toHaveLength(2);
});
