import * as z from "zod";
import { present } from "../base/collections.js";
import { gatherBrief } from "../features/brief/gather.js";
import { renderBrief } from "../features/brief/render.js";
import { BRIEF_TOKENS, excessOf, passagesOf, selectBrief } from "../features/brief/select.js";
import { fullDetailsOf, taskSummaryOf } from "../features/read/task-rows.js";
import { scopeOf } from "../model/spec.js";
import { plainPassage } from "../reply/passage.js";
import { describeWork, passedOverLines } from "../reply/work-lines.js";
import { findTasks, splitTaskId } from "../tasks/find.js";
import { type WorkStatus, workStatusOf } from "../tasks/work-status.js";
import {
  fullDetails,
  maxTokens,
  passage,
  projectPath,
  TASK_ID_HELP,
  taskDetails,
  taskSummary,
} from "./shared/schemas.js";
import { defineTool, READS } from "./wrapper/tool.js";

const briefFields = z.object({
  ...taskSummary.shape,
  ...taskDetails.shape,
  criteria: z.array(passage.extend({ inferred: z.boolean() })),
  unresolved: z.array(z.string()),
  design: z.array(passage),
  blocked_by: z.array(z.string()),
  parallel: z.array(z.string()),
  steering: z.array(z.string()),
  /** The task after it. */
  next: z.string().optional(),
});

export const getTask = defineTool({
  name: "get_task",
  description:
    "A task's brief: its text, acceptance criteria, the design that governs it, dependencies. Call before starting a task.",
  effects: READS,
  input: z.object({
    task_id: z
      .string()
      .meta({ description: "SPEC#ID, next or SPEC#next", help: `${TASK_ID_HELP}; or next, or SPEC#next` }),
    maxTokens,
    full_details: fullDetails,
    projectPath,
  }),
  // Where `next` finds no open task, the brief names the next step and the other fields are absent.
  result: briefFields.partial().extend({ brief: z.string() }),
  commands: [
    {
      name: "next",
      description: "Show the brief of the next task",
      positions: ["[spec]"],
      supplied: { name: "task_id", help: "only this spec" },
      examples: ["next", "next auth --max-tokens 800"],
      adapt: ({ spec, ...rest }) => ({ ...rest, task_id: spec ? `${spec}#next` : "next" }),
    },
    {
      name: "task",
      description: "Show one task's brief",
      positions: ["<task_id>"],
      examples: ["task 'auth#2.1'", "task T012 --full-details"],
    },
  ],
  async run(args, call) {
    const { specName, local } = splitTaskId(args.task_id);
    const project = await call.project(specName);
    const only = specName === undefined ? undefined : project.focusOn(project.find(specName));
    const position = local.toLowerCase() === "next" ? await workStatusOf(project, only) : undefined;
    const task = position ? position.task : (await findTasks(project, args.task_id)).tasks[0];
    if (!task) return { brief: describeWork(position as WorkStatus) };
    project.focusOn(scopeOf(task.list));

    const request = await gatherBrief(project, task, args.full_details ?? false);
    const budget = call.budget(args.maxTokens, BRIEF_TOKENS, "brief", excessOf(request));
    const { history } = request;
    const choice =
      position && (position.why || passedOverLines(position).length > 0)
        ? budget.offer(describeWork(position, 0), budget.total * 0.7)
        : undefined;
    const times = request.full ? budget.offer(`Created ${history.created}, updated ${history.updated}`) : undefined;
    const brief = selectBrief(project, request, budget);
    call.serve(passagesOf(brief));
    return {
      ...taskSummaryOf(task, history),
      ...fullDetailsOf(request.details, history),
      criteria: brief.criteria.flatMap(({ passages, inferred }) =>
        passages.map((each) => ({ ...plainPassage(each), inferred })),
      ),
      unresolved: brief.unresolved,
      design: brief.design.map(plainPassage),
      blocked_by: brief.blockedBy.map(({ id }) => id),
      parallel: brief.parallel.map(({ id }) => id),
      steering: brief.steering,
      next: brief.after?.id,
      brief: present([choice, renderBrief(brief), times]).join("\n"),
    };
  },
  render: ({ brief }) => brief,
});
