export default {
  branch: "002-overdue-notices",
  files: {
    ".specify/memory/constitution.md": "# Constitution\n\n## I. Plain letters\n\nA notice fits on a postcard.\n",
    "specs/001-lending/spec.md":
      "# Feature Specification: Lend a tool\n\n- **FR-001**: A member may hold five tools.\n",
    "specs/001-lending/tasks.md": "- [x] T001 Record a loan in src/loans/store.ts (FR-001)\n",
    "specs/002-overdue-notices/spec.md": `# Feature Specification: Overdue notices

### User Story 1 - Be reminded (Priority: P1)

A member who keeps a tool too long hears of it before any fine is due.

**Acceptance Scenarios**:

1. **Given** a loan due yesterday, **When** the morning job runs, **Then** one notice is sent.
2. **Given** a notice sent this week, **When** the job runs again, **Then** none is sent.

## Requirements

- **FR-001**: A notice MUST name the tool and its due date.
- **FR-002**: The job MUST skip days on which the shed is shut. [NEEDS CLARIFICATION: bank holidays?]
`,
    "specs/002-overdue-notices/plan.md": `# Plan

## Summary

A morning job finds late loans and hands them to the mailer.

## The morning job

\`NoticeJob\` runs at seven, and records each \`Notice\` before it sends it, so that a crash sends none twice.
`,
    "specs/002-overdue-notices/data-model.md":
      "# Data model\n\n## Notice\n\nA loan, a member and the day it was sent.\n",
    "specs/002-overdue-notices/checklists/requirements.md": "# Checklist\n\n- [ ] Each notice can be tested\n",
    "specs/002-overdue-notices/tasks.md": `# Tasks

## Phase 1: User Story 1

- [ ] T001 [P] [US1] Add the Notice model in src/notices/notice.ts
- [ ] T002 [P] [US1] Word the notice with its tool and due date (FR-001)
- [ ] T003 [US1] Write NoticeJob in src/notices/job.ts (depends on T001)
`,
  },
  source: "src/notices/job.ts",
  query: "NoticeJob",
  section: "FR-001",
};
