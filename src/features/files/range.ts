// What changed since a ref, committed or not.

import { present, unique } from "../../base/collections.js";
import { SpecbriefError } from "../../base/errors.js";
import { isDependency, isGenerated, isLockFile } from "../../code/source-files.js";
import { isAmongSpecs } from "../../code/task-paths.js";
import { diffFrom } from "../../git/diffs.js";
import { forkPoint } from "../../git/mainline.js";
import type { Task } from "../../model/task.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { historiesOf } from "../../tasks/history.js";
import { isMarkdown } from "../../workspace/paths.js";
import { HOW_TO_FETCH, isCutShort } from "../checks/range.js";

const MAX_TASK_FILES = 5;

export interface Range {
  /** Without the specs, prose and what nobody writes by hand. */
  readonly files: readonly string[];
  readonly documents: readonly string[];
  /** The path that each renamed file had before. */
  readonly formerPaths: ReadonlyMap<string, string>;
  /** The lines that each file gained or lost. An untracked file has no entry. */
  readonly lines: ReadonlyMap<string, string>;
  /** Those that its commits marked as begun or done. */
  readonly tasks: readonly Task[];
}

async function markedIn(
  project: ProjectSnapshot,
  documents: readonly string[],
  hashes: ReadonlySet<string>,
): Promise<Task[]> {
  const { documentsByPath, owners } = project.inventory;
  const refs = present(documents.map((path) => documentsByPath.get(path))).filter(
    ({ taskFormat, archived }) => taskFormat && !archived,
  );
  const begun = refs.slice(0, MAX_TASK_FILES).flatMap((ref) => {
    const owner = owners.get(ref);
    return owner ? project.tasks(owner).filter((task) => task.ref === ref && task.status !== "pending") : [];
  });
  if (begun.length === 0) return [];
  const histories = await historiesOf(project, begun, false);
  return begun.filter((task) => hashes.has(histories.get(task)?.commits[0]?.hash ?? ""));
}

export async function rangeSince(project: ProjectSnapshot, since: string): Promise<Range> {
  const { git, inventory } = project;
  if (!git) throw new SpecbriefError("INVALID_ARGUMENT", "since needs a git repository. Give files instead.");
  const isShort = since !== "all" && (await isCutShort(git, since));
  const [base, commits, uncommitted] = await Promise.all([
    forkPoint(git, since),
    git.changes(since),
    git.uncommitted(),
  ]);
  if (isShort && base === undefined)
    throw new SpecbriefError(
      "INVALID_ARGUMENT",
      `since: this clone is shallow, and lacks the commits that show what changed. ${HOW_TO_FETCH}`,
    );
  const diffs = base === undefined ? undefined : [...(await diffFrom(git, base))];
  const changes = diffs ?? commits.flatMap((commit) => commit.changes);
  const changed = unique([...changes.map(({ path }) => path), ...uncommitted]);
  const documents = changed.filter((path) => inventory.documentsByPath.has(path));
  const isLeftOut = (path: string): boolean =>
    [isMarkdown, isLockFile, isDependency, isGenerated].some((is) => is(path)) || isAmongSpecs(project, path);
  const renames = changes.flatMap(({ path, renamedFrom }) => (renamedFrom ? [[path, renamedFrom] as const] : []));
  const formerPaths = new Map(renames.filter(([path]) => !isLeftOut(path)));
  // A file stands under its new name, unless that is left out or another file has taken the old one.
  const vacated = new Set([...formerPaths.values()].filter((path) => !project.workspace.stat(path)));
  return {
    files: unique([...changed, ...renames.map(([, from]) => from)]).filter(
      (path) => !isLeftOut(path) && !vacated.has(path),
    ),
    formerPaths,
    documents,
    lines: new Map(
      diffs?.map(({ path, hunks }) => [path, hunks.flatMap(({ added, removed }) => [...added, ...removed]).join("\n")]),
    ),
    tasks: await markedIn(project, documents, new Set(commits.map(({ hash }) => hash))),
  };
}
