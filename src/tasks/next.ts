import { type Scope, taskListOf } from "../model/spec.js";
import { lineage, TASK_ENTRIES, type Task } from "../model/task.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { blockersOf } from "./dependencies.js";

/** Open, and neither optional nor put off, itself or through a parent. */
export function isRequired(task: Task): boolean {
  if (task.status === "done" || task.passedOver || (task.ref.archived && !task.list.archived)) return false;
  return lineage(task).every(({ entry }) => !entry.optional && !entry.hold);
}

const hasRequiredBelow = (task: Task): boolean =>
  task.children.some((child) => isRequired(child) || hasRequiredBelow(child));

/** The task in progress, else the first that can start. `after` counts as done. */
export function nextIn(project: ProjectSnapshot, scope: Scope, after?: Task): Task | undefined {
  const tasks = project.tasks(scope);
  const isWorkable = (task: Task): boolean =>
    isRequired(task) && !hasRequiredBelow(task) && !(after && lineage(task).includes(after));
  const canStart = (task: Task): boolean =>
    isWorkable(task) && blockersOf(project, task).open.every((blocker) => blocker === after);
  if (after) return tasks.slice(tasks.indexOf(after) + 1).find(canStart) ?? tasks.find(canStart);
  const started = tasks.filter(({ status }) => status === "in_progress");
  const underStarted = (task: Task): boolean => lineage(task).some(({ status }) => status === "in_progress");
  const underWay =
    started.find(isWorkable) ??
    (started.length > 0 ? tasks.find((task) => underStarted(task) && canStart(task)) : undefined);
  if (underWay) return underWay;
  const first = tasks.find(canStart);
  return first && scope.layout.conventions.resumesAt(first, tasks, project.read);
}

export async function prepareTasks(project: ProjectSnapshot, scopes: readonly Scope[]): Promise<void> {
  await project.prepare(
    scopes.flatMap((scope) => taskListOf(scope).documents),
    TASK_ENTRIES,
  );
}
