// The signs in the code and its history that an open task was carried out.

import { unique } from "../base/collections.js";
import { escapePattern } from "../base/text.js";
import type { Commit } from "../git/output.js";
import { withoutGit } from "../git/process.js";
import type { Git } from "../git/repository.js";
import { isSettled, lineage, type Task } from "../model/task.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { idPattern } from "../tasks/branches.js";
import { detailsOf, ownWords } from "../tasks/citations.js";
import { historiesOf, type TaskHistory } from "../tasks/history.js";
import { baseName, isMarkdown, isWithin } from "../workspace/paths.js";
import { sourceOf } from "./source.js";
import { isAmongSpecs, type PlacedPath, pathsOfTask } from "./task-paths.js";

const CREATES = String.raw`(?:\b(?:create|scaffold|new)(?: (?:a|an|the|new|file|module|script|tests?)){0,3}|作成|创建|新建)[\s:：*\x60]{1,6}`;
const IS_NEW = String.raw`[\s*\x60]{0,4}(?:[(（](?:new|create)(?: file)?[)）]|を(?:新規)?作成)`;
const CREATES_BEFORE = new RegExp(`(?<=${CREATES})`, "iy");
const IS_NEW_AFTER = new RegExp(IS_NEW, "iy");
const UNFINISHED = /\b(?:wip|partial(?:ly)?|revert)\b|(?:^|: )(?:begin|start)\b/i;
const MAX_EARLIER = 300;

const isAbsent = ({ kind }: PlacedPath): boolean => kind === "absent";

export interface DoneSigns {
  /** They name the task and changed its code. Newest first. */
  readonly commits: readonly Commit[];
  /** The files that it is to create, where all of them exist. */
  readonly created: readonly string[];
}

/** Those of these commits that changed the task's files or, where it names none that exist, any code. */
export async function commitsOfWork(
  project: ProjectSnapshot,
  commits: readonly Commit[],
  paths: readonly PlacedPath[],
): Promise<Commit[]> {
  if (commits.length === 0) return [];
  const changed = await project.git?.pathsChangedBy(commits.map(({ hash }) => hash));
  const isWork = (path: string): boolean =>
    paths.length > 0
      ? paths.some((own) => isWithin(own.path, path))
      : !isMarkdown(path) && !isAmongSpecs(project, path);
  return commits.filter(({ hash }) => changed?.get(hash)?.some(isWork));
}

/** Which of these files there were before a task was written. Undefined where history does not reach back so far. */
export async function existingBefore(
  git: Git,
  { commits }: TaskHistory,
  paths: readonly string[],
): Promise<string[] | undefined> {
  const before = commits.length > 0 ? commits.at(-1)?.parents[0] : await git.head();
  if (before === undefined) return undefined;
  const args = ["--literal-pathspecs", "ls-tree", "-z", "--name-only", before, "--", ...paths];
  return git.remember(args.join(" "), "", async () => (await git.run(args)).split("\0"));
}

function isSaidToBeNew(text: string, path: string): boolean {
  return [...text.matchAll(new RegExp(escapePattern(path), "gi"))].some(({ index }) => {
    CREATES_BEFORE.lastIndex = index;
    IS_NEW_AFTER.lastIndex = index + path.length;
    return CREATES_BEFORE.test(text) || IS_NEW_AFTER.test(text);
  });
}

/** A file is the task's to create if it says so, or if the file came after it and no task above it names that file. */
async function createdBy(
  project: ProjectSnapshot,
  task: Task,
  history: TaskHistory,
  files: readonly PlacedPath[],
): Promise<string[]> {
  const document = project.read(task.ref);
  const details = detailsOf(project, task);
  if (!document || !details || files.length === 0) return [];
  const tasks = project.tasks(task.list);
  const at = tasks.indexOf(task);
  const others = [
    ...tasks.slice(Math.max(0, at - MAX_EARLIER), at),
    ...tasks.slice(at + 1, at + MAX_EARLIER).filter(isSettled),
  ];
  const taken = new Set(
    others
      .filter((other) => !lineage(task).includes(other))
      .flatMap((other) => detailsOf(project, other)?.files ?? [])
      .map(baseName),
  );
  const text = ownWords(document, details);
  const stated = files.filter(({ written }) => isSaidToBeNew(text, written));
  const own = files.filter((file) => !stated.includes(file) && !taken.has(baseName(file.path))).map(({ path }) => path);
  // Where ids are the project's own, tasks come in no order, and any of them may have brought the file.
  const { git } = project;
  const old = git && task.list.spec && own.length > 0 ? await existingBefore(git, history, own) : undefined;
  const later = old ? own.filter((path) => !old.includes(path)) : [];
  const ignored = later.length > 0 ? await git?.remember(`ignored ${later}`, "", () => git.ignored(later)) : undefined;
  return unique([...stated.map(({ path }) => path), ...later.filter((path) => !ignored?.has(path))]);
}

/** Undefined where the task is not open, or does not look done. A path that it names and that is absent rules that out. */
export async function doneSigns(
  project: ProjectSnapshot,
  task: Task,
  history: TaskHistory,
  placed?: readonly PlacedPath[],
): Promise<DoneSigns | undefined> {
  if (isSettled(task)) return undefined;
  const paths = placed ?? (await pathsOfTask(project, task));
  if (paths.some(isAbsent)) return undefined;
  try {
    // A message's body also names the tasks that are left.
    const naming = history.naming.filter(
      ({ subject }) => !UNFINISHED.test(subject) && (paths.length > 0 || idPattern(task).test(subject)),
    );
    const commits = await commitsOfWork(project, naming, paths);
    // The files of a task in progress exist long before it is done.
    const files = task.status === "pending" ? paths.filter(({ kind }) => kind === "file") : [];
    const created = await createdBy(project, task, history, files);
    return commits.length + created.length > 0 ? { commits, created } : undefined;
  } catch (error) {
    project.signal.throwIfAborted();
    project.warn(withoutGit(error));
    return undefined;
  }
}

/** Those of these tasks that look done. One that only holds subtasks is left to them. */
export async function lookingDone(project: ProjectSnapshot, tasks: readonly Task[]): Promise<Map<Task, DoneSigns>> {
  const open = tasks.filter((task) => !isSettled(task) && !task.ref.archived && task.children.length === 0);
  const found = new Map<Task, DoneSigns>();
  if (open.length === 0 || !(await sourceOf(project).hasCode())) return found;
  // History costs the most, so it is read only for the tasks that their paths leave in question.
  const candidates = new Map<Task, PlacedPath[]>();
  for (const task of open) {
    await project.yieldIfBusy();
    const paths = await pathsOfTask(project, task);
    if (!paths.some(isAbsent)) candidates.set(task, paths);
  }
  if (candidates.size === 0) return found;
  for (const [task, history] of await historiesOf(project, [...candidates.keys()], true)) {
    await project.yieldIfBusy();
    const signs = await doneSigns(project, task, history, candidates.get(task));
    if (signs) found.set(task, signs);
  }
  return found;
}
