import { present } from "../base/collections.js";
import { count } from "../base/text.js";
import type { Spec, Status, Task } from "../layouts/model.js";
import type { ProjectView } from "../layouts/project-view.js";

export type Totals = Record<Status, number>;

export function totalsOf(tasks: readonly Task[]): Totals {
  const totals = { pending: 0, in_progress: 0, done: 0 };
  for (const { status } of tasks) totals[status]++;
  return totals;
}

/** `12 tasks: 9 done, 1 in progress, 2 pending`. */
export function describeTotals(totals: Totals): string {
  const { done, in_progress, pending } = totals;
  const parts = present([
    done > 0 && `${done} done`,
    in_progress > 0 && `${in_progress} in progress`,
    pending > 0 && `${pending} pending`,
  ]);
  return count(taskCount(totals), "task") + (parts.length > 0 ? `: ${parts.join(", ")}` : "");
}

/** A spec's tasks, without those that were archived one by one. */
export function currentTasks(view: ProjectView, spec: Spec): Task[] {
  return view.tasks(spec).filter(({ ref }) => !ref.archived || spec.archived);
}

export function progressOf(view: ProjectView, spec: Spec): Totals {
  return totalsOf(currentTasks(view, spec));
}

export const taskCount = ({ done, in_progress, pending }: Totals): number => done + in_progress + pending;
