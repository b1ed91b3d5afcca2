import { expect, test } from "vitest";
import { PHASE_BUDGETS } from "../../../src/features/phases/phase.js";
import { open, tokens } from "../../support/engine.js";
import { cli } from "../../support/processes.js";
import { lines, project } from "../../support/project.js";
import { KILN, KILN_TASKS, ROADMAP_PROJECT, TASKS } from "../../support/samples.js";

const phase = (files, args) => open(files).call("get_phase_context", args);
const filler = (title, parts) =>
  lines(
    `# ${title}`,
    ...Array.from(
      { length: parts },
      (_, n) => `\n## Part ${n}\n\n${"The harbour wall is swept on Mondays. ".repeat(12)}`,
    ),
  );

test.each([
  [KILN, "requirements", "Glaze Mixer", ".kiro/specs/glaze-mixer/requirements.md"],
  [{ "specs/007-a/spec.md": "" }, "requirements", "wheel", "specs/008-wheel/spec.md"],
  [{ "specs/007-a/spec.md": "" }, "design", "7", "specs/007-a/plan.md"],
  [{ "docs/specs/0009-a.md": "" }, "requirements", "b", "docs/specs/0010-b.md"],
  [{ "openspec/changes/add-kiln/proposal.md": "" }, "requirements", "kiln", "openspec/changes/kiln/proposal.md"],
  [ROADMAP_PROJECT, "tasks", "02", ".planning/phases/02-fares/02-03-PLAN.md"],
  [{ "backlog/tasks/pot-4 - A.md": "" }, "requirements", "trim", "backlog/tasks/pot-5 - trim.md"],
])("a writing phase says where the document goes %#", async (files, name, specName, target) => {
  const reply = await phase(files, { phase: name, specName });
  expect(reply.target).toBe(target);
  expect(reply.text).toContain(target);
});

test("a writing phase never guesses the spec, and says what is missing", async () => {
  expect(await open(KILN).text("get_phase_context", { phase: "design" })).toMatch(
    /^INVALID_ARGUMENT: specName is required/,
  );
  expect((await phase(KILN, { phase: "design", specName: "new" })).text).toMatch(
    /^## design: new\. Included: Template.*Missing: Requirements\./,
  );
});

test("implementation gives finished tasks a line each", async () => {
  const { text } = await phase(KILN, { phase: "implementation" });
  expect(text).toContain("[x] kiln#1 Wire the relay");
  expect(text).not.toContain("_Requirements: 1.1_");
});

test("a part that does not fit is cut to what is relevant, and the goal stays whole", async () => {
  const big = `${filler("Ferry", 200)}\n## Ticket fares\n\nA fare is fixed for the season.\n`;
  const { text, cut } = await phase(
    { ...ROADMAP_PROJECT, ".planning/PROJECT.md": big },
    { phase: "planner", maxTokens: 1_200 },
  );
  expect(cut).toEqual(["Project"]);
  for (const wanted of ["fixed for the season", "Islanders pay half", "whole pence", "read from a file"])
    expect(text).toContain(wanted);
});

test.each(Object.entries(PHASE_BUDGETS))("%s keeps to %i tokens on large documents", async (name, budget) => {
  const large = Object.fromEntries(
    Object.entries({ ...KILN, ...ROADMAP_PROJECT }).map(([path, text]) => [path, `${text}\n${filler("More", 120)}`]),
  );
  for (const specName of ["kiln", "02"]) {
    const { text } = await phase(large, { phase: name, specName });
    expect(tokens(text)).toBeLessThanOrEqual(budget);
    expect(text.length).toBeLessThan(name === "resume" ? 10_000 : 50_000);
    expect(text).not.toContain("[cut:");
  }
});

test("resume gives the position, the hand-off note and the next brief", async () => {
  const { text } = await phase(
    {
      ...ROADMAP_PROJECT,
      ".planning/phases/02-fares/.continue-here.md": lines("<next_action>", "Round the fare up.", "</next_action>"),
    },
    { phase: "resume" },
  );
  expect(text).toMatch(/Next: 02-fares#02-01.1.*Round the fare up.*Phase: 2 of 3.*Price a ticket/s);
  expect(text).not.toContain("Nine minutes");
});

test("resume with no open task names the next step in a line", async () => {
  const files = { ...KILN, [KILN_TASKS]: TASKS.replaceAll("[ ]", "[x]"), ".kiro/specs/door/requirements.md": "# Door" };
  expect((await phase(files, { phase: "resume" })).text).toBe(
    "No open task. Next step: write the design of door (get_phase_context phase=design specName=door).",
  );
});

test("finished specs stand in for summaries", async () => {
  const earlier = {
    ".kiro/specs/kiln-relay/design.md": "# Relay\n\nThe kiln relay hums.",
    ".kiro/specs/kiln-relay/tasks.md": "- [x] 1. Done",
  };
  expect((await phase({ ...KILN, ...earlier }, { phase: "planner", specName: "kiln" })).text).toMatch(
    /### Earlier work.*relay hums/s,
  );
});

test("the digest reads every spelling of a summary's keys", () => {
  const { phases } = JSON.parse(cli(project(ROADMAP_PROJECT), "digest", "--json").stdout);
  expect(phases).toMatchObject([
    {
      name: "01-timetable",
      provides: ["sailing list"],
      decisions: ["Local time: Tides are local"],
      stack: ["sqlite"],
      patterns: ["Cache: per day"],
    },
  ]);
});

test("in a monorepo a new spec goes into the package that its name gives", async () => {
  const { text } = open({ "apps/api/.kiro/specs/a/design.md": "", "apps/web/specs/003-b/spec.md": "" });
  expect(await text("get_phase_context", { phase: "design", specName: "apps/web/cart" })).toContain(
    "apps/web/specs/004-cart/plan.md",
  );
  expect(await text("get_phase_context", { phase: "design", specName: "cart" })).toMatch(
    /^AMBIGUOUS: .*apps\/api\/cart; apps\/web\/cart/,
  );
});

test("a hand-off note moves the next task on, and the roles get all steering where there is no project page", async () => {
  const note = { ".planning/phases/02-fares/.continue-here.md": "---\ntask: 2\n---\n" };
  expect((await phase({ ...ROADMAP_PROJECT, ...note }, { phase: "resume" })).text).toContain("# 02-fares#02-01.2");
  expect((await phase(KILN, { phase: "executor" })).text).toMatch(/pottery studio.*small board/s);
});
