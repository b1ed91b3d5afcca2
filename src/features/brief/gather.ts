import { unique } from "../../base/collections.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { withRole } from "../../model/documents.js";
import { numberingDoubt } from "../../model/doubts.js";
import { scopeOf } from "../../model/spec.js";
import type { Task, TaskDetails } from "../../model/task.js";
import { doubtsIn, warnOf } from "../../project/doubts.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { citedBy, detailsOf, requirementsOf } from "../../tasks/citations.js";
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
  const details = detailsOf(project, task) as TaskDetails;
  const scope = scopeOf(task.list);
  const { found } = citedBy(project, task, requirementsOf(project, scope));
  warnOf(project, doubtsIn(project, [task.ref, ...withRole(scope.documents, "requirements", "design").slice(0, 20)]));
  warnOf(project, unique(found.map((each) => each.parent ?? each)).flatMap(numberingDoubt));
  const [histories] = await Promise.all([historiesOf(project, [task], true), warnIfStale(project, task.list)]);
  return { task, document, details, history: histories.get(task) as TaskHistory, full };
}
