// What can be learnt from the .git folder without starting git, which costs more than a whole warm call.

import { dirname, join, resolve } from "node:path";
import { entriesOf } from "../workspace/listing.js";
import { tryRealPath } from "../workspace/paths.js";
import { tryStat } from "../workspace/stamp.js";
import { readRegularFile } from "../workspace/workspace.js";

export interface GitFolders {
  /** The top of the work tree. */
  readonly top: string;
  readonly own: string;
  /** Shared between a repository's worktrees. */
  readonly common: string;
}

function textOf(path: string): string | undefined {
  try {
    return tryStat(path)?.isFile() ? readRegularFile(path, path).bytes.toString().trim() : undefined;
  } catch {
    return undefined;
  }
}

function stateOf(path: string): string {
  const stats = tryStat(path);
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "";
}

export function isWorkTreeTop(folder: string): boolean {
  return tryStat(join(folder, ".git")) !== undefined;
}

export function findGitFolders(start: string): GitFolders | undefined {
  const marker = join(start, ".git");
  const stats = tryStat(marker);
  if (!stats) return dirname(start) === start ? undefined : findGitFolders(dirname(start));
  if (stats.isDirectory()) return { top: start, own: marker, common: marker };
  const own = resolve(start, textOf(marker)?.replace(/^gitdir:\s*/, "") ?? ".git");
  return { top: start, own, common: resolve(own, textOf(join(own, "commondir")) ?? ".") };
}

/** A text that changes whenever HEAD, or the history that it reaches, does. */
export function headState({ own, common }: GitFolders): string {
  const head = textOf(join(own, "HEAD")) ?? "";
  const ref = /^ref: (refs\/.+)/.exec(head)?.[1];
  const tables = (): string[] => [own, common].map((folder) => stateOf(join(folder, "reftable", "tables.list")));
  const tip = ref && (textOf(join(common, ref)) ?? [stateOf(join(common, "packed-refs")), ...tables()].join());
  return `${own} ${head} ${tip} ${stateOf(join(common, "shallow"))}`;
}

/** A text that changes whenever a branch is made, renamed or deleted. */
export function branchesState({ common }: GitFolders): string {
  const names = (folder: string): string[] =>
    tryStat(folder)?.isDirectory()
      ? entriesOf(folder).flatMap((entry) =>
          entry.isDirectory() ? [entry.name, ...names(join(folder, entry.name))] : entry.name,
        )
      : [];
  const stores = [join(common, "packed-refs"), join(common, "reftable", "tables.list")].map(stateOf);
  return [...stores, ...names(join(common, "refs", "heads")), ...names(join(common, "refs", "remotes"))].join();
}

/** Whether `folder` lies in a worktree of the repository at `root`. Each side must name the other. */
export function isWorktreeOf(root: string, folder: string): boolean {
  const ours = findGitFolders(root);
  const theirs = findGitFolders(folder);
  if (!ours || !theirs || ours.top === theirs.top) return false;
  const common = tryRealPath(ours.common);
  if (common === undefined || tryRealPath(theirs.common) !== common) return false;
  if (theirs.own === theirs.common) return true;
  const backLink = textOf(join(theirs.own, "gitdir"));
  const registered = tryRealPath(dirname(theirs.own)) === join(common, "worktrees");
  return registered && backLink !== undefined && tryRealPath(dirname(resolve(theirs.own, backLink))) === theirs.top;
}
