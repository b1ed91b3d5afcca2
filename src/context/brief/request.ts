import { warnIfStale } from "../../checks/drift.js";
import type { Task } from "../../layouts/model.js";
import type { ProjectView } from "../../layouts/project-view.js";
import { historiesOf, type TaskHistory } from "../task-history.js";
import type { BriefRequest } from "./brief.js";

/** Gathers what a brief needs from git and the disk. Its warnings are then known before the budget is set. */
export async function requestBrief(view: ProjectView, task: Task, full: boolean): Promise<BriefRequest> {
  const document = view.require(task.ref);
  const details = (task.ref.taskFormat as NonNullable<Task["ref"]["taskFormat"]>).details(document, task.entry);
  const [histories] = await Promise.all([historiesOf(view, [task], true), warnIfStale(view, task.spec)]);
  return { task, document, details, history: histories.get(task) as TaskHistory, full };
}
