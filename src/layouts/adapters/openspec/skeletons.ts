import type { TemplateName } from "../../../model/documents.js";

const REQUIREMENT = `### Requirement: [Name]
The system SHALL [behaviour].
#### Scenario: [Name]
- **WHEN** [event]
- **THEN** [response]`;

/** The headings are those that OpenSpec looks for. */
export const SKELETONS: Partial<Record<TemplateName, string>> = {
  requirements: `## Why
[The problem, in a few sentences.]

## What Changes
- [Each change that a user will notice.]

## Capabilities
### New Capabilities
- \`[folder-name]\`: [What it lets someone do.]
### Modified Capabilities
- \`[its folder in openspec/specs]\`: [Which behaviour will differ.]

## Impact
[The code, interfaces and people that this touches.]

<!-- Each capability above gets specs/[capability]/spec.md beside this file. MODIFIED and REMOVED work as ADDED does:

## ADDED Requirements
${REQUIREMENT}
-->`,
  design: `## Context
[How it works today, and what cannot change.]

## Goals / Non-Goals
- [What the design must achieve, and what it leaves alone.]

## Decisions
### [The choice]
[Why, and what was turned down.]

## Risks / Trade-offs
- [What could go wrong, and the answer to it.]`,
  tasks: `## 1. [First group of work]

- [ ] 1.1 [One step, with its files and how to tell that it works]
- [ ] 1.2 [The step after it]

## 2. [Second group]

- [ ] 2.1 [Give every box a number: OpenSpec counts them all]`,
  subsystem: `# [Capability]

## Purpose
[Whom it serves and how, in two sentences or so.]

## Requirements
${REQUIREMENT}`,
};
