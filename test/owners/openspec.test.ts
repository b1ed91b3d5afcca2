import { expect, test } from "vitest";
import { open } from "../support/engine.js";
import { lines, project, read, write } from "../support/project.js";
import { commandOf } from "./run.js";

const TASKS = lines(
  "## 1. Probe",
  "",
  "- [x] 1.1 Wire the probe",
  "- [ ] 1.2 Read it",
  "  - [X] 1.2.1 Once a minute",
  "  - [ ] 1.2.2 On demand",
  "",
  "## 2. Bell",
  "",
  "* [~] 2.1 Hang the bell",
  "+ [-] 2.2 Ring it",
);

function newProject() {
  const root = project();
  const openspec = commandOf("@fission-ai/openspec", root);
  openspec("init", "--tools", "none");
  const tools = open(root);
  const counts = async (name) => {
    const change = JSON.parse(openspec("list", "--json")).changes.find((each) => each.name === name);
    const { tasks } = await tools.call("list_tasks", { spec: name });
    return {
      theirs: [change.completedTasks, change.totalTasks],
      ours: [tasks.filter(({ status }) => status === "done").length, tasks.length],
    };
  };
  return { ...tools, openspec, counts };
}

const agreeOn = (done, total) => ({ theirs: [done, total], ours: [done, total] });

test("the counts agree after each update, and OpenSpec then archives the change", async () => {
  const { root, openspec, call, counts } = newProject();
  openspec("new", "change", "add-alarm");
  write(root, { "openspec/changes/add-alarm/tasks.md": TASKS });
  expect(await counts("add-alarm")).toEqual(agreeOn(2, 6));
  await call("update_task", { task_id: "add-alarm#1.2.2", status: "in_progress" });
  expect(await counts("add-alarm")).toEqual(agreeOn(2, 6));
  for (const [index, id] of ["1.2.2", "1.2", "2.1", "2.2"].entries()) {
    await call("update_task", { task_id: `add-alarm#${id}`, status: "done" });
    expect(await counts("add-alarm")).toEqual(agreeOn(3 + index, 6));
  }
  expect(openspec("archive", "add-alarm", "--yes", "--skip-specs", "--no-validate")).toContain("Complete");
  expect((await call("list_specs")).total).toBe(0);
  expect((await call("list_specs", { archived: true })).total).toBe(1);
});

test.each([
  ["work/steps.md", { "work/steps.md": TASKS }, 6],
  ["steps/*.md", { "steps/a.md": TASKS, "steps/b.md": "- [ ] 3.1 Test it\n" }, 7],
])("a change whose schema tracks %s is counted alike, beside a stock one", async (tracked, files, total) => {
  const { root, openspec, counts } = newProject();
  openspec("schema", "fork", "spec-driven", "lean");
  const schema = "openspec/schemas/lean/schema.yaml";
  write(root, { [schema]: read(root, schema).replace(/(generates|tracks): tasks\.md/g, `$1: ${tracked}`) });
  openspec("new", "change", "lean-one", "--schema", "lean");
  openspec("new", "change", "stock-one");
  for (const name of ["lean-one", "stock-one"])
    for (const [path, text] of Object.entries({ ...files, "tasks.md": "- [ ] 9.1 Other\n" }))
      write(root, { [`openspec/changes/${name}/${path}`]: text });
  expect(await counts("lean-one")).toEqual(agreeOn(2, total));
  expect(await counts("stock-one")).toEqual(agreeOn(0, 1));
});

test("OpenSpec finds a change and a capability made from our templates valid", async () => {
  const { root, openspec, call, counts } = newProject();
  const filled = async (template) =>
    (await call("get-template-context", { template })).content.replace(
      /\[[^\]]{2,}\]/g,
      "words that fill this place well enough for any reader of it",
    );
  const proposal = await filled("requirements");
  openspec("new", "change", "add-alarm");
  write(root, {
    "openspec/changes/add-alarm/proposal.md": proposal.replace(/<!--.*-->/s, ""),
    "openspec/changes/add-alarm/specs/alarm/spec.md": /## ADDED.*(?=-->)/s.exec(proposal)[0],
    "openspec/changes/add-alarm/tasks.md": await filled("tasks"),
    "openspec/specs/probe/spec.md": await filled("subsystem"),
  });
  const { items } = JSON.parse(openspec("validate", "--all", "--strict", "--json"));
  expect(items.map(({ valid }) => valid)).toEqual([true, true]);
  expect(await counts("add-alarm")).toEqual(agreeOn(0, 3));
});

test("a writer gets the rules that OpenSpec gives", async () => {
  const { root, openspec, text } = newProject();
  const config = "openspec/config.yaml";
  write(root, {
    [config]: `${read(root, config)}\nrules:\n  design: ["Draw the wiring"]\n  tasks:\n  - Name the tool\n`,
  });
  openspec("new", "change", "add-alarm");
  for (const [phase, other] of [
    ["design", "Name the tool"],
    ["tasks", "Draw the wiring"],
  ]) {
    const { rules } = JSON.parse(openspec("instructions", phase, "--change", "add-alarm", "--json"));
    const ours = await text("get_phase_context", { phase, specName: "add-alarm" });
    expect(rules).toHaveLength(1);
    expect(ours).toContain(rules[0]);
    expect(ours).not.toContain(other);
  }
});
