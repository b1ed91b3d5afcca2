import { largest, present } from "../base/collections.js";
import { clip, compareText, listSome, sortNaturally } from "../base/text.js";
import { foldersInside } from "../layouts/inventory.js";
import type { CORE_ROLES, Spec, Task } from "../layouts/model.js";
import type { ProjectView } from "../layouts/project-view.js";
import { blockersOf, lineage, TASK_ENTRIES, taskFiles } from "../layouts/tasks/resolve.js";
import { asText, field } from "../markdown/fields.js";
import { withoutGit } from "../workspace/git-process.js";
import { specsNamedBy } from "./branches.js";

const COPY_MS = 50;

/** Open, and neither optional nor put off, itself or through a parent. */
export function isRequired(task: Task): boolean {
  if (task.status === "done" || task.ref.passedOver || (task.ref.archived && !task.spec.archived)) return false;
  return lineage(task).every(({ entry }) => !entry.optional && !entry.deferred);
}

const hasRequiredBelow = (task: Task): boolean =>
  task.children.some((child) => isRequired(child) || hasRequiredBelow(child));

/** The task in progress, else the first that can start. `after` counts as done. */
export function nextIn(view: ProjectView, spec: Spec, after?: Task): Task | undefined {
  const tasks = view.tasks(spec);
  const isWorkable = (task: Task): boolean =>
    isRequired(task) && !hasRequiredBelow(task) && !(after && lineage(task).includes(after));
  const canStart = (task: Task): boolean =>
    isWorkable(task) && blockersOf(view, task).open.every((blocker) => blocker === after);
  if (after) return tasks.slice(tasks.indexOf(after) + 1).find(canStart) ?? tasks.find(canStart);
  const started = tasks.filter(({ status }) => status === "in_progress");
  const underStarted = (task: Task): boolean => lineage(task).some(({ status }) => status === "in_progress");
  const underWay =
    started.find(isWorkable) ??
    (started.length > 0 ? tasks.find((task) => underStarted(task) && canStart(task)) : undefined);
  return underWay ?? handedOver(view, spec, tasks.find(canStart));
}

/** A plan's tasks have no marks, but a hand-off note may say how far into the plan work had come. */
function handedOver(view: ProjectView, spec: Spec, first: Task | undefined): Task | undefined {
  const note = first?.ref.taskFormat?.plan && spec.documents.find(({ role }) => role === "handoff");
  const position = note && Number(asText(field(view.read(note)?.frontMatter.fields, "task")));
  return (position ? view.tasks(spec).filter(({ ref }) => ref === first.ref)[position - 1] : undefined) ?? first;
}

export interface Position {
  /** The spec in hand: the one with the next task, or else the one that the next step is about. */
  readonly spec?: Spec;
  readonly task?: Task;
  /** Why this spec, where there was a choice. */
  readonly why?: string;
  readonly others: readonly Spec[];
  /** What to do where there is no task. */
  readonly step?: string;
}

export function activeSpecs(view: ProjectView): Spec[] {
  return view.inventory.specs.filter((spec) => !spec.archived);
}

export async function prepareTasks(view: ProjectView, specs: readonly Spec[]): Promise<void> {
  await view.prepare(specs.flatMap(taskFiles), TASK_ENTRIES);
}

/** Where work stands in one spec, or in the project. */
export async function positionOf(view: ProjectView, only?: Spec): Promise<Position> {
  const specs = only ? [only] : activeSpecs(view);
  if (!only) await prepareTasks(view, specs);
  for (const { passedOver, path } of specs.flatMap(taskFiles))
    if (passedOver) view.warn(`${path} is passed over: ${passedOver}.`);
  const open = specs.filter((spec) => nextIn(view, spec));
  if (open.length === 0) return withoutTask(view, specs, only);
  const { spec, why } =
    open.length === 1
      ? { spec: open[0] as Spec, why: only || open[0]?.listed === false ? undefined : "the only spec with open work" }
      : await choose(view, open);
  return { spec, task: nextIn(view, spec), why, others: open.filter((each) => each !== spec) };
}

async function namedSpec(view: ProjectView, specs: readonly Spec[]): Promise<{ spec: Spec; why: string } | undefined> {
  const branch = await view.git?.branch().catch((error) => view.warn(withoutGit(error)));
  const onBranch = branch ? specs.find((spec) => specsNamedBy(view.inventory, branch).includes(spec)) : undefined;
  if (onBranch) return { spec: onBranch, why: `the branch ${branch} names its spec` };
  const stated = new Map(view.inventory.homes.map((home) => [home, home.current?.(view.read)]));
  const inState = specs.find((spec) => spec.number !== undefined && stated.get(spec.home) === spec.number);
  return inState && { spec: inState, why: "the project's state names its phase" };
}

async function choose(view: ProjectView, open: readonly Spec[]): Promise<{ spec: Spec; why: string }> {
  const named = await namedSpec(view, open);
  if (named) return named;
  const recency = await recencyOf(view, open);
  const newest = Math.max(...recency.values());
  const isLatest = (spec: Spec): boolean => recency.get(spec) === newest;
  const cameWithLatest = (spec: Spec): boolean => {
    const time = recency.get(spec) ?? 0;
    const made = view.workspace.stat(spec.path)?.birthtimeMs ?? 0;
    return Math.abs(time - made) < COPY_MS && newest - time < COPY_MS;
  };
  // Files that were copied in together differ by moments, which say nothing about where work is.
  const latest = open.filter(open.filter(isLatest).every(cameWithLatest) ? cameWithLatest : isLatest);
  if (latest.length === 1) return { spec: latest[0] as Spec, why: "its spec's tasks changed last" };
  const numbered = sortNaturally(
    latest.filter((spec) => spec.number),
    (spec) => spec.number ?? "",
  ).at(-1);
  if (numbered) return { spec: numbered, why: "the highest numbered open spec" };
  const started = latest.find((spec) => nextIn(view, spec)?.status === "in_progress");
  return started
    ? { spec: started, why: "a task of its spec is in progress" }
    : { spec: latest[0] as Spec, why: "the first of several equally recent specs" };
}

/** Larger is later. A checkout gives files the time of the checkout, so in git only uncommitted files go by time. */
async function recencyOf(view: ProjectView, specs: readonly Spec[]): Promise<Map<Spec, number>> {
  const { git, inventory, workspace } = view;
  const modified = (path: string): number => workspace.stat(path)?.mtimeMs ?? 0;
  let recency = modified;
  try {
    if (git) {
      const folders = foldersInside(inventory);
      const version = specs
        .flatMap(taskFiles)
        .map((ref) => view.hashOf(ref))
        .join();
      const committed = await git.remember("last commits", folders.join(), async () => {
        const commits = await git.changesIn(folders);
        return new Map(
          commits
            .flatMap(({ changes }, age) => changes.map(({ path }) => [path, commits.length - age] as const))
            .reverse(),
        );
      });
      const dirty = await git.remember(
        "uncommitted tasks",
        version,
        async () => new Set(await git.uncommitted(folders)),
      );
      recency = (path) => (dirty.has(path) ? modified(path) : (committed.get(path) ?? modified(path)));
    }
  } catch (error) {
    view.warn(withoutGit(error));
  }
  return new Map(specs.map((spec) => [spec, largest(taskFiles(spec), ({ path }) => recency(path))]));
}

/** The first of requirements, design and tasks that a spec lacks, if it is still being written. */
export function missingRole(spec: Spec): (typeof CORE_ROLES)[number] | undefined {
  const has = (role: string): boolean => spec.documents.some((ref) => ref.role === role);
  return has("tasks") ? undefined : has("design") ? "tasks" : has("requirements") ? "design" : "requirements";
}

function stepFor(view: ProjectView, spec: Spec): string | undefined {
  const open = view.tasks(spec).filter(({ status }) => status !== "done");
  const blocked = open.find(isRequired);
  if (blocked)
    return `unblock ${blocked.id}, which waits for ${
      listSome(
        blockersOf(view, blocked).open.map(({ id }) => id),
        3,
      ) || "its subtasks"
    }`;
  if (spec.finished || spec.archived || spec.kind === "subsystem" || spec.kind === "contract") return undefined;
  if (spec.nextStep) return spec.nextStep;
  const isNotes =
    spec.documents.length > 0 && !spec.documents.some(({ role }) => role === "requirements" || role === "design");
  const role = view.tasks(spec).length === 0 && !isNotes ? (missingRole(spec) ?? "tasks") : undefined;
  return role && `write the ${role} of ${spec.name} (get_phase_context phase=${role} specName=${spec.name})`;
}

async function withoutTask(view: ProjectView, specs: readonly Spec[], only: Spec | undefined): Promise<Position> {
  const waiting = specs.filter((spec) => stepFor(view, spec));
  const spec = (waiting.length > 1 ? (await namedSpec(view, waiting))?.spec : undefined) ?? waiting[0];
  if (spec) return { spec, others: [], step: stepFor(view, spec) };
  const left = specs.flatMap((each) =>
    view.tasks(each).filter(({ status, ref }) => status !== "done" && !ref.archived && !ref.passedOver),
  );
  const aside =
    left.length > 0
      ? ` Optional or deferred: ${listSome(
          left.map(({ id }) => id),
          3,
        )}.`
      : "";
  const step = only
    ? `${only.name} needs no more work; get_task task_id=next looks in all specs`
    : "start a new spec (get_phase_context phase=requirements specName=NAME)";
  return { spec: only, others: [], step: `${step}.${aside}`.replace(/\.$/, "") };
}

/** Says what is next and why, and names the other open specs. */
export function describePosition({ task, why, others, step }: Position, titleLength = 80): string {
  if (!task) return `${step?.startsWith("unblock") ? "No task can start" : "No open task"}. Next step: ${step}.`;
  const names = others.map(({ name }) => name).sort(compareText);
  return present([
    `Next: ${task.id}${titleLength > 0 ? ` ${clip(task.entry.title, titleLength)}` : ""}${why ? ` (${why})` : ""}.`,
    names.length > 0 && `Also open: ${listSome(names, 4)}.`,
  ]).join(" ");
}
