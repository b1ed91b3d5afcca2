import { expect, test } from "vitest";
import { MarkdownDocument } from "../../src/markdown/document.js";
import { resolveCitations, splitCitations } from "../../src/model/citations.js";
import { indexRequirements } from "../../src/model/requirements.js";
import { REQUIREMENTS } from "../support/samples.js";

const LITERAL =
  "- **FR-001**: a\n- **FR-002**: b\n- **FR-003**: c\n\n### REQ-2: Door\n1. x\n2. y\n3. z\n\n### Checks\n**AC-3.1.1: One**\n\n- p\n\n**AC-3.1.2: Two**\n\n- q\n";
const QUALITIES = "## Non-Functional Requirements\n### Security\n- a\n### Code Architecture and Modularity\n- b\n";

test.each([
  [REQUIREMENTS, "1.2, 2.1", ["1.2", "2.1"], []],
  [REQUIREMENTS, "1.1-1.3", ["1.1", "1.2", "1.3"], []],
  [REQUIREMENTS, "1.3–2.1", ["1.3", "2.1"], []],
  [REQUIREMENTS, "2.1-2.3", ["2.1", "2.2"], ["2.3"]],
  [REQUIREMENTS, "Requirement 2 and R1", ["2", "1"], []],
  [REQUIREMENTS, "R1-R2", ["1", "2"], []],
  [REQUIREMENTS, "要件2（請求、月次）", ["2"], []],
  [REQUIREMENTS, "1.1 (door, latch), 7.4", ["1.1"], ["7.4"]],
  [REQUIREMENTS, "All, Task 1.1 completed", [], ["All", "Task 1.1 completed"]],
  ["### 需求 2\n1. 甲\n2. 乙\n", "2.2，需求 2", ["2.2", "2"], []],
  ["## 2. Doors\n1. a\n1. b\n", "2.2", ["2.2"], []],
  ["### Requirement 1\n#### Acceptance Criteria\n1.1 a\n1.2 b\n", "1.2, 1.3", ["1.2"], ["1.3"]],
  ["### User Story 1 — Book\n1. **Given** a\n", "US1", ["US1"], []],
  [LITERAL, "FR-2, FR003, FR-9", ["FR-002", "FR-003"], ["FR-9"]],
  [LITERAL, "FR-001..003", ["FR-001", "FR-002", "FR-003"], []],
  [LITERAL, "REQ-2 (AC1, AC3, AC4)", ["REQ-2.1", "REQ-2.3"], ["REQ-2 (AC4)"]],
  [LITERAL, "AC-3.1.*", ["AC-3.1.1", "AC-3.1.2"], []],
  [QUALITIES, "NF-Security, NF-Speed", ["Security"], ["NF-Speed"]],
  [
    QUALITIES,
    "Non-Functional Requirements (Code Architecture, Security)",
    ["Code Architecture and Modularity", "Security"],
    [],
  ],
])("citations %#", (text, written, found, unresolved) => {
  const resolved = resolveCitations(indexRequirements([new MarkdownDocument("r.md", text)]), splitCitations(written));
  expect([resolved.found.map(({ id }) => id), resolved.unresolved]).toEqual([found, unresolved]);
});

test("criteria written out as 1.1 belong to their requirement", () => {
  const { criteria } = indexRequirements([new MarkdownDocument("r.md", "### Requirement 1\n1.1 a\n1.2 b\n")]);
  expect(criteria.map(({ id, parent }) => [id, parent.id])).toEqual([
    ["1.1", "1"],
    ["1.2", "1"],
  ]);
});
