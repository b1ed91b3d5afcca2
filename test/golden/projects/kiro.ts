import { under } from "../../support/project.js";

export default {
  files: under(".kiro", {
    "specs/hives/requirements.md": `# Requirements

## Introduction

The apiary weighs each hive at night and warns its keeper of a swarm.

### Requirement 1: Weighing

**User Story:** As a keeper, I want each hive weighed at night, so that I see the flow of nectar.

#### Acceptance Criteria

1. WHEN the clock reaches 02:00 THEN the station SHALL weigh each hive three times.
2. IF two weighings differ by over 200 g THEN the station SHALL discard the night.
3. WHEN rain has fallen THEN the station SHALL subtract the weight of the wet roof.

### Requirement 2: Swarm alerts

#### Acceptance Criteria

1. WHEN a hive loses 1.5 kg within an hour THEN the station SHALL text its keeper.
2. WHILE an inspection is open the station SHALL send no alert.
`,
    "specs/hives/design.md": `# Design

## Overview

A station by the fence reads the scales and sends what it learns over the mobile network.

## Components

### ScaleReader

\`ScaleReader\` in \`src/scales/reader.ts\` wakes the load cell, waits 400 ms and returns a \`Weighing\`.
It takes the median of three, and gives up on a cell that does not settle.

### SwarmWatcher

\`SwarmWatcher\` keeps an hour of weighings for each hive, and raises an alert on a sudden loss.

## Data Models

\`\`\`ts
interface Weighing {
  hive: string;
  grams: number;
  takenAt: Date;
}
\`\`\`

## Testing Strategy

Replay a recorded June through the reader and the watcher.
`,
    "specs/hives/tasks.md": `# Tasks

- [x] 1. Wire the load cells
  - _Requirements: 1.1_
- [ ] 2. Read the scales
  - Keep the radio off while a cell is awake
  - _Requirements: 1_
- [-] 2.1 Write the ScaleReader
  - File: src/scales/reader.ts
  - _Requirements: 1.1, 1.2_
- [ ] 2.2 Allow for rain (P)
- [ ]* 2.3 Replay a recorded month in a test (P)
- [ ] 3. Write the SwarmWatcher
  - Depends on: 2.1
  - _Requirements: 2.1, 2.9_
`,
    "specs/honey/requirements.md": `# Honey

Jars are labelled by the hive and the week that they came from.
`,
    "steering/product.md": "# Product\n\nScales for keepers who cannot visit their bees each day.\n",
    "steering/tech.md": "# Tech\n\nTypeScript on a board that sleeps for most of the night.\n",
    "steering/scales.md": `---
inclusion: fileMatch
fileMatchPattern: "src/scales/**"
---
# Scales

Weights are whole grams.
`,
  }),
  source: "src/scales/reader.ts",
  query: "when is a swarm alert sent",
  section: "1.2",
};
