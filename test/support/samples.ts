import { lines, under } from "./project.js";

export const REQUIREMENTS = lines(
  "# Requirements",
  "",
  "### Requirement 1: Firing",
  "",
  "#### Acceptance Criteria",
  "",
  "1. WHEN a firing starts THEN the kiln SHALL lock its door.",
  "2. WHEN the peak is reached THEN the kiln SHALL soak for ten minutes.",
  "3. IF the thermocouple fails THEN the kiln SHALL cut the power.",
  "",
  "### Requirement 2: Billing",
  "",
  "#### Acceptance Criteria",
  "",
  "1. WHEN a firing ends THEN the studio SHALL charge each potter by shelf.",
  "2. WHEN a month ends THEN the studio SHALL send an invoice to the café.",
);

export const DESIGN = lines(
  "# Design",
  "",
  "## FiringController",
  "",
  "`FiringController` in `src/kiln/controller.ts` steps through a `Schedule` and drives the relay.",
  "",
  "## InvoiceWriter",
  "",
  "`InvoiceWriter` adds up shelves and prints a statement.",
  "",
  "## Schedule",
  "",
  "A list of ramps, each with a rate and a target.",
  "",
  "## Signage",
  "",
  "The notice by the entrance is painted ochre.",
);

export const TASKS = lines(
  "# Tasks",
  "",
  "- [x] 1. Wire the relay",
  "  - _Requirements: 1.1_",
  "- [ ] 2. Build the FiringController",
  "  - File: src/kiln/controller.ts",
  "  - _Requirements: 1.2, 1.3_",
  "- [ ] 3. Write the InvoiceWriter",
  "  - _Requirements: 2.1_",
);

export const KILN_TASKS = ".kiro/specs/kiln/tasks.md";

export const KILN = {
  ...under(".kiro/specs/kiln", { "requirements.md": REQUIREMENTS, "design.md": DESIGN, "tasks.md": TASKS }),
  ".kiro/steering/product.md": lines("# Product", "", "A shared pottery studio."),
  ".kiro/steering/tech.md": lines("# Tech", "", "Runs on a small board."),
};

export const plan = (front, ...names) =>
  lines(
    "---",
    front,
    "---",
    "<objective>",
    "Make it so.",
    "</objective>",
    "<tasks>",
    ...names.flatMap((name, at) => ['<task type="auto">', `<name>Task ${at + 1}: ${name}</name>`, "</task>"]),
    "</tasks>",
  );

export const ROADMAP_PROJECT = under(".planning", {
  "PROJECT.md": lines("# Ferry", "", "Tickets for an island ferry."),
  "STATE.md": lines(
    "# State",
    "",
    "## Current Position",
    "",
    "Phase: 2 of 3 (Fares)",
    "Status: under way",
    "",
    "## Metrics",
    "",
    "Nine minutes a plan.",
  ),
  "ROADMAP.md": lines(
    "# Roadmap",
    "",
    "### Phase 2: Fares",
    "**Goal:** Sell tickets at the right fare",
    "**Depends on:** Phase 1",
    "**Requirements:** FARE-01",
    "",
    "### Phase 3: Refunds",
    "**Goal**: Pay back cancelled sailings",
  ),
  "REQUIREMENTS.md": lines(
    "# Requirements",
    "",
    "- [ ] **FARE-01**: Islanders pay half",
    "- [ ] **FARE-02**: Bicycles go free",
  ),
  "milestones/v1.0-ROADMAP.md": lines("### Phase 1: Timetable", "**Requirements:** FARE-01"),
  "milestones/v1.0-REQUIREMENTS.md": lines("- [x] **FARE-01**: Sailings are listed by tide"),
  "milestones/v1.0-phases/01-timetable/01-01-PLAN.md": plan("wave: 1", "List sailings"),
  "milestones/v1.0-phases/01-timetable/01-01-SUMMARY.md": lines(
    "---",
    "dependency_graph:",
    "  provides: [sailing list]",
    "decisions:",
    "  - choice: Local time",
    "    why: Tides are local",
    "tech_stack:",
    "  added: [sqlite]",
    "  patterns:",
    "    - Cache: per day",
    "---",
    "# Summary",
    "",
    "The timetable is read from a file.",
  ),
  "phases/02-fares/02-CONTEXT.md": lines("# Context", "", "Fares are in whole pence."),
  "phases/02-fares/02-01-PLAN.md": plan(
    'wave: 1\ndepends_on: ["01-01"]\nmust_haves:\n  truths: ["A ticket shows its fare"]',
    "Price a ticket",
    "Print a ticket",
  ),
  "phases/02-fares/02-02-PLAN.md": plan('wave: 2\ndepends_on: ["02-01"]\nrequirements: [FARE-02]', "Carry bicycles"),
});
