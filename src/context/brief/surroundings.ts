// The one-line facts around a task: its place among the others, its steering and its history.

import { present } from "../../base/collections.js";
import { clip, listSome } from "../../base/text.js";
import type { Task, TaskDetails } from "../../layouts/model.js";
import type { ProjectView } from "../../layouts/project-view.js";
import { blockersOf } from "../../layouts/tasks/resolve.js";
import { termsOf } from "../../search/relevance.js";
import { baseName, folderOf, isWithin, withoutExtension } from "../../workspace/paths.js";
import { isRequired, nextIn } from "../next.js";
import { isPlaceholder, steeringFor } from "../steering.js";
import type { TaskHistory } from "../task-history.js";

export const MARKS = { pending: "[ ]", in_progress: "[-]", done: "[x]" } as const;

export function taskLine({ id, status, entry }: Task, length = 80): string {
  return `${MARKS[status]} ${id} ${clip(entry.title, length)}`;
}

export function flagsOf({ entry, ref }: Task): string[] {
  return present([entry.mark, entry.optional && "optional", entry.deferred && "deferred", ref.archived && "archived"]);
}

export function statusOf(task: Task): string {
  return [task.status, ...flagsOf(task)].join(", ");
}

/** Open tasks that can be done at the same time: marked so in the same group, or in another plan of the same wave. */
export function parallelTo(view: ProjectView, task: Task): Task[] {
  const { parallel } = task.entry;
  if (parallel === undefined || task.status === "done") return [];
  const awaited = blockersOf(view, task).open;
  const isPlan = task.ref.taskFormat?.plan !== undefined;
  return view.tasks(task.spec).filter((other) => {
    const isPeer =
      other !== task &&
      other.entry.parallel === parallel &&
      (isPlan ? other.ref !== task.ref : other.parent === task.parent);
    return isPeer && isRequired(other) && !awaited.includes(other) && blockersOf(view, other).open.length === 0;
  });
}

/** Those written for these very files come first. */
export function steeringPointers(view: ProjectView, task: Task, files: readonly string[]): string[] {
  const applying = steeringFor(view, files, task.spec).filter(
    ({ applies, ref }) => applies && !(ref.role === "charter" && view.read(ref)?.derive(isPlaceholder)),
  );
  // What stands in for steering beside loose tasks is assorted documents, of which few bear on any one task.
  if (task.spec.listed === false) {
    const subject = termsOf(task.entry.title);
    const shared = (path: string): number =>
      [...termsOf(withoutExtension(baseName(path))).keys()].filter((term) => subject.has(term)).length;
    return applying.map(({ ref }) => ref.path).filter((path) => !isWithin(task.spec.path, path) || shared(path) > 0);
  }
  const conditional = applying.filter(({ inclusion }) => inclusion.mode !== "always");
  return [...conditional, ...applying.filter((each) => !conditional.includes(each))].map(({ ref }) => ref.path);
}

/** `a/x.md, y.md` for files of one folder. */
function shortPaths(paths: readonly string[]): string[] {
  return paths.map((path, index) =>
    index > 0 && folderOf(path) === folderOf(paths[index - 1] ?? "") ? baseName(path) : path,
  );
}

export interface Surroundings {
  readonly blockedBy: readonly Task[];
  readonly unknownDependencies: readonly string[];
  readonly parallel: readonly Task[];
  readonly after: Task | undefined;
}

export function surroundingsOf(view: ProjectView, task: Task): Surroundings {
  const { open, unknown } = task.status === "done" ? { open: [], unknown: [] } : blockersOf(view, task);
  return {
    blockedBy: open,
    unknownDependencies: unknown,
    parallel: parallelTo(view, task),
    after: nextIn(view, task.spec, task),
  };
}

export function dependencyLines({ blockedBy, unknownDependencies }: Surroundings): string[] {
  return present([
    blockedBy.length > 0 &&
      `Waits for unfinished: ${listSome(
        blockedBy.map(({ id, entry }) => `${id} ${clip(entry.title, 50)}`),
        4,
        "; ",
      )}`,
    unknownDependencies.length > 0 &&
      `Dependencies unresolved: ${listSome(
        unknownDependencies.map((text) => clip(text, 30)),
        6,
      )}`,
  ]);
}

/** What a task that is a whole file keeps in its front matter, which the brief does not quote. */
export function frontMatterLines({ ref }: Task, { files, references }: TaskDetails, withPath: boolean): string[] {
  return present([
    withPath && `In ${ref.path}`,
    files.length > 0 && `Files: ${listSome(files, 8)}`,
    references.length > 0 && `References: ${listSome(references, 4)}`,
  ]);
}

export function steeringLine(paths: readonly string[]): string {
  return paths.length > 0 ? `Steering: ${listSome(shortPaths(paths), 6)}` : "";
}

export function closingLines({ parallel, after }: Surroundings, { branches, commits }: TaskHistory): string[] {
  return present([
    parallel.length > 0 &&
      `In parallel with: ${listSome(
        parallel.map(({ localId }) => localId),
        8,
      )}`,
    branches.length > 0 && `Branches: ${listSome(branches, 3)}`,
    commits.length > 0 &&
      `Commits: ${listSome(
        commits.map(({ hash, subject }) => `${hash.slice(0, 7)} ${clip(subject, 50)}`),
        3,
        "; ",
      )}`,
    after && `Then: ${after.id} ${clip(after.entry.title, 60)}`,
  ]);
}
