import { under } from "../../support/project.js";

export default {
  files: under("openspec", {
    "config.yaml": "schema: spec-driven\ncontext: |\n  A booking desk for a village hall.\n  Times are local.\n",
    "specs/bookings/spec.md": `# Bookings

## Purpose

Let villagers book the hall by the hour.

### Requirement: No double booking

The desk SHALL refuse a booking that overlaps another.

#### Scenario: Back to back
- **WHEN** a booking starts as another ends
- **THEN** it is accepted
`,
    "changes/add-deposits/proposal.md": `## Why

Parties leave the hall unswept.

## What Changes

- An evening booking needs a deposit, which is paid back after the caretaker's check.
`,
    "changes/add-deposits/design.md": `## Decisions

### Hold the deposit, and do not charge it

A card hold lapses by itself after seven days, so a forgotten refund costs the hirer nothing.
`,
    "changes/add-deposits/specs/bookings/spec.md": `## ADDED Requirements

### Requirement: Evening deposit

The desk SHALL hold a deposit for a booking that ends after 21:00.

#### Scenario: Late party
- **WHEN** a booking ends at 23:00
- **THEN** a deposit is held on the card

#### Scenario: Clean hall
- **WHEN** the caretaker passes the hall
- **THEN** the deposit is released
`,
    "changes/add-deposits/tasks.md": `## 1. Deposits

- [ ] 1.1 Hold a deposit on the card in \`src/desk/deposit.ts\`
- [ ] 1.2 Release it after the caretaker's check
`,
    "changes/archive/2031-02-01-add-calendar/proposal.md": "## Why\n\nNobody could see when the hall was free.\n",
    "changes/archive/2031-02-01-add-calendar/tasks.md": "## 1. Calendar\n\n- [x] 1.1 Draw the month\n",
  }),
  source: "src/desk/deposit.ts",
  query: '"card hold"',
  section: "Evening deposit",
};
