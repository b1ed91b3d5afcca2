import type { TemplateName } from "../../../model/documents.js";

type Skeletons = Partial<Record<TemplateName, string>>;

const FIRST: Skeletons = {
  requirements: `# [Feature]

## Overview
[What is wanted, and why.]

## User Stories
[Who does what, and to what end.]

## Spec Scope
1. **[Part]** - [What it does.]

## Out of Scope
- [What is left for later.]

## Expected Deliverable
1. [Something that can be checked.]`,
  tasks: `# Tasks

- [ ] 1. [What it delivers]
  - [ ] 1.1 [A step, the tests first]`,
};

const SPEC = `# Specification: [Feature]

## Goal
[What is wanted, and why.]

## User Stories
- [Who does what, and to what end.]

## Specific Requirements
**[Name]**
- [What must hold, or how it is to be built.]

## Existing Code to Leverage
- \`[path]\`: [What to take from it.]

## Out of Scope
- [What is left for later.]`;

const SECOND: Skeletons = {
  requirements: SPEC,
  design: SPEC,
  tasks: `# Tasks: [Feature]

#### Task Group 1: [Name]
**Dependencies:** None

- [ ] 1.0 [What the group delivers]
  - [ ] 1.1 [A step, the tests first]

**Acceptance Criteria:**
- [Something that can be checked.]`,
};

const PLAN = `# [Feature]

[The approach, in a few sentences.]

## Task 1: [What it delivers]
[What to do, and in which files.]`;

const THIRD: Skeletons = {
  requirements: `# [Feature]

## Scope
[What is built, and what is not.]

## Decisions
- [What was decided, and why.]

## Standards Applied
- [folder/name]: [Why it applies.]`,
  design: PLAN,
  tasks: PLAN,
};

export const SKELETONS = { 1: FIRST, 2: SECOND, 3: THIRD };
