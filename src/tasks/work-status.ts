import { active } from "../layouts/inventory.js";
import type { NextStep } from "../model/conventions.js";
import { type Scope, type Spec, specOf } from "../model/spec.js";
import type { Task } from "../model/task.js";
import { warnOf } from "../project/doubts.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { chooseCurrent, namedAmong, type Reason } from "./current.js";
import { blockersOf } from "./dependencies.js";
import { isRequired, nextIn, prepareTasks } from "./next.js";

/** What to do where there is no task to take. */
export type Step =
  | (NextStep & { readonly spec: Spec })
  | { readonly kind: "unblock"; readonly task: Task; readonly waitsFor: readonly Task[] }
  | { readonly kind: "nothing"; readonly setAside: readonly Task[] };

export interface WorkStatus {
  /** What is in hand: the spec or list with the next task, or else the one that the next step is about. */
  readonly scope?: Scope;
  readonly task?: Task;
  /** Why this one, where there was a choice. */
  readonly why?: Reason;
  /** The others with open work. */
  readonly others: readonly Scope[];
  readonly step?: Step;
}

/** Where work stands in one spec, or in the project. */
export async function workStatusOf(project: ProjectSnapshot, only?: Scope): Promise<WorkStatus> {
  const status = await findWork(project, only);
  for (const { conventions } of only ? [] : project.inventory.layouts)
    warnOf(project, conventions.disagreements(status.scope, project.read));
  return status;
}

async function findWork(project: ProjectSnapshot, only: Scope | undefined): Promise<WorkStatus> {
  const scopes = only ? [only] : active(project.inventory.scopes);
  if (!only) await prepareTasks(project, scopes);
  for (const { passedOver, ref, doubts = [] } of scopes.flatMap((scope) => project.taskFiles(scope))) {
    if (passedOver) project.warn(`${ref.path} is passed over: ${passedOver}.`);
    warnOf(project, doubts);
  }
  const open = scopes.filter((scope) => nextIn(project, scope));
  const [first] = open;
  if (!first) return withoutTask(project, scopes, only);
  const { scope, why } =
    open.length > 1
      ? await chooseCurrent(project, open)
      : { scope: first, why: only || !specOf(first) ? undefined : ({ kind: "only" } as const) };
  return { scope, task: nextIn(project, scope), why, others: open.filter((each) => each !== scope) };
}

function stepFor(project: ProjectSnapshot, scope: Scope): Step | undefined {
  const task = project.tasks(scope).find(isRequired);
  if (task) return { kind: "unblock", task, waitsFor: blockersOf(project, task).open };
  const spec = specOf(scope);
  if (!spec || spec.finished || spec.archived || spec.kind === "subsystem" || spec.kind === "contract")
    return undefined;
  const step = spec.layout.conventions.nextStep(spec, project.taskFiles(spec));
  return step && { ...step, spec };
}

async function withoutTask(
  project: ProjectSnapshot,
  scopes: readonly Scope[],
  only: Scope | undefined,
): Promise<WorkStatus> {
  const waiting = scopes.filter((scope) => stepFor(project, scope));
  const scope = (waiting.length > 1 ? (await namedAmong(project, waiting))?.scope : undefined) ?? waiting[0];
  if (scope) return { scope, others: [], step: stepFor(project, scope) };
  const setAside = scopes.flatMap((each) =>
    project.tasks(each).filter(({ status, ref, passedOver }) => status !== "done" && !ref.archived && !passedOver),
  );
  return { scope: only, others: [], step: { kind: "nothing", setAside } };
}
