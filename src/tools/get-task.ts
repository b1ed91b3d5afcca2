import * as z from "zod";
import { present } from "../base/collections.js";
import { BRIEF_TOKENS, excessOf, writeBrief } from "../context/brief/brief.js";
import { requestBrief } from "../context/brief/request.js";
import { findTask, splitTaskId } from "../context/find-task.js";
import { describePosition, positionOf } from "../context/next.js";
import { plainPassage } from "../context/reply/passage.js";
import { maxTokens, passage, projectPath, taskDetails, taskSummary } from "./schemas.js";
import { fullDetailsOf, summaryOf } from "./task-rows.js";
import { defineTool } from "./tool.js";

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
  input: z.object({
    task_id: z.string().describe("SPEC#ID, next or SPEC#next"),
    maxTokens,
    full_details: z.boolean().optional(),
    projectPath,
  }),
  // Where `next` finds no open task, the brief names the next step and the other fields are absent.
  result: briefFields.partial().extend({ brief: z.string() }),
  async run(args, call) {
    const { specName, local } = splitTaskId(args.task_id);
    const view = await call.project(specName);
    const position =
      local.toLowerCase() === "next"
        ? await positionOf(view, specName === undefined ? undefined : view.spec(specName))
        : undefined;
    const task = position ? position.task : await findTask(view, args.task_id);
    if (!task) return { brief: describePosition(position ?? { others: [] }) };
    view.focusOn(task.spec);

    const request = await requestBrief(view, task, args.full_details ?? false);
    const budget = call.budget(args.maxTokens, BRIEF_TOKENS, "brief", excessOf(request));
    const { history } = request;
    const choice = position?.why ? budget.offer(describePosition(position, 0), budget.total * 0.7) : undefined;
    const times = request.full ? budget.offer(`Created ${history.created}, updated ${history.updated}`) : undefined;
    const brief = writeBrief(view, request, budget);
    call.serve(brief.passages);
    return {
      ...summaryOf(task, history),
      ...fullDetailsOf(request.details, history),
      criteria: brief.criteria.map(({ passage: each, inferred }) => ({ ...plainPassage(each), inferred })),
      unresolved: brief.unresolved,
      design: brief.design.map(plainPassage),
      blocked_by: brief.blockedBy.map(({ id }) => id),
      parallel: brief.parallel.map(({ id }) => id),
      steering: brief.steering,
      next: brief.after?.id,
      brief: present([choice, brief.text, times]).join("\n"),
    };
  },
  render: ({ brief }) => brief,
});
