import { under } from "../../support/project.js";

export default {
  files: under("docs/superpowers", {
    "specs/2031-02-26-kiln-log-design.md": `# Kiln log

A potter sees how each firing went.

## Sampler

\`Sampler\` in \`src/kiln/sampler.ts\` reads the thermocouple every ten seconds, and drops a reading that jumps by 200 degrees.

## Cooling alarm

\`CoolingAlarm\` rings when the kiln cools by more than 150 degrees an hour, as glazes then craze.
`,
    "plans/2031-02-27-kiln-log.md": `# Kiln Log Implementation Plan

**Goal:** Record each firing as a curve.

**Architecture:** One sampler feeds a log and an alarm.

## Global Constraints

- Temperatures are whole degrees Celsius.

### Task 1: Sampler

**Files:**
- Create: \`src/kiln/sampler.ts\`

**Interfaces:**
- Produces: \`sample(): Reading\`

- [ ] **Step 1: Test that a jump is dropped**
- [ ] **Step 2: Write the Sampler**

### Task 2: Cooling alarm

**Files:**
- Create: \`src/kiln/alarm.ts\`
- Modify: \`src/kiln/sampler.ts:10-20\`

**Interfaces:**
- Consumes: readings from Task 1

- [ ] **Step 1: Write the CoolingAlarm**
`,
    "plans/2031-01-10-shelves.md": `# Shelves Implementation Plan

**Goal:** Know which pot stands on which shelf.

### Task 1: Number the shelves

**Step 1: Paint the numbers**
`,
  }),
  source: "src/kiln/sampler.ts",
  query: "when does the cooling alarm ring",
  section: "Sampler",
};
