import { under } from "../../support/project.js";

const HOUSE_RULES = "# Working here\n\n## Commits\n\nName the lock in each commit message.\n";

export default {
  files: {
    "AGENTS.md": HOUSE_RULES,
    "CLAUDE.md": "@AGENTS.md\n",
    ".claude/rules/gates.md":
      '---\npaths:\n  - "src/gates/**"\n---\n# Gates\n\nA gate never moves while a sluice is open.\n',
    ".cursor/rules/tests.mdc": "---\nglobs: **/*.test.ts\nalwaysApply: false\n---\nA test floods its own chamber.\n",
    ".cursor/rules/release.mdc": "---\ndescription: How a release is cut\nglobs:\n---\nRelease at low water.\n",
    "src/AGENTS.md": "# Source\n\nWater levels are whole centimetres.\n",
    "handbook/winter.md": "# Winter\n\nThe canal is drained in January.\n",
    ...under("docs/adr", {
      "0001-poll-the-level.md": `# 1. Poll the water level

## Status

Superseded by [ADR-0002](0002-level-events.md)

## Decision

\`src/gates/motor.ts\` reads the water level once a second.
`,
      "0002-level-events.md": `---
status: accepted
---
# The water level arrives as events

## Context and Problem Statement

Polling missed the surge of a passing barge.

## Considered Options

- Poll the water level ten times a second
- Have the gauge send events

## Decision Outcome

The gauge sends an event for each centimetre, and \`src/gates/motor.ts\` listens.
`,
      "0003-solar.md": "# Solar gate motors\n\n- Status: proposed\n\n## Decision\n\nEach gate motor gets a panel.\n",
    }),
    ...under(".kiro/specs/lock", {
      "requirements.md": `# Requirements

### Requirement 1: Gates

#### Acceptance Criteria

1. WHEN both sides are level THEN the lock SHALL open the gate.
`,
      "design.md": "# Design\n\n## Gate motor\n\nThe motor stops at either end switch.\n",
      "tasks.md": `- [ ] 1. Drive the gate motor
  - File: src/gates/motor.ts
  - _Requirements: 1.1_
- [ ] 2. Print the toll receipt
  - File: office/receipt.ts
`,
    }),
  },
  source: "src/gates/motor.ts",
  query: "poll the water level",
  section: "docs/adr/0001-poll-the-level.md:7-9",
};
