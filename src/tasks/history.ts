import { getOrAdd, groupBy, unique } from "../base/collections.js";
import { compareText, escapePattern } from "../base/text.js";
import { type Commit, type FileRevision, isoTime } from "../git/output.js";
import { withoutGit } from "../git/process.js";
import type { Git } from "../git/repository.js";
import { active, foldersInside } from "../layouts/inventory.js";
import type { MarkdownDocument } from "../markdown/document.js";
import type { DocumentRef } from "../model/documents.js";
import { taskListOf } from "../model/spec.js";
import { TASK_ENTRIES, type Task, type TaskEntry } from "../model/task.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { baseName } from "../workspace/paths.js";
import { branchesOf, idPattern, namePattern } from "./branches.js";

export interface TaskHistory {
  readonly created: string;
  readonly updated: string;
  /** Newest first. Without `links`, only those that changed its lines. */
  readonly commits: readonly Commit[];
  readonly branches: readonly string[];
}

interface LineHistory {
  readonly commits: Commit[];
  /** The task's lines as they are now have all been committed. */
  committed: boolean;
}

/** A line is the same line whatever its mark and number. */
const unmarked = (line: string): string =>
  line
    .replace(/\[[ xX~-] *\](?: T?[\d.]{1,12}(?= \S))?/, "[]")
    .replace(/^\uFEFF/, "")
    .trim();

/**
 * Which commits changed each task's lines, by the task's first line. Lines are followed by their text, which holds
 * across merges and shifts, and a line that a commit replaced belongs to the task that got its replacement.
 */
function attribute(
  document: MarkdownDocument,
  tasks: readonly TaskEntry[],
  revisions: readonly FileRevision[],
): Map<number, LineHistory> {
  const owners = new Map<string, { line: number; history: LineHistory }[]>();
  const histories = new Map(tasks.map(({ start }) => [start, { commits: [], committed: true } as LineHistory]));
  const own = (text: string, line: number, history: LineHistory): void => {
    if (text.trim() !== "") getOrAdd(owners, unmarked(text), () => []).push({ line, history });
  };
  for (const { start, end } of tasks) {
    for (let line = start; line <= end; line++)
      own(document.lines[line - 1] ?? "", line, histories.get(start) as LineHistory);
  }
  const latestForm = new Map<string, string>();
  for (const { commit, hunks } of revisions) {
    for (const { line, added, removed } of hunks) {
      const touched = added.map((text, offset) => {
        if (!latestForm.has(unmarked(text))) latestForm.set(unmarked(text), text.trim());
        const holders = owners.get(unmarked(text)) ?? [];
        // In a long hunk a line that many tasks share says nothing that their first lines do not.
        if (holders.length > 1 && added.length > 8) return undefined;
        const gap = (holder: { line: number }): number => Math.abs(holder.line - line - offset);
        return holders.reduce<(typeof holders)[number] | undefined>(
          (best, each) => (best && gap(best) <= gap(each) ? best : each),
          undefined,
        )?.history;
      });
      const changed = unique(touched.filter((history) => history !== undefined));
      for (const history of changed) if (history.commits.at(-1) !== commit) history.commits.push(commit);
      for (const [offset, text] of removed.entries()) {
        const heir = changed.length === 1 ? changed[0] : added.length === removed.length ? touched[offset] : undefined;
        if (heir && !owners.has(unmarked(text))) own(text, line + offset, heir);
      }
    }
  }
  for (const { start, end } of tasks) {
    const lines = document.lines.slice(start - 1, end).filter((text) => text.trim() !== "");
    const [first = ""] = lines;
    const sameMark = (owners.get(unmarked(first))?.length ?? 0) > 1 || latestForm.get(unmarked(first)) === first.trim();
    (histories.get(start) as LineHistory).committed = sameMark && lines.every((text) => latestForm.has(unmarked(text)));
  }
  return histories;
}

/** Each file's revisions under its present name and those before it, as a spec is renamed or archived. */
async function revisionsAcrossMoves(
  project: ProjectSnapshot,
  git: Git,
  paths: readonly string[],
): Promise<Map<string, FileRevision[]>> {
  const folders = foldersInside(project.inventory);
  const moves = await git.remember("moves", folders.join(), async () => {
    const changes = (await git.changesIn(folders)).flatMap(({ hash, changes }) =>
      changes.map((change) => ({ ...change, hash })),
    );
    return new Map(
      changes
        .filter(({ renamedFrom }) => renamedFrom)
        .reverse()
        .map((move) => [move.path, move]),
    );
  });
  const namesOf = (path: string): string[] => {
    const names = [path];
    for (let from = moves.get(path)?.renamedFrom; from && !names.includes(from); from = moves.get(from)?.renamedFrom)
      names.push(from);
    return names;
  };
  const revisions = await git.revisions(paths.flatMap(namesOf));
  return new Map(
    paths.map((path) => {
      const names = namesOf(path);
      const own = names.flatMap((name) => revisions.get(name) ?? []);
      const moved = new Set(names.map((name) => moves.get(name)?.hash));
      return [path, names.length === 1 ? own : own.filter(({ commit }) => !moved.has(commit.hash))];
    }),
  );
}

async function lineHistories(
  project: ProjectSnapshot,
  git: Git,
  refs: readonly DocumentRef[],
): Promise<Map<DocumentRef, Map<number, LineHistory>>> {
  const revisions = await revisionsAcrossMoves(
    project,
    git,
    refs.map(({ path }) => path).filter((path) => !path.startsWith("..")),
  );
  const found = refs.map(async (ref) => {
    const histories = await git.remember(`lines ${ref.path}`, project.hashOf(ref) ?? "", async () => {
      const document = project.read(ref);
      const own = revisions.get(ref.path) ?? [];
      const entries = project.extract(ref, TASK_ENTRIES) ?? [];
      const histories = document ? attribute(document, entries, own) : new Map<number, LineHistory>();
      // git shows no lines for UTF-16, and a task that is a whole file owns every commit to it.
      const [only] = entries;
      const isWholeFile = only?.start === 1 && only.end === document?.lines.length;
      if (isWholeFile || own.every(({ hunks }) => hunks.length === 0)) {
        for (const history of histories.values())
          history.commits.splice(0, history.commits.length, ...own.map(({ commit }) => commit));
      }
      return histories;
    });
    return [ref, histories] as const;
  });
  return new Map(await Promise.all(found));
}

/** Commits whose message names the task. An id that other specs may share counts only beside the spec's name. */
async function commitsNaming(
  project: ProjectSnapshot,
  git: Git,
  task: Task,
  fileCommits: ReadonlySet<string>,
): Promise<Commit[]> {
  const { list, entry, ref } = task;
  const isOnlyUse =
    !list.spec ||
    active(project.inventory.scopes)
      .map(taskListOf)
      .every((each) => each === list || each.documents.length === 0);
  return git.remember(`naming ${task.id}`, `${isOnlyUse} ${ref.path} ${entry.id}`, async () => {
    const id = idPattern(task);
    const name = namePattern(list);
    const convention = list.layout.conventions.commitPattern(task);
    const full = new RegExp(
      `(?<![\\w-])${escapePattern(`${baseName(list.name)}#${task.localId}`)}(?![\\w~]|\\.\\d)`,
      "i",
    );
    return (await git.messages()).filter(({ hash, subject, body }) => {
      const text = `${subject}\n${body}`;
      return (
        full.test(text) ||
        convention?.test(subject) ||
        (id.test(text) && (isOnlyUse || fileCommits.has(hash) || name.test(text)))
      );
    });
  });
}

export async function existingBranches(project: ProjectSnapshot): Promise<string[]> {
  try {
    return (await project.git?.branches()) ?? [];
  } catch (error) {
    project.warn(withoutGit(error));
    return [];
  }
}

/** Times come from front matter, else git, else the file. `links` adds branches, and the commits that name a task. */
export async function historiesOf(
  project: ProjectSnapshot,
  tasks: readonly Task[],
  links: boolean,
): Promise<Map<Task, TaskHistory>> {
  const byFile = groupBy(tasks, ({ ref }) => ref);
  const lines = new Map<Task, LineHistory | undefined>();
  const naming = new Map<Task, Commit[]>();
  const branches = links ? await existingBranches(project) : [];
  try {
    const { git } = project;
    for (const [ref, histories] of git ? await lineHistories(project, git, [...byFile.keys()]) : []) {
      const revisions =
        links && git ? ((await git.revisions(ref.path.startsWith("..") ? [] : [ref.path])).get(ref.path) ?? []) : [];
      const fileCommits = new Set(revisions.map(({ commit }) => commit.hash));
      for (const task of byFile.get(ref) ?? []) {
        lines.set(task, histories.get(task.entry.start));
        if (links && git) naming.set(task, await commitsNaming(project, git, task, fileCommits));
        await project.yieldIfBusy();
      }
    }
  } catch (error) {
    project.warn(withoutGit(error));
  }

  const found = new Map<Task, TaskHistory>();
  for (const [ref, own] of byFile) {
    const stats = project.workspace.stat(ref.path);
    const modified = isoTime(stats?.mtimeMs ?? 0);
    const born = isoTime(Math.min(stats?.birthtimeMs || Number.POSITIVE_INFINITY, stats?.mtimeMs ?? 0));
    for (const task of own) {
      const { commits = [], committed = false } = lines.get(task) ?? {};
      const all = [
        ...new Map([...commits, ...(naming.get(task) ?? [])].map((commit) => [commit.hash, commit])).values(),
      ];
      found.set(task, {
        created: task.entry.created ?? commits.at(-1)?.time ?? (project.git ? modified : born),
        updated: task.entry.updated ?? (committed ? commits[0]?.time : undefined) ?? modified,
        commits: all.sort((a, b) => compareText(b.time, a.time)),
        branches: links ? branchesOf(project.inventory, task, branches) : [],
      });
    }
  }
  return found;
}
