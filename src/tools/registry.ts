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
    line: "Before a task: get_task (task_id `next` or `SPEC#ID`) gives it with its criteria and design.",
  },
  { tool: updateTask, line: "When you start or finish one: update_task." },
  { tool: searchSpecs, line: "For a question about the specs: search_specs, rather than grep." },
  { tool: getSpec, line: "For one section or requirement: get_spec with `section`." },
  { tool: getFileContext, line: "Before editing files without a task, or to review a diff: get_file_context." },
  { tool: getSteeringContext, line: "For the project's conventions: get-steering-context." },
  {
    tool: getPhaseContext,
    line: "To write, plan or verify a spec: get_phase_context. After your context was cleared: phase `resume`.",
  },
  { tool: checkSpecs, line: "After changing code: check_specs finds specs that it left behind." },
];
