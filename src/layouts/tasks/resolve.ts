import { getOrAdd } from "../../base/collections.js";
import type { DocumentRef, Spec, Task, TaskEntry } from "../model.js";
import type { Facet, ProjectView } from "../project-view.js";
import { taskKey } from "./metadata.js";

/** Deeper tasks start a family of their own, which keeps the walks over families short. */
const MAX_DEPTH = 12;

export const TASK_ENTRIES: Facet<TaskEntry[]> = {
  name: "tasks",
  compute: (document, ref) => ref.taskFormat?.parse(document) ?? [],
};

export const taskFiles = (spec: Spec): DocumentRef[] => spec.documents.filter((ref) => ref.taskFormat);

function keysOf({ id, keys }: TaskEntry): readonly string[] {
  return keys ?? (id ? [taskKey(id)] : []);
}

/** Gives the entries of a spec's task files their ids and their place in the hierarchy. */
export function resolveTasks(
  spec: Spec,
  files: readonly { ref: DocumentRef; entries: readonly TaskEntry[] }[],
): Task[] {
  const uses = new Map<string, number>();
  const prefix = spec.listed === false && spec.home.base === "" ? "" : `${spec.name}#`;
  const tasks = files.flatMap(({ ref, entries }) =>
    entries.map((entry, index) => {
      const written = entry.id ?? String(index + 1);
      const use = (uses.get(written.toLowerCase()) ?? 0) + 1;
      uses.set(written.toLowerCase(), use);
      const localId = use === 1 ? written : `${written}~${use}`;
      const status = ref.taskStatus ?? entry.status;
      return {
        id: prefix + localId,
        localId,
        status,
        entry,
        spec,
        ref,
        parent: undefined as Task | undefined,
        children: [] as Task[],
      };
    }),
  );

  // Where ids repeat, a child belongs to the nearest parent above it.
  const byKey = new Map<string, (typeof tasks)[number]>();
  const scoped = (task: Task, key: string): string =>
    task.ref.taskFormat?.wholeFile ? key : `${task.ref.path} ${key}`;
  if (!tasks.some((task) => task.entry.parentKey)) return tasks;
  for (const task of tasks.toReversed()) for (const key of keysOf(task.entry)) byKey.set(scoped(task, key), task);
  for (const task of tasks) {
    const parent = task.entry.parentKey ? byKey.get(scoped(task, task.entry.parentKey)) : undefined;
    const above = parent ? lineage(parent) : [];
    if (parent && above.length < MAX_DEPTH && !above.includes(task)) {
      task.parent = parent;
      parent.children.push(task);
    }
    if (!task.ref.taskFormat?.wholeFile) for (const key of keysOf(task.entry)) byKey.set(scoped(task, key), task);
  }
  return tasks;
}

/** The task, its parent, and so on upward. */
export function lineage(task: Task): Task[] {
  const line: Task[] = [];
  for (let each: Task | undefined = task; each; each = each.parent) line.push(each);
  return line;
}

const keyIndexes = new WeakMap<readonly Task[], Map<string, Task[]>>();

function withKey(tasks: readonly Task[], key: string): Task[] {
  const index = getOrAdd(keyIndexes, tasks, () => {
    const byKey = new Map<string, Task[]>();
    for (const task of tasks) for (const each of keysOf(task.entry)) getOrAdd(byKey, each, () => []).push(task);
    return byKey;
  });
  return index.get(key) ?? [];
}

/** The spec with a number, as seen from another: numbers start again in a new milestone, so neighbours come first. */
export function specNumbered(view: ProjectView, from: Spec, number: string): Spec | undefined {
  if (from.number === number) return from;
  const folder = from.path.slice(0, from.path.lastIndexOf("/") + 1);
  const found = view.inventory.specs.filter((spec) => spec.home === from.home && spec.number === number);
  return found.find((spec) => spec.path.startsWith(folder)) ?? found.at(-1);
}

export interface Blockers {
  readonly open: Task[];
  /** Dependencies, as written, that name no task. */
  readonly unknown: string[];
}

/** A task waits for what it and its parents depend on. A withdrawn or passed-over task holds nothing up. */
export function blockersOf(view: ProjectView, task: Task): Blockers {
  const [open, unknown] = [new Set<Task>(), [] as string[]];
  const family = lineage(task);
  for (const { text, key, spec: number } of family.flatMap((each) => each.entry.dependsOn ?? [])) {
    const spec = number === undefined ? task.spec : specNumbered(view, task.spec, number);
    const targets = spec ? withKey(view.tasks(spec), key) : [];
    if (targets.length === 0 && (number === undefined || !spec?.finished)) unknown.push(text);
    for (const target of targets) {
      const settled = target.status === "done" || target.ref.passedOver || (target.ref.archived && !task.ref.archived);
      if (!settled && !family.includes(target)) open.add(target);
    }
  }
  return { open: [...open], unknown };
}
