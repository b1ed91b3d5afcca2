import type { MarkdownDocument } from "../../markdown/document.js";
import type { Task, TaskDetails, TaskFormat } from "../../model/task.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { historiesOf, type TaskHistory } from "../../tasks/history.js";
import { warnIfStale } from "../checks/drift.js";

export interface BriefRequest {
  readonly task: Task;
  readonly document: MarkdownDocument;
  readonly details: TaskDetails;
  readonly history: TaskHistory;
  readonly full: boolean;
}

/** Gathers what a brief needs from git and the disk. Its warnings are then known before the budget is set. */
export async function gatherBrief(project: ProjectSnapshot, task: Task, full: boolean): Promise<BriefRequest> {
  const document = project.require(task.ref);
  const details = (task.ref.taskFormat as TaskFormat).details(document, task.entry);
  const [histories] = await Promise.all([historiesOf(project, [task], true), warnIfStale(project, task.list)]);
  return { task, document, details, history: histories.get(task) as TaskHistory, full };
}
