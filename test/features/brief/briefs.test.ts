import { describe, expect, test } from "vitest";
import { open, tokens } from "../../support/engine.js";
import { commit, lines, repository, under, write } from "../../support/project.js";
import { KILN, KILN_TASKS, ROADMAP_PROJECT } from "../../support/samples.js";

const briefOf = (files, task_id, args = {}) => open(files).call("get_task", { task_id, ...args });
const withTasks = (...text) => ({ ...KILN, [KILN_TASKS]: lines(...text) });

test("a brief quotes the cited criteria, the named component and the type that it uses, and stops there", async () => {
  const { text, next } = await briefOf(KILN, "kiln#2");
  for (const wanted of [
    "soak for ten minutes",
    "cut the power",
    "drives the relay",
    "A list of ramps",
    "requirements.md:8-9",
    "Steering: .kiro/steering/product.md, tech.md",
  ])
    expect(text).toContain(wanted);
  expect(text).not.toMatch(/lock its door|ochre|prints a statement/);
  expect(next).toBe("kiln#3");
});

test("a subtask takes its parent's citations, and a parent its subtasks'", async () => {
  const files = withTasks(
    "- [ ] 1. Money",
    "  - _需求：2.2_",
    "- [ ] 1.1 Post it",
    "- [ ] 2. Heat",
    "- [ ] 2.1 Latch",
    "  - **Validates: Requirements 1.1**",
  );
  expect((await briefOf(files, "1.1")).text).toMatch(/Part of 1: Money.*cited by 1.*send an invoice/s);
  expect((await briefOf(files, "kiln#2")).text).toContain("lock its door");
});

test("criteria are inferred, and marked so, only where something matches", async () => {
  const files = withTasks(
    "- [ ] 1. Detect a failed thermocouple",
    "  - _Requirements: All_",
    "- [ ] 2. Update dependencies",
  );
  const brief = await briefOf(files, "kiln#1");
  expect(brief).toMatchObject({ unresolved: ["All"], criteria: [{ inferred: true, start: 9, end: 9 }] });
  expect(brief.text).toContain("inferred");
  expect(await briefOf(files, "kiln#2")).toMatchObject({ criteria: [], design: [] });
});

test("a generated prompt comes only in full, but its restrictions are kept", async () => {
  const files = withTasks(
    "- [ ] 1. Latch",
    "  - _Prompt: Role: A wizard | Task: Latch it",
    "    | Restrictions: No magnets | Success: It clicks_",
  );
  const { text } = await briefOf(files, "kiln#1");
  expect(text).toContain("Restrictions: No magnets\nSuccess: It clicks");
  expect(text).not.toContain("wizard");
  expect((await briefOf(files, "kiln#1", { full_details: true })).text).toContain("wizard");
});

test("a long task raises the default budget, but not one that was given", async () => {
  const files = withTasks(
    "- [ ] 1. Latch",
    ...Array.from({ length: 200 }, (_, n) => `  - Step ${n}: tighten the next screw`),
    "  - _Requirements: 1.1_",
  );
  expect((await briefOf(files, "kiln#1")).text).toMatch(/Step 199.*lock its door/s);
  const { text } = await briefOf(files, "kiln#1", { maxTokens: 500 });
  expect(tokens(text)).toBeLessThanOrEqual(500);
  expect(text).toMatch(/More \(get_spec name=kiln section=FILE:FROM-TO\): tasks.md:\d+-202/);
});

test("conditional steering is pointed to for the task's files", async () => {
  const rule = (pattern) => lines("---", "inclusion: fileMatch", `fileMatchPattern: "${pattern}"`, "---", "Rules.");
  const { steering } = await briefOf(
    { ...KILN, ".kiro/steering/heat.md": rule("src/kiln/**"), ".kiro/steering/css.md": rule("*.css") },
    "kiln#2",
  );
  expect(steering).toEqual([".kiro/steering/heat.md", ".kiro/steering/product.md", ".kiro/steering/tech.md"]);
});

test("Spec Kit: stories, FR ids, the data model, dependencies and parallel tasks", async () => {
  const files = under("specs/004-wheel", {
    "spec.md": lines(
      "### User Story 1 - Book a wheel",
      "1. **Given** a free wheel, **Then** it is booked",
      "### User Story 2 - Cancel",
      "1. **Given** a booking, **Then** it is dropped",
      "### Rules",
      "- **FR-004**: Slots MUST last an hour",
    ),
    "data-model.md": lines("## WheelSlot", "Has a start and a potter.", "## Apron", "Has a size."),
    "tasks.md": lines(
      "## Phase 1",
      "- [ ] T001 Set up",
      "- [ ] T002 [P] [US1] Add WheelSlot in src/slot.py (FR-004) (depends on T001)",
      "- [ ] T003 [P] Add docs",
    ),
  });
  const brief = await briefOf(files, "004#T2");
  expect(brief).toMatchObject({
    blocked_by: ["004-wheel#T001"],
    parallel: ["004-wheel#T003"],
    branches: ["004-wheel"],
  });
  expect(brief.text).toMatch(/it is booked.*last an hour.*a start and a potter/s);
  expect(brief.text).not.toMatch(/dropped|a size/);
});

describe("GSD", () => {
  test("takes requirements from the plan, else the roadmap, in the milestone that owns the phase", async () => {
    const own = await briefOf(ROADMAP_PROJECT, "02#02-02.1");
    expect(own.text).toContain("Bicycles go free");
    expect(own.blocked_by).toEqual(["02-fares#02-01.1", "02-fares#02-01.2"]);
    expect((await briefOf(ROADMAP_PROJECT, "02#02-01.1")).text).toMatch(/A ticket shows its fare.*Islanders pay half/s);
    const { text } = await briefOf(ROADMAP_PROJECT, "01#01-01.1");
    expect(text).toContain("listed by tide");
    expect(text).not.toContain("Islanders");
  });
});

test("OpenSpec: the matching scenario of the change's delta, with its requirement", async () => {
  const files = under("openspec/changes/add-alarm", {
    "specs/kiln/spec.md": lines(
      "## ADDED Requirements",
      "### Requirement: Alarm",
      "The kiln SHALL raise an alarm.",
      "#### Scenario: Overheating",
      "- **WHEN** it overheats",
      "### Requirement: Log",
      "It SHALL keep a diary.",
      "#### Scenario: Daily",
      "- **WHEN** midnight comes",
    ),
    "tasks.md": lines("- [ ] 1.1 Sound the alarm on overheating"),
  });
  const { text } = await briefOf(files, "add-alarm#1.1");
  expect(text).toMatch(/SHALL raise an alarm.*it overheats/s);
  expect(text).not.toContain("midnight");
});

test("Backlog.md: its own criteria and plan, without markers or notes", async () => {
  const task = lines(
    "---",
    "id: task-1",
    "title: Sieve",
    "---",
    "## Description",
    "Sieve the glaze.",
    "## Acceptance Criteria",
    "<!-- AC:BEGIN -->",
    "- [ ] #1 No lumps",
    "<!-- AC:END -->",
    "## Implementation Plan",
    "Use eighty mesh.",
    "## Implementation Notes",
    "It was messy.",
  );
  const { text, notes } = await briefOf({ "backlog/tasks/task-1 - Sieve.md": task }, "task-1");
  expect(text).toMatch(/Sieve the glaze.*No lumps.*eighty mesh/s);
  expect(text).not.toMatch(/AC:BEGIN|messy/);
  expect(notes).toContain("messy");
});

test("a requirement's section lists the tasks that cite it", async () => {
  const { call } = open(KILN);
  expect((await call("get_spec", { name: "kiln", section: "1.3" })).citedBy).toEqual(["kiln#2"]);
  expect((await call("get_spec", { name: "kiln", section: "Requirement 1" })).citedBy).toEqual(["kiln#1", "kiln#2"]);
  expect((await call("get_spec", { name: "kiln", section: "2.2" })).text).toContain("No task cites 2.2");
});

test("a spec written from the templates gives complete briefs and passes the checks", async () => {
  const { root, call } = open({ ".kiro/steering/product.md": "# Product" });
  const words = {
    FirstComponent: "GlazeMixer",
    "first-component": "glaze-mixer",
    SecondComponent: "BucketLabel",
    "second-component": "bucket-label",
    RecordType: "Recipe",
    area: "glaze",
    event: "a batch is weighed",
    "unwanted condition": "an oxide runs out",
    state: "a bucket is open",
    field: "oxides",
  };
  for (const template of ["requirements", "design", "tasks"]) {
    const { content } = await call("get-template-context", { template });
    write(root, {
      [`.kiro/specs/glaze/${template}.md`]: content.replace(/\[([\w -]+)\]/g, (blank, name) => words[name] ?? blank),
    });
  }
  const [first, second] = [await call("get_task", { task_id: "next" }), await call("get_task", { task_id: "1.2" })];
  expect(first).toMatchObject({ id: "glaze#1.1", unresolved: [], criteria: [{ inferred: false }] });
  expect(first.text).toMatch(/a batch is weighed.*an oxide runs out.*### GlazeMixer.*oxides/s);
  expect(second.text).toMatch(/a bucket is open.*Waits for unfinished: glaze#1.1.*### BucketLabel/s);
  expect((await call("check_specs")).findings).toEqual([]);
});

test.each([
  ["wrapped", ["  - _Requirements: 1.1,", "    2.1_"]],
  ["in bullets", ["  - Requirements:", "    - 1.1", "    - 2.1", "  - Sand it"]],
])("citations %s are all read", async (_, cited) => {
  const { text, unresolved } = await briefOf(withTasks("- [ ] 1. Go", ...cited), "kiln#1");
  expect([text, unresolved]).toEqual([expect.stringMatching(/lock its door.*by shelf/s), []]);
});

test("a subtask gets its parent's instructions, and a story cited whole its sentence", async () => {
  const files = under("specs/001-a", {
    "spec.md": lines(
      "### User Story 1 - Pay",
      "A potter settles up at the end of each month.",
      "1. **Given** a bill",
      "## Rules",
      "- **FR-001**: Cash",
      "- **FR-002**: Card",
    ),
    "tasks.md": lines("- [ ] 1. Money", "  - Use whole pence", "- [ ] 1.1 [US1] Till (FR-001/002)"),
  });
  expect((await briefOf(files, "1.1")).text).toMatch(/whole pence.*settles up.*Cash\n.*Card/s);
});

test("a GSD task gets the decisions that it names", async () => {
  const files = under(".planning/phases/01-a", {
    "01-CONTEXT.md": lines("- **D-01:** Round up", "- **D-02:** No coins"),
    "01-01-PLAN.md": "<task>\n<action>Do as D-02 says</action>\n</task>",
  });
  expect(await briefOf(files, "01-01.1")).toMatchObject({
    criteria: [{ text: "- **D-02:** No coins", inferred: false }],
  });
});

test.each([
  ["specs/001-a-checklist/contracts/reviews-api.md", true],
  ["specs/001-a-checklist/evaluation.md", true],
  ["specs/001-a-checklist/audit-log-format.md", true],
  ["specs/001-a-checklist/checklists/ux.md", false],
  ["specs/001-a-checklist/code-review.md", false],
])("%s gives design: %s", async (path, gives) => {
  const { call } = open({
    "specs/001-a-checklist/tasks.md": "- [ ] T001 Build `ScoreSheet`",
    [path]: "## ScoreSheet\n\nIt rounds.",
  });
  expect((await call("get_task", { task_id: "T001" })).design).toHaveLength(Number(gives));
});

test("the commit that only planned a pending task is not shown as work on it", async () => {
  const root = repository(KILN);
  commit(root, {}, "Sketch kiln#3");
  const commitsOf = async (id, args) => /^Commits: (.*)/m.exec((await briefOf(root, id, args)).text)?.[1];
  expect(await commitsOf("kiln#2")).toBeUndefined();
  expect(await commitsOf("kiln#3")).toMatch(/^\w+ Sketch kiln#3$/);
  expect(await commitsOf("kiln#2", { full_details: true })).toMatch(/^\w+ Start$/);
  expect(await commitsOf("kiln#1")).toMatch(/^\w+ Start$/);
});

test("a requirement of which half the scenarios fit is given with all of them", async () => {
  const scenario = (name, text) => lines(`#### Scenario: ${name}`, `- **THEN** ${text}`, "");
  const requirement = (name, ...scenarios) => lines(`### Requirement: ${name}`, "It SHALL work.", "", ...scenarios);
  const { text } = await open({
    "openspec/changes/sums/tasks.md": "- [ ] 1.1 Leave out refunds and empty baskets",
    "openspec/changes/sums/specs/till/spec.md": lines(
      "## ADDED Requirements",
      requirement(
        "Totals",
        scenario("Usual", "prices are added"),
        scenario("Refunds", "refunds are left out"),
        scenario("Empty", "empty baskets are left out"),
        scenario("Rounding", "halves go up"),
      ),
      requirement("Printing", scenario("Paper", "the roll is cut")),
    ),
  }).call("get_task", { task_id: "1.1" });
  expect(["prices are added", "halves go up", "the roll is cut"].map((words) => text.includes(words))).toEqual([
    true,
    true,
    false,
  ]);
});
