import * as z from "zod";
import { present } from "../base/collections.js";
import { causeOf, SpecbriefError } from "../base/errors.js";
import { listSome } from "../base/text.js";
import { findTask, splitTaskId } from "../context/find-task.js";
import { describePosition, isRequired, positionOf } from "../context/next.js";
import { describeTotals, progressOf } from "../context/progress.js";
import { setStatus } from "../context/update.js";
import { STATUSES } from "../layouts/model.js";
import { projectPath, status, totals } from "./schemas.js";
import { defineTool } from "./tool.js";

export const updateTask = defineTool({
  name: "update_task",
  description: "Set a task's status. Changes only its mark, and names the next task.",
  input: z.object({ task_id: z.string(), status, projectPath }),
  changes: "project",
  result: z.object({
    id: z.string(),
    status: z.enum(STATUSES),
    previous: z.enum(STATUSES),
    file: z.string(),
    line: z.number(),
    /** Of its spec. */
    totals: totals.optional(),
    /** Its subtasks that are still open, where it is now done. */
    openSubtasks: z.array(z.string()),
    next: z.string().optional(),
    position: z.string(),
  }),
  async run(args, call) {
    const { specName, local } = splitTaskId(args.task_id);
    if (local.toLowerCase() === "next") {
      throw new SpecbriefError(
        "INVALID_ARGUMENT",
        "task_id must name the task itself, as `next` can move. get_task gives its id.",
      );
    }
    const before = await call.project(specName);
    const task = await findTask(before, args.task_id);
    const previous = await setStatus(before.workspace, task, before.tasks(task.spec), args.status);

    const written = { id: task.id, status: args.status, previous, file: task.ref.path, line: task.entry.start };
    try {
      const view = await call.project();
      const spec = view.spec(task.spec.name);
      const own = await positionOf(view, spec);
      const position = own.task ? own : await positionOf(view);
      const children = view.tasks(spec).find(({ id }) => id === task.id)?.children ?? [];
      const openSubtasks = args.status === "done" ? children.filter(isRequired).map(({ id }) => id) : [];
      return {
        ...written,
        totals: progressOf(view, spec),
        openSubtasks,
        next: position.task?.id,
        position: describePosition(position),
      };
    } catch (error) {
      // The mark is written, so this is no failure of the update.
      return { ...written, openSubtasks: [], position: `What is next could not be found: ${causeOf(error)}` };
    }
  },
  render: ({ id, status: now, previous, file, line, totals: counts, openSubtasks, position }) =>
    present([
      `${id} ${previous === now ? "was already" : "is now"} ${now} (${file}:${line}).${counts ? ` ${describeTotals(counts)}.` : ""}`,
      openSubtasks.length > 0 && `Its subtasks ${listSome(openSubtasks, 5)} are still open.`,
      position,
    ]).join("\n"),
});
