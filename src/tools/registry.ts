import { checkSpecs } from "./check-specs.js";
import { clearContextExcept } from "./clear-context-except.js";
import { getContextStatus } from "./get-context-status.js";
import { getContextSummary } from "./get-context-summary.js";
import { getContextTimeline } from "./get-context-timeline.js";
import { getFileContext } from "./get-file-context.js";
import { getPhaseContext } from "./get-phase-context.js";
import { getSpec } from "./get-spec.js";
import { getSpecContext } from "./get-spec-context.js";
import { getSteeringContext } from "./get-steering-context.js";
import { getTask } from "./get-task.js";
import { getTemplateContext } from "./get-template-context.js";
import { listSpecs } from "./list-specs.js";
import { listTasks } from "./list-tasks.js";
import { searchSpecs } from "./search-specs.js";
import { updateTask } from "./update-task.js";
import type { Tool } from "./wrapper/tool.js";

export const TOOLS: readonly Tool[] = [
  getTask,
  getFileContext,
  searchSpecs,
  getSpec,
  listSpecs,
  listTasks,
  updateTask,
  getPhaseContext,
  checkSpecs,
  getSpecContext,
  getSteeringContext,
  getTemplateContext,
  getContextStatus,
  getContextTimeline,
  getContextSummary,
  clearContextExcept,
];

/** When to call which tool. The server's instructions and the lines for CLAUDE.md are both made of these. */
export const GUIDANCE: readonly { readonly tool: Tool; readonly line: string }[] = [
  {
    tool: getTask,
    line: "Before working: get_task with task_id `next` and `count` (up to 12) for as many tasks as you will do in one go, or with their ids (`SPEC#2.1..2.4`). One brief holds their criteria and design, and its `More` line says where else to look.",
  },
  {
    tool: getTask,
    line: "Pass the `known` id that ends your latest brief to the next one, so that nothing is sent twice. Leave it out once your context was cleared or compacted, and in a subagent.",
  },
  {
    tool: updateTask,
    line: "When you start or finish: update_task, for several tasks at once. Add a `note` for what later tasks must know, such as a departure from the design. Mark what you cannot do `blocked` or `skipped`, with the reason.",
  },
  {
    tool: searchSpecs,
    line: "For a question about the specs: search_specs with the words that they would use, and synonyms. Its first hit comes whole.",
  },
  { tool: getSpec, line: "For one section or requirement: get_spec with `section`." },
  { tool: getFileContext, line: "Before editing files without a task, or to review a diff: get_file_context." },
  { tool: getSteeringContext, line: "For the project's conventions: get-steering-context." },
  {
    tool: getPhaseContext,
    line: "To write, plan or verify a spec: get_phase_context. After your context was cleared: phase `resume`.",
  },
  { tool: checkSpecs, line: "After changing code: check_specs finds specs that it left behind." },
];
