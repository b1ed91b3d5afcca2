import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { open, tokens } from "../../support/engine.js";
import { cli } from "../../support/processes.js";
import { lines, project, read, under, write } from "../../support/project.js";
import { runs } from "../../support/runs.js";
import { DESIGN, KILN, KILN_TASKS, plan, ROADMAP_PROJECT } from "../../support/samples.js";

const KILN_DESIGN = ".kiro/specs/kiln/design.md";
const SITTING = {
  ...KILN,
  [KILN_TASKS]: lines(
    "- [ ] 1.1 Build the FiringController",
    "  - _Requirements: 1.2_",
    "- [x] 1.2 Paint the signage",
    "- [ ] 1.3 Test the FiringController",
    "  - _Requirements: 1.2, 1.3_",
    "- [ ] 2.1 Write the InvoiceWriter (depends on 1.3)",
    "  - _Requirements: 2.1_",
  ),
};
const times = (text, words) => text.split(words).length - 1;

describe("a brief of several tasks", () => {
  test("gives what they share once, and names a group's finished tasks", async () => {
    const { text, tasks, next } = await open(SITTING).call("get_task", { task_id: "kiln#1" });
    expect([tasks.map(({ id }) => id), next]).toEqual([["kiln#1.1", "kiln#1.3"], "kiln#2.1"]);
    expect(["soak for ten", "drives the relay", "cut the power", "ochre"].map((words) => times(text, words))).toEqual([
      1, 1, 1, 0,
    ]);
    expect(text).toContain("not briefed: 1.2");
  });

  test("counts on through what its own tasks free, and never back from an id", async () => {
    const { call } = open(SITTING);
    const all = await call("get_task", { task_id: "next", count: 5 });
    expect([all.tasks.length, all.blocked_by]).toEqual([3, []]);
    expect((await call("get_task", { task_id: "2.1", count: 5 })).tasks).toHaveLength(1);
  });

  test("holds twelve, and names the rest", async () => {
    const list = lines(...Array.from({ length: 14 }, (_, at) => `- [ ] 1.${at + 1} Step`));
    const { text, tasks } = await open({ [KILN_TASKS]: list }).call("get_task", { task_id: "1" });
    expect([tasks.length, /Not briefed.*: 1.13, 1.14/.test(text)]).toEqual([12, true]);
  });
});

describe("known", () => {
  test("keeps a brief from pointing to what an earlier one quoted", async () => {
    const { call } = open({
      ...SITTING,
      [KILN_TASKS]: lines("- [ ] 1. Build the FiringController", "- [ ] 2. Write the InvoiceWriter"),
    });
    const first = await call("get_task", { task_id: "1" });
    const overlapping = ({ pointers }) =>
      pointers.filter(({ start, end }) => first.design.some((each) => each.start <= start && end <= each.end));
    expect(overlapping(await call("get_task", { task_id: "1", maxTokens: 170 }))).not.toEqual([]);
    expect(overlapping(await call("get_task", { task_id: "1", maxTokens: 170, known: first.known }))).toEqual([]);
  });

  test("shrinks what is held to its place, also after it has moved, and fills the room with nothing", async () => {
    const { root, call } = open(SITTING);
    const { known } = await call("get_task", { task_id: "1.1" });
    write(root, { [KILN_DESIGN]: DESIGN.replace("# Design\n", "# Design\n\nFor one kiln.\n") });
    const full = await call("get_task", { task_id: "1.3" });
    const thin = await call("get_task", { task_id: "1.3", known });
    expect([thin.design, thin.criteria.map(({ text }) => text)]).toEqual([[], [expect.stringMatching(/^3\. IF/)]]);
    expect(thin.text).toMatch(/hold them unchanged: requirements.md:8-8; design.md:5-7.*\nknown: \w{8}$/);
    expect(tokens(thin.text)).toBeLessThan(tokens(full.text));
  });

  test("is not given for a reply that had to be cut", async () => {
    const list = lines(...Array.from({ length: 12 }, (_, at) => `- [ ] 1.${at + 1} Step`));
    const { text, known } = await open({ [KILN_TASKS]: list }).call("get_task", { task_id: "1", maxTokens: 60 });
    expect([text.endsWith("[cut: raise maxTokens]"), known]).toEqual([true, undefined]);
  });

  test("works from one command to the next, and a wrong id costs a full reply", () => {
    const root = project(SITTING);
    const known = /^known: (\w+)$/m.exec(cli(root, "task", "1.1").stdout)[1];
    const replies = [known, "../../x", "0badc0de"].map((id) => cli(root, "task", "1.3", "--known", id).stdout);
    expect(replies.map((text) => text.includes("drives the relay"))).toEqual([false, true, true]);
  });

  test("over any chain with edits between, the caller holds all that full briefs would have quoted", async () => {
    const paths = [KILN_DESIGN, KILN_TASKS, ".kiro/specs/kiln/requirements.md"];
    const edit = fc.record({
      path: fc.constantFrom(...paths),
      line: fc.nat(),
      how: fc.constantFrom("change", "insert", "swap"),
    });
    const step = fc.record({
      task_id: fc.constantFrom("next", "kiln#1", "1.1", "1.3", "2.1", "1.3,2.1"),
      edits: fc.array(edit, { maxLength: 2 }),
      maxTokens: fc.constantFrom(250, 1_500),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 6 }), async (steps) => {
        const { root, call } = open({ ...SITTING, "specbrief.json": '{"tracking":{"enabled":false}}' });
        const held = new Set();
        let known = "";
        for (const [turn, { edits, ...args }] of steps.entries()) {
          for (const { path, line, how } of edits) {
            const all = read(root, path).trimEnd().split("\n");
            const at = line % all.length;
            if (how === "change") all[at] += ` relay${turn}`;
            else if (how === "insert") all.splice(at, 0, "", `The FiringController hums ${turn}.`, "");
            else all.push(...all.splice(at, 1));
            write(root, { [path]: lines(...all) });
          }
          const full = await call("get_task", args);
          const thin = await call("get_task", { ...args, known });
          for (const line of thin.brief.split("\n")) held.add(line);
          known = thin.known ?? "";
          const onDisk = new Set(paths.flatMap((path) => read(root, path).split("\n")));
          expect(full.brief.split("\n").filter((line) => onDisk.has(line) && !held.has(line))).toEqual([]);
        }
      }),
      runs(25),
    );
  });
});

describe("what a task points at", () => {
  const decoys = Array.from(
    { length: 30 },
    (_, at) => `## Seal ${at}\n\nTo seal the receipt of a parcel, decoy ${at} stamps it.\n`,
  );
  const files = under("specs/001-post", {
    "research.md": lines("# Research", ...decoys, ...decoys.map((_, at) => `## Van ${at}\n\nIt is green.\n`.repeat(3))),
    "plan.md": lines(
      "# Plan",
      "## 3.2 Margins",
      "",
      "Leave one em.",
      "",
      "## Decisions",
      "",
      "### D4: Ink",
      "",
      "Use black.",
      "",
      "## Staff",
      "```ts",
      "function findClerk(badge)",
      "```",
    ),
    "contracts/wax.md": "# Wax\n\nIt is red.\n",
  });

  test.each([
    ["and nothing more", "decoy"],
    ["per plan.md:2-4", "one em"],
    ["per plan.md lines 2-4", "one em"],
    ["as `plan.md#margins` has it", "one em"],
    ["(plan.md §3.2)", "one em"],
    ['as the "Margins" section says', "one em"],
    ["(design D4)", "Use black"],
    ["by Decision 4", "Use black"],
    ["after `findClerk()`", "function findClerk"],
    ["following contracts/wax.md", "It is red"],
  ])("%s: the design opens with %s", async (pointer, words) => {
    const { call } = open({
      ...files,
      "specs/001-post/tasks.md": `- [ ] T001 Seal the receipt of a parcel ${pointer}`,
    });
    const { design, pointers } = await call("get_task", { task_id: "T001", maxTokens: 700 });
    expect(design[0].text).toContain(words);
    expect(pointers.length).toBeGreaterThanOrEqual(5);
  });
});

test("a brief holds its group's goal and the file's rules, but not its bookkeeping or another group's goal", async () => {
  const tasks = lines(
    "# Tasks",
    "**Input**: plan.md must exist",
    "**Note**: Never drain the pond.",
    "## Phase 1",
    "**Goal**: A hole",
    "- [x] T001 Dig in src/spade.ts",
    "## Phase 2",
    "**Goal**: Lively fish",
    "- [x] T002 Buy food in src/food.ts",
    "- [ ] T003 Feed them",
  );
  const text = await open({ "specs/001-pond/tasks.md": tasks }).text("get_task", { task_id: "T003" });
  const shown = ["Never drain", "Lively fish", "src/food.ts", "must exist", "A hole", "spade"].filter((words) =>
    text.includes(words),
  );
  expect(shown).toEqual(["Never drain", "Lively fish", "src/food.ts"]);
});

test("the summary of an awaited plan comes before research, and the plan's verification is given", async () => {
  const { text } = await open({
    ...ROADMAP_PROJECT,
    ...under(".planning/phases/02-fares", {
      "02-RESEARCH.md": "## Bicycles\n\nCarry bicycles on the foredeck.\n",
      "02-01-SUMMARY.md": "# Summary\n## Decisions Made\n\nWe carry bicycles aft.\n",
      "02-02-PLAN.md": `${plan('depends_on: ["02-01"]', "Carry bicycles")}<verification>\nNone rusts.\n</verification>\n`,
    }),
  }).call("get_task", { task_id: "02-fares#02-02" });
  expect(text).toMatch(/None rusts.*bicycles aft.*foredeck/s);
});

test("a citation that shares no word with its task is quoted, and flagged beside the criterion that fits", async () => {
  const { call } = open({
    ...KILN,
    [KILN_TASKS]: "- [ ] 1. Send the monthly invoice to the café\n  - _Requirements: 1.1_",
  });
  const { text } = await call("get_task", { task_id: "1" });
  expect(text).toMatch(/lock its door.*send an invoice.*1 cites 1.1, which shares no word with it. 2.2 may be meant/s);
});
