import { getOrAdd } from "../base/collections.js";
import { type Scope, type Spec, specOf } from "../model/spec.js";
import { keysOf, lineage, type Task } from "../model/task.js";
import type { ProjectSnapshot } from "../project/snapshot.js";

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
export function specNumbered(project: ProjectSnapshot, from: Scope, number: string): Spec | undefined {
  if (specOf(from)?.number === number) return specOf(from);
  const folder = from.path.slice(0, from.path.lastIndexOf("/") + 1);
  const found = project.inventory.specs.filter((spec) => spec.layout === from.layout && spec.number === number);
  return found.find((spec) => spec.path.startsWith(folder)) ?? found.at(-1);
}

export interface Blockers {
  readonly open: Task[];
  /** Dependencies, as written, that name no task. */
  readonly unknown: string[];
}

/** A task waits for what it and its parents depend on. A withdrawn or passed-over task holds nothing up. */
export function blockersOf(project: ProjectSnapshot, task: Task): Blockers {
  const open = new Set<Task>();
  const unknown: string[] = [];
  const family = lineage(task);
  for (const { text, key, spec: number } of family.flatMap((each) => each.entry.dependsOn ?? [])) {
    const scope = number === undefined ? task.list : specNumbered(project, task.list, number);
    const targets = scope ? withKey(project.tasks(scope), key) : [];
    if (targets.length === 0 && (number === undefined || !(scope && specOf(scope)?.finished))) unknown.push(text);
    for (const target of targets) {
      const settled =
        target.list.layout.conventions.satisfies(target) ||
        target.passedOver ||
        (target.ref.archived && !task.ref.archived);
      if (!settled && !family.includes(target)) open.add(target);
    }
  }
  return { open: [...open], unknown };
}
