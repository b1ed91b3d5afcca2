import { present } from "../base/collections.js";
import { clip, compareText, listSome } from "../base/text.js";
import type { Scope } from "../model/spec.js";
import type { Task } from "../model/task.js";
import type { Reason } from "../tasks/current.js";
import type { Step, WorkStatus } from "../tasks/work-status.js";

const REASONS: Record<Exclude<Reason["kind"], "branch">, string> = {
  only: "the only spec with open work",
  state: "the project's state names its phase",
  "changed last": "its spec's tasks changed last",
  highest: "the highest numbered open spec",
  "in progress": "a task of its spec is in progress",
  first: "the first of several equally recent specs",
};

export function describeReason(why: Reason): string {
  return why.kind === "branch" ? `the branch ${why.branch} names its spec` : REASONS[why.kind];
}

const someIds = (tasks: readonly Task[]): string =>
  listSome(
    tasks.map(({ id }) => id),
    3,
  );

function describeStep(step: Step, scope: Scope | undefined): string {
  const call = (phase: string): string => `(get_phase_context phase=${phase} specName=${scope?.name ?? "NAME"})`;
  switch (step.kind) {
    case "unblock":
      return `unblock ${step.task.id}, which waits for ${someIds(step.waitsFor) || "its subtasks"}`;
    case "write":
      return `write the ${step.role} of ${step.spec.name} ${call(step.role)}`;
    case "plan":
      return `plan phase ${step.spec.name} ${call("planner")}`;
    case "execute":
      return `carry out ${step.ref.path} ${call("executor")}`;
    case "nothing": {
      const advice = scope
        ? `${scope.name} needs no more work; get_task task_id=next looks in all specs`
        : `start a new spec ${call("requirements")}`;
      return step.setAside.length > 0 ? `${advice}. Optional or deferred: ${someIds(step.setAside)}` : advice;
    }
  }
}

/** Says what is next and why, and names the other open specs. */
export function describeWork({ scope, task, why, others, step }: WorkStatus, titleLength = 80): string {
  if (step)
    return `${step.kind === "unblock" ? "No task can start" : "No open task"}. Next step: ${describeStep(step, scope)}.`;
  const title = task && titleLength > 0 ? ` ${clip(task.entry.title, titleLength)}` : "";
  const names = others.map(({ name }) => name).sort(compareText);
  return present([
    `Next: ${task?.id}${title}${why ? ` (${describeReason(why)})` : ""}.`,
    names.length > 0 && `Also open: ${listSome(names, 4)}.`,
  ]).join(" ");
}
