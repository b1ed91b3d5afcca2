import { under } from "../../support/project.js";

const task = (front, body) => `---\n${front}\ncreated_date: '2031-03-01 09:00'\n---\n\n${body}\n`;

export default {
  files: under("backlog", {
    "config.yml": 'project_name: Allotments\nstatuses: ["To Do", "In Progress", "Done"]\n',
    "docs/doc-1 - Waiting-list-rules.md": "# Waiting list rules\n\nThe longest wait wins, whoever asks.\n",
    "decisions/decision-1 - Paper-map.md": "# Keep the paper map\n\nPlots keep the numbers painted on their gates.\n",
    "completed/task-1 - Number-the-plots.md": task(
      "id: task-1\ntitle: Number the plots\nstatus: Done",
      "Done by hand.",
    ),
    "tasks/task-2 - Keep-a-waiting-list.md": task(
      "id: task-2\ntitle: Keep a waiting list\nstatus: In Progress\ndependencies: [task-1]\nreferences: [docs/map.png]",
      `## Description

Offer each free plot to whoever has waited longest, in \`src/plots/queue.ts\`.

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 An offer lapses after fourteen days
- [ ] #2 Two refusals go to the back of the list
<!-- AC:END -->

## Implementation Plan

1. Sort by the date of joining.
2. Record each offer.

## Implementation Notes

The old list had no dates before 2020.`,
    ),
    "tasks/task-2.1 - Send-offers.md": task("id: task-2.1\ntitle: Send offers\nstatus: To Do", "Write to the first."),
    "tasks/task-3 - Collect-rent.md": task(
      "id: task-3\ntitle: Collect rent\nstatus: To Do\ndependencies: [task-2]",
      "",
    ),
    "drafts/draft-1 - Beehives.md": task("id: draft-1\ntitle: Beehives\nstatus: Draft", "Ask the neighbours first."),
  }),
  names: ["backlog"],
  source: "src/plots/queue.ts",
  query: "offer lapses",
  section: "Acceptance Criteria",
};
