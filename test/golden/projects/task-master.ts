import { under } from "../../support/project.js";

const master = [
  { id: 1, title: "Weigh the hives", description: "Read each scale hourly.", status: "done", dependencies: [] },
  {
    id: 2,
    title: "Warn of swarms",
    description: "Tell the keeper when a hive loses weight quickly.",
    details: 'In `src/hives/swarm.ts`:\n\n1. Compare two readings.\n2. A loss of 1.5 kg is a "swarm".',
    testStrategy: "Replay a day in May.",
    status: "in-progress",
    priority: "high",
    dependencies: [1],
    subtasks: [
      {
        id: 1,
        title: "Smooth the readings",
        details: "Rain adds weight: take the median.",
        status: "pending",
        dependencies: [],
      },
      { id: 2, title: "Send the message", status: "pending", dependencies: [1] },
    ],
  },
  { id: 3, title: "Chart the season", status: "deferred", priority: "low", dependencies: [2] },
];
const honey = [{ id: 1, title: "Label the jars", status: "pending", dependencies: [] }];

export default {
  files: under(".taskmaster", {
    "tasks/tasks.json": JSON.stringify({ master: { tasks: master }, honey: { tasks: honey } }, null, 2),
    "tasks/task_002.txt": "# Task ID: 2\n# Title: Warn of swarms\n",
    "state.json": '{ "currentTag": "master" }',
    "docs/prd.txt":
      "# Hive scales\n\n## Swarms\n\nA keeper has an hour to catch a swarm, so the message must leave at once.\n",
  }),
  names: ["master"],
  source: "src/hives/swarm.ts",
  query: "compare readings",
  section: "Task 2",
};
