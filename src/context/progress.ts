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
export function describeTotals({ done, in_progress, pending }: Totals): string {
  const parts = present([
    done > 0 && `${done} done`,
    in_progress > 0 && `${in_progress} in progress`,
    pending > 0 && `${pending} pending`,
  ]);
  return count(done + in_progress + pending, "task") + (parts.length > 0 ? `: ${parts.join(", ")}` : "");
}

/** The totals of a spec's tasks, without those that were archived one by one. */
export function progressOf(view: ProjectView, spec: Spec): Totals {
  return totalsOf(view.tasks(spec).filter(({ ref }) => !ref.archived || spec.archived));
}
