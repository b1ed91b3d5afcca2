import { under } from "../../support/project.js";

const plan = (front, objective, ...tasks) => `---
${front}
---
<objective>
${objective}
</objective>
<context>
@.planning/ROADMAP.md
@src/moorings/chart.ts
</context>
<tasks>
${tasks
  .map(
    ([name, action], at) => `<task type="auto">
  <name>Task ${at + 1}: ${name}</name>
  <files>src/moorings/berth.ts</files>
  <action>${action}</action>
  <done>It is covered by a test.</done>
</task>`,
  )
  .join("\n")}
</tasks>
`;

export default {
  files: under(".planning", {
    "PROJECT.md": "# Harbour\n\nBerths for visiting boats in a drying harbour.\n",
    "STATE.md": "# State\n\n## Current Position\n\nPhase: 2 of 3 (Berths)\nStatus: under way\n",
    "ROADMAP.md": `# Roadmap

### Phase 1: Tides
**Goal:** Know the depth at any hour

### Phase 2: Berths
**Goal:** Give each boat a berth where it stays afloat
**Depends on:** Phase 1
**Requirements:** BERTH-01, BERTH-02

### Phase 3: Dues
**Goal:** Charge by length and night
`,
    "REQUIREMENTS.md": `# Requirements

- [ ] **BERTH-01**: A boat gets a berth deeper than its draught at low water
- [ ] **BERTH-02**: A boat rafts only beside a longer one
`,
    "phases/01-tides/01-01-PLAN.md": plan("wave: 1", "Depth by the hour.", ["Read the tide table", "Parse it."]),
    "phases/01-tides/01-01-SUMMARY.md": `---
provides: [depth at low water]
key-decisions: [Depths are in decimetres]
---
# Summary

**The depth of any berth can be worked out for any hour of the year.**
`,
    "phases/02-berths/02-CONTEXT.md": "# Context\n\n- **D-01**: The lifeboat's berth is never given out.\n",
    "phases/02-berths/02-RESEARCH.md": `# Research

## Choosing a berth

Take the shallowest berth that is deep enough, which keeps the deep ones for late arrivals.

## Rafting

Three boats abreast is the most that the cleats will hold.
`,
    "phases/02-berths/02-01-PLAN.md": plan(
      'wave: 1\ndepends_on: ["01-01"]\nrequirements: [BERTH-01]\nmust_haves:\n  truths: ["No boat takes the ground"]',
      "Choose berths by depth.",
      ["List the berths", "Load them from the chart."],
      ["Choose a berth", "Pick by depth and draught, and keep to D-01."],
    ),
    "phases/02-berths/02-02-PLAN.md": plan("wave: 1", "Raft boats.", ["Raft a boat", "Put it beside a longer one."]),
    "phases/02-berths/.continue-here.md": "---\ntask: 2\n---\n<next_action>\nChoose a berth.\n</next_action>\n",
    "quick/1-fix-the-clock/1-PLAN.md": plan("wave: 1", "Use local time.", ["Shift the clock", "Add an hour."]),
  }),
  source: "src/moorings/berth.ts",
  query: "how many boats may raft",
  section: "BERTH-02",
};
