// What can be learnt from the .git folder without starting git, which costs more than a whole warm call.

import { dirname, join, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { entriesOf } from "../workspace/listing.js";
import { tryRealPath } from "../workspace/paths.js";
import { type Stamp, stillHolds, tryStat } from "../workspace/stamp.js";
import { readRegularFile } from "../workspace/workspace.js";

/** git follows no more. */
const MAX_SYMBOLIC_REFS = 5;

export interface GitFolders {
  /** The top of the work tree. */
  readonly top: string;
  readonly own: string;
  /** Shared between a repository's worktrees. */
  readonly common: string;
}

/** Every call asks for the same two or three files. */
const texts = new LRUCache<string, { stamp: Stamp; text: string }>({ max: 64 });

function textOf(path: string): string | undefined {
  const stats = tryStat(path);
  if (!stats?.isFile()) return undefined;
  const known = texts.get(path);
  if (known && stillHolds(known.stamp, stats)) return known.text;
  try {
    const { bytes, stamp } = readRegularFile(path, path);
    const text = bytes.toString().trim();
    texts.set(path, { stamp, text });
    return text;
  } catch {
    return undefined;
  }
}

function stateOf(path: string): string {
  const stats = tryStat(path);
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "";
}

const tablesIn = (folder: string): string => join(folder, "reftable", "tables.list");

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

/** A text that changes whenever HEAD does. */
export function headState({ own, common }: GitFolders): string {
  const chain = [textOf(join(own, "HEAD"))];
  while (chain.length <= MAX_SYMBOLIC_REFS) {
    const ref = /^ref:\s*(.+)/.exec(chain.at(-1) ?? "")?.[1];
    if (ref === undefined) break;
    chain.push(textOf(join(own, ref)) ?? textOf(join(common, ref)));
  }
  // A ref without a file of its own is packed, or in a table.
  const stores = chain.at(-1) === undefined ? [join(common, "packed-refs"), tablesIn(own), tablesIn(common)] : [];
  return [...chain, ...stores.map(stateOf)].join(" ");
}

/** A text that changes whenever a commit may have got another history: in a shallow clone that is deepened. */
export function historyState({ own, common }: GitFolders): string {
  return `${own} ${stateOf(join(common, "shallow"))}`;
}

/** A text that changes whenever a branch is made, moved, renamed or deleted. */
export function branchesState({ common }: GitFolders): string {
  // git moves a branch by renaming a file into place, which its folder shows.
  const names = (folder: string): string[] =>
    tryStat(folder)?.isDirectory()
      ? [
          stateOf(folder),
          ...entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? names(join(folder, entry.name)) : entry.name)),
        ]
      : [];
  const stores = [join(common, "packed-refs"), tablesIn(common)].map(stateOf);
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
