import { under } from "../../support/project.js";

export default {
  files: under("agent-os", {
    "product/mission.md": "# Mission\n\nAllotment holders share one well fairly.\n",
    "product/tech-stack.md": "# Tech stack\n\nTypeScript beside the pump.\n",
    "standards/global/units.md": "# Units\n\nWater is counted in whole litres.\n",
    "standards/backend/valves.md": "# Valves\n\nA valve closes when the power fails.\n",
    "specs/2031-02-20-rations/spec.md": `# Specification: Rations

## Goal

Each plot gets its share of water in a dry week.

## Specific Requirements

**Meter**
- \`Meter\` in \`src/water/meter.ts\` counts one pulse a litre.

**Cut-off**
- The valve of a plot closes once it has drawn 300 litres in a day.
`,
    "specs/2031-02-20-rations/tasks.md": `# Tasks

#### Task Group 1: Metering
**Dependencies:** None

- [ ] 1.0 Finish metering
  - [x] 1.1 Wire the pulse input
  - [ ] 1.2 Write the Meter in \`src/water/meter.ts\`

**Acceptance Criteria:**
- A restart loses no litre

#### Task Group 2: Cut-off
**Dependencies:** Task Group 1

- [ ] 2.0 Finish the cut-off
  - [ ] 2.1 Close the valve at the limit

**Acceptance Criteria:**
- A closed valve opens at midnight
`,
  }),
  source: "src/water/meter.ts",
  query: "when does the valve close",
  section: "Specific Requirements",
};
