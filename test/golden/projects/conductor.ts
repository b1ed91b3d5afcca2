import { under } from "../../support/project.js";

export default {
  files: under("conductor", {
    "product.md": "# Product\n\nTickets for a river ferry.\n",
    "tech-stack.md": "# Tech stack\n\nTypeScript on a handheld reader.\n",
    "workflow.md": `# Workflow

- [ ] Tests pass before a commit

## Phase Completion

Show the skipper what was built, and wait for a yes.
`,
    "tracks.md": `# Tracks

---
- [~] **Track: Fares**
  *Link: [./tracks/fares_20310220/](./tracks/fares_20310220/)*
`,
    "tracks/fares_20310220/spec.md": `# Fares

## Overview

The deckhand sells tickets on board.

## Functional Requirements

- A bicycle costs half of its rider's fare.
- A return ticket is valid until the last crossing of the day.

## Non-Functional Requirements

- A sale needs no network.

## Acceptance Criteria

- A rider with a bicycle pays one fare and a half.

## Out of Scope

- Season tickets.
`,
    "tracks/fares_20310220/plan.md": `# Plan

## Phase 1: Prices
- [x] Task: List the fares in \`src/fares/table.ts\` 3c1d9e0
- [~] Task: Price what passengers bring
    - [ ] Charge for a bicycle
- [ ] Task: Conductor - User Manual Verification 'Prices' (Protocol in workflow.md)
`,
    "archive/gangway_20310105/plan.md": "# Plan\n\n- [x] Task: Count passengers at the gangway\n",
  }),
  source: "src/fares/table.ts",
  query: "how long is a return ticket valid",
  section: "Functional Requirements",
};
