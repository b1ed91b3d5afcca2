import * as z from "zod";
import { present } from "../base/collections.js";
import { causeOf, SpecbriefError } from "../base/errors.js";
import { listSome } from "../base/text.js";
import { scopeOf } from "../model/spec.js";
import { STATUSES } from "../model/task.js";
import { describeTotals } from "../reply/task-lines.js";
import { describeWork } from "../reply/work-lines.js";
import { setStatus } from "../tasks/edit.js";
import { findTask, splitTaskId } from "../tasks/find.js";
import { isRequired } from "../tasks/next.js";
import { progressOf } from "../tasks/progress.js";
import { workStatusOf } from "../tasks/work-status.js";
import { projectPath, status, TASK_ID_HELP, totals } from "./shared/schemas.js";
import { defineTool } from "./wrapper/tool.js";

export const updateTask = defineTool({
  name: "update_task",
  description: "Set a task's status. Changes only its mark, and names the next task.",
  effects: { changes: "project", destructive: false, idempotent: true },
  input: z.object({
    task_id: z.string().meta({ help: TASK_ID_HELP }),
    status: status.meta({ help: "the new status" }),
    projectPath,
  }),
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
  commands: [
    {
      name: "update",
      description: "Set a task's status",
      positions: ["<task_id>", "<status>"],
      examples: ["update 'auth#2.1' done"],
    },
  ],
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
    before.focusOn(scopeOf(task.list));
    await call.stopIfCancelled();
    const previous = await setStatus(before.workspace, task, before.tasks(task.list), args.status);

    const written = { id: task.id, status: args.status, previous, file: task.ref.path, line: task.entry.start };
    try {
      const project = await call.project();
      const spec = project.focusOn(project.find(task.list.name));
      const own = await workStatusOf(project, spec);
      const position = own.task ? own : await workStatusOf(project);
      const children = project.tasks(spec).find(({ id }) => id === task.id)?.children ?? [];
      const openSubtasks = args.status === "done" ? children.filter(isRequired).map(({ id }) => id) : [];
      return {
        ...written,
        totals: progressOf(project, spec),
        openSubtasks,
        next: position.task?.id,
        position: describeWork(position),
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
