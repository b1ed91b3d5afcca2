import { describe, expect, test } from "vitest";
import { open } from "../support/engine.js";
import { lines, under, write } from "../support/project.js";

const project = (files) => open(under("openspec", files));
const taskIds = async (call) => (await call("list_tasks")).tasks.map(({ id }) => id).sort();
const lean = (tracks) => ({
  "schemas/lean/schema.yaml": lines(
    "artifacts:",
    "  - { id: pitch, generates: Pitch.md, template: short/pitch.md }",
    `  - { id: steps, generates: "${tracks}" }`,
    `apply: { tracks: "${tracks}" }`,
  ),
  "schemas/lean/templates/short/pitch.md": "# Pitch\n\nOne breath long.\n",
});

describe("schemas", () => {
  test("the tracked file holds the tasks, and tasks.md does only where that is absent", async () => {
    const { call } = project({
      "config.yaml": "schema: 'lean' # ours",
      ...lean("work/steps.md"),
      "changes/bell/work/steps.md": "- [ ] 1.1 Ring",
      "changes/probe/work/steps.md": "- [ ] 1.1 Wire",
      "changes/probe/tasks.md": "- [ ] 9.1 Old",
      "changes/vent/tasks.md": "- [ ] 2.1 Open",
    });
    expect(await taskIds(call)).toEqual(["bell#1.1", "probe#1.1", "vent#2.1"]);
  });

  test("a change follows the schema that it names, from the call after it does", async () => {
    const { root, call } = project({
      ...lean("steps/*.md"),
      "changes/bell/proposal.md": "## Why",
      "changes/bell/steps/a.md": "- [ ] 1.1 Hang",
      "changes/bell/steps/b.md": "- [ ] 2.1 Ring",
    });
    expect(await taskIds(call)).toEqual([]);
    write(root, { "openspec/changes/bell/.openspec.yaml": "schema: lean" });
    expect(await taskIds(call)).toEqual(["bell#1.1", "bell#2.1"]);
  });

  test("a writer gets the schema's file names, templates and rules", async () => {
    const { call } = project({
      "config.yaml": "schema: lean\nrules:\n  steps: [Name the tool]",
      ...lean("work/steps.md"),
      "changes/bell/Pitch.md": "# Bell\n\nFrost kills seedlings.",
    });
    const pitch = await call("get_phase_context", { phase: "requirements", specName: "vent" });
    expect([pitch.target, pitch.text]).toEqual([
      "openspec/changes/vent/Pitch.md",
      expect.stringContaining("One breath"),
    ]);
    const steps = await call("get_phase_context", { phase: "tasks", specName: "bell" });
    expect(steps.target).toBe("openspec/changes/bell/work/steps.md");
    expect(steps.text).toMatch(/Name the tool.*Frost kills/s);
  });

  test("a tracked path that leaves the change is no place to write", async () => {
    const { call } = project({ "config.yaml": "schema: lean", ...lean("../../x.md"), "changes/bell/Pitch.md": "# B" });
    const { target } = await call("get_phase_context", { phase: "tasks", specName: "bell" });
    expect(target).toBe("openspec/changes/bell/tasks.md");
  });

  test("a schema that the project lacks is named where no tasks were found", async () => {
    const { text } = project({
      "config.yaml": "schema: private",
      "changes/bell/steps.md": "- [ ] 1.1 Ring",
      "changes/vent/tasks.md": "- [ ] 1.1 Open",
    });
    expect(await text("list_tasks")).toContain("changes/bell: its schema, private, is not in openspec/schemas");
    expect(await text("get_task", { task_id: "vent#1.1" })).not.toContain("private");
  });
});

test("rules go to the writer of their document alone, cited by line", async () => {
  const { text } = project({
    "config.yml": lines(
      "context: A nursery.",
      "# House rules",
      "rules:",
      "  proposal:",
      "    - Cost it",
      "  tasks: [Time it]",
      "  specs:",
      "  - Test it",
    ),
    "changes/bell/proposal.md": "## Why\n\nFrost.",
  });
  const said = async (name, args) => (await text(name, args)).match(/(Cost|Time|Test) it/g);
  expect(await said("get_phase_context", { phase: "requirements", specName: "vent" })).toEqual(["Cost it", "Test it"]);
  expect(await said("get_phase_context", { phase: "design", specName: "bell" })).toBeNull();
  expect(await said("get-steering-context")).toBeNull();
  expect(await text("get_phase_context", { phase: "tasks", specName: "bell" })).toMatch(/config\.yml:6-6\n.*Time it/);
});

test("a store is named in the error, or in a warning beside other specs, unless the specs are here", async () => {
  const { root, text } = project({ "config.yaml": "store: garden-plans" });
  expect(await text("list_specs")).toMatch(/^NO_PROJECT: openspec\/config.yaml .*"garden-plans".*projectPath/);
  write(root, { "docs/specs/hose.md": "# Hose" });
  expect(await text("list_specs")).toMatch(/hose.*Warning: .*"garden-plans"/s);
  write(root, { "openspec/changes/bell/tasks.md": "- [ ] 1.1 Ring" });
  expect(await text("list_specs")).not.toContain("garden-plans");
});

test("templates have OpenSpec's shapes, unless another layout holds more specs", async () => {
  const { root, text } = project({ "changes/bell/proposal.md": "## Why" });
  const template = (name) => text("get-template-context", { template: name });
  expect(await template("requirements")).toMatch(/^## Why.*^## What Changes.*^## Capabilities.*^## Impact/ms);
  expect(await template("tasks")).toMatch(/^## 1\. .*\n\n- \[ \] 1\.1 /);
  expect(await template("subsystem")).toContain("#### Scenario:");
  write(root, { ".kiro/specs/a/design.md": "", ".kiro/specs/b/design.md": "" });
  expect(await template("tasks")).toContain("_Requirements:");
});
