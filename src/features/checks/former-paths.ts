import { getOrAdd, unique } from "../../base/collections.js";
import { within } from "../../base/waiting.js";
import { SourceTree } from "../../code/source-tree.js";
import { departuresIn } from "../../git/mainline.js";
import type { Commit, FileChange } from "../../git/output.js";
import type { Git } from "../../git/repository.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { baseName, folderOf, foldersAbove } from "../../workspace/paths.js";
import { uncommittedChange, WORK_TREE } from "./range.js";

const WAIT_MS = 1_000;

export interface FormerPath {
  readonly path: string;
  /** The commit that deleted or renamed it. */
  readonly commit: Pick<Commit, "hash" | "subject" | "time">;
  /** Its latest name. */
  readonly renamedTo: string | undefined;
}

/** The files and folders that history once held. */
export class FormerPaths {
  private readonly files = new Map<string, FormerPath>();
  private readonly byFolder = new Map<string, FormerPath[]>();
  private readonly tree: SourceTree;

  /** `commits` run from newest to oldest. */
  constructor(commits: readonly (FormerPath["commit"] & { changes: readonly FileChange[] })[]) {
    for (const commit of commits)
      for (const { path: current, deleted, renamedFrom } of commit.changes) {
        const path = renamedFrom ?? current;
        if (!(deleted || renamedFrom) || this.files.has(path)) continue;
        const former = { path, commit, renamedTo: renamedFrom && (this.files.get(current)?.renamedTo ?? current) };
        this.files.set(path, former);
        for (const folder of foldersAbove(path)) getOrAdd(this.byFolder, folder, () => []).push(former);
      }
    this.tree = new SourceTree([...this.files.keys()]);
  }

  held(path: string): boolean {
    return this.files.has(path);
  }

  find(cited: string): FormerPath | undefined {
    const [path] = this.tree.resolve(cited);
    if (path === undefined) return undefined;
    const inside = this.byFolder.get(path) ?? [];
    const [last] = inside;
    if (!last) return this.files.get(path);
    // A folder went where most of its last files went.
    const went = inside.filter(({ commit }) => commit === last.commit);
    const homes = went.flatMap(({ path: file, renamedTo }) => {
      const inner = file.slice(path.length);
      return renamedTo?.endsWith(inner) ? `${renamedTo.slice(0, -inner.length)}/` : [];
    });
    const isMost = homes.filter((home) => home === homes[0]).length * 2 >= went.length;
    return { path: `${path}/`, commit: last.commit, renamedTo: isMost ? homes[0] : undefined };
  }
}

const byChange = new WeakMap<object, FormerPaths>();

export async function formerPaths(project: ProjectSnapshot, git: Git): Promise<FormerPaths> {
  const [uncommitted, commits] = await Promise.all([uncommittedChange(project, git), departuresIn(git)]);
  return getOrAdd(byChange, uncommitted, () => new FormerPaths([{ ...WORK_TREE, ...uncommitted }, ...commits]));
}

/**
 * The same for a reply that must be quick, and asks only about these absent paths. It looks at the work tree only if
 * HEAD has one of them. Undefined while git is still reading, or where it cannot.
 */
export async function formerPathsAtHand(
  project: ProjectSnapshot,
  git: Git,
  absent: readonly string[],
): Promise<FormerPaths | undefined> {
  const reading = git.remember("paths at HEAD", "", async () => {
    try {
      const [commits, files] = await Promise.all([departuresIn(git), git.committedFiles()]);
      return {
        former: new FormerPaths(commits),
        files: new Set([...files, ...files.map(baseName), ...unique(files.map(folderOf))]),
      };
    } catch {
      return undefined;
    }
  });
  // Only the first call at a HEAD waits.
  const patience = git.remember("wait for paths", "", () => within(reading, WAIT_MS, () => undefined));
  const known = await Promise.race([reading, patience]);
  return known && absent.some((path) => known.files.has(path))
    ? formerPaths(project, git).catch(() => undefined)
    : known?.former;
}
