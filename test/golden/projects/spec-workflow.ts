import { under } from "../../support/project.js";

export default {
  files: under(".spec-workflow", {
    "specs/lockers/requirements.md": `# Requirements

### Requirement 1

**User Story:** As a swimmer, I want my wristband to open my locker, so that I carry no key.

#### Acceptance Criteria

1. WHEN a band touches a free locker THEN the locker SHALL close for that band.
2. WHEN the same band touches it again THEN the locker SHALL open.

## Non-Functional Requirements

### Reliability

- A locker opens by its band during a power cut of four hours.
`,
    "specs/lockers/design.md": `# Design

## LatchDriver

\`LatchDriver\` pulses the latch for 80 ms, and reads the door switch to see that it moved.

## BandRegistry

\`BandRegistry\` holds one locker for each band, and forgets all of them at closing time.
`,
    "specs/lockers/tasks.md": `# Tasks

- [ ] 1. Write the LatchDriver
  - File: src/lockers/latch.ts
  - Purpose: move the latch and know that it moved
  - _Leverage: src/board/pins.ts_
  - _Requirements: 1.1, NF-Reliability_
  - _Prompt: Role: firmware developer | Task: write the driver | Restrictions: never hold the coil on | Success: the door switch confirms each pulse_

- [ ] 2. Keep the bands in a BandRegistry
  - _Requirements: 1.2_

- [ ] 3. Paint the doors (deferred)
`,
    "archive/specs/turnstile/requirements.md": "# Turnstile\n\nThe turnstile counts swimmers in and out of the pool.\n",
    "archive/specs/turnstile/tasks.md": "- [x] 1. Count the swimmers\n- [ ] 2. Show the count at the desk\n",
    "steering/structure.md": "# Structure\n\nEach device has a folder under `src/`.\n",
    "user-templates/design-template.md": "# Design\n\n## Wiring\n\n[Which pin does what.]\n",
  }),
  source: "src/lockers/latch.ts",
  query: "power cut",
  section: "LatchDriver",
};
