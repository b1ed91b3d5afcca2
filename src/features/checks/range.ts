import { asFailure, causeOf, SpecbriefError } from "../../base/errors.js";
import { clip } from "../../base/text.js";
import { type Removals, removalsIn } from "../../code/removals.js";
import { sourceOf } from "../../code/source.js";
import { diffFrom } from "../../git/diffs.js";
import { forkPoint } from "../../git/mainline.js";
import type { Commit, CommitChanges, FileChange, Hunk } from "../../git/output.js";
import type { Git } from "../../git/repository.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { isMarkdown } from "../../workspace/paths.js";
import { pathInGit } from "./standing.js";

export const USUAL_SINCE = "5";
const UNCOMMITTED = "uncommitted";
/** Stands for a commit, where a change has none yet. */
export const WORK_TREE = { hash: UNCOMMITTED, subject: "" };
export const HOW_TO_FETCH = "`git fetch --unshallow` gets them, as does `fetch-depth: 0` for actions/checkout.";

export const nameOfCommit = ({ hash, subject }: Pick<Commit, "hash" | "subject">): string =>
  hash === UNCOMMITTED ? "uncommitted work" : `${hash.slice(0, 7)} ${clip(subject, 50)}`;

/** The commits in a range, with the work tree's changes as one more commit on top. */
export async function commitsSince(git: Git, since: string): Promise<CommitChanges[]> {
  const [commits, head, dirty] = await Promise.all([git.changes(since), git.head(), git.uncommitted()]);
  const changes = dirty.map((path) => ({ path, deleted: false }));
  return [{ hash: UNCOMMITTED, parents: head ? [head] : [], time: "", subject: "", changes }, ...commits];
}

/** All that lies between a commit and the work tree, as one change. */
export interface NetChange {
  readonly changes: readonly FileChange[];
  readonly removals: Removals;
  readonly markdown: ReadonlyMap<string, readonly Hunk[]>;
}

async function netChange(git: Git, commit: string | undefined): Promise<NetChange> {
  const diffs = commit === undefined ? [] : [...(await diffFrom(git, commit))];
  return {
    changes: diffs.map(({ path, deleted, renamedFrom }) => ({ path, deleted, ...(renamedFrom && { renamedFrom }) })),
    removals: await removalsIn(diffs),
    markdown: new Map(diffs.filter(({ path }) => isMarkdown(path)).map(({ path, hunks }) => [path, hunks])),
  };
}

/** git is asked again only once a source file has changed. */
export async function uncommittedChange(project: ProjectSnapshot, git: Git): Promise<Omit<NetChange, "markdown">> {
  return git.remember("uncommitted change", await sourceOf(project).version(), async () =>
    netChange(git, await git.head()),
  );
}

/** The range that a gate judges: from where it left its base up to the work tree. */
export class Gate {
  readonly hashes: ReadonlySet<string>;

  private constructor(
    private readonly project: ProjectSnapshot,
    readonly base: string,
    readonly commits: readonly CommitChanges[],
    readonly net: NetChange,
  ) {
    this.hashes = new Set(commits.map(({ hash }) => hash));
  }

  /** Undefined where the range is the whole history. */
  static async of(
    project: ProjectSnapshot,
    git: Git,
    since: string,
    skip: Comparison["skip"],
  ): Promise<Gate | undefined> {
    const base = await forkPoint(git, since);
    if (base === undefined) return undefined;
    // A partial clone has the commits, and may lack their lines.
    const withoutLines = (error: unknown): Promise<NetChange> => {
      skip(`the lines that the range changed could not be read: ${causeOf(error)}`);
      return netChange(git, undefined);
    };
    const [commits, net] = await Promise.all([commitsSince(git, since), netChange(git, base).catch(withoutLines)]);
    return new Gate(project, base, commits, net);
  }

  /** Whether the range brought a text into a document, which now has it on these lines. */
  wrote(document: string, text: string, lines: readonly number[]): boolean {
    const path = pathInGit(this.project, document);
    const hunks = this.net.markdown.get(path);
    // What is uncommitted and in no diff is a new file.
    if (!hunks) return this.commits[0]?.changes.some((change) => change.path === path) ?? false;
    const isAdded = (at: number): boolean => hunks.some(({ line, added }) => at >= line && at < line + added.length);
    return lines.every(isAdded) && !hunks.some(({ removed }) => removed.some((line) => line.includes(text)));
  }
}

/** Whether a shallow clone lacks part of a range. Throws, saying how to fetch, where it lacks the ref. */
export async function isCutShort(git: Git, since: string): Promise<boolean> {
  if (!(await git.isShallow())) return false;
  try {
    const base = await forkPoint(git, since);
    return base === undefined || (await git.changes(since)).some(({ parents }) => parents.length === 0);
  } catch (error) {
    const { code, message } = asFailure(error);
    throw new SpecbriefError(code, `${message} This clone is shallow, and lacks older commits. ${HOW_TO_FETCH}`);
  }
}

export interface Comparison {
  readonly gate?: Gate | undefined;
  /** Told what could not be compared, and why. */
  skip(why: string): void;
}
