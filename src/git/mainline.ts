import { LIMITS } from "../base/limits.js";
import { COMMIT_FORMAT, type Commit, type CommitChanges, parseChanges, parseMessages } from "./output.js";
import type { Git } from "./repository.js";

const MAX_FOLDERS = 100;

export interface Mainline {
  /** Along first parents, newest first. */
  readonly commits: readonly Commit[];
  /** For each file in the folders, the place in `commits` of the first that added it. */
  readonly births: ReadonlyMap<string, number>;
}

async function log(git: Git, args: readonly string[]): Promise<string> {
  const all = ["log", "--no-color", "--no-ext-diff", "--no-textconv", "--relative", ...args];
  return (await git.head()) ? git.run(all, { timeoutMs: LIMITS.gitWalkMilliseconds }) : "";
}

/** The latest commits, and when the files in some folders came to be. A file that is older has their number as its place. */
export function mainlineOf(git: Git, folders: readonly string[]): Promise<Mainline> {
  return git.remember("mainline", folders.join(), async () => {
    const paths = folders.length > MAX_FOLDERS ? ["*.md"] : folders.map((folder) => `:(literal)${folder || "."}`);
    const adding = ["-m", "--name-status", "-z", "--no-renames", "--diff-filter=A", "--", ...paths];
    const [all, additions] = await Promise.all([
      log(git, [COMMIT_FORMAT, "--first-parent", "-n", String(LIMITS.removalCommits), "--"]),
      paths.length > 0 ? log(git, [COMMIT_FORMAT, "--first-parent", ...adding]) : "",
    ]);
    const commits = parseMessages(all);
    const places = new Map(commits.map(({ hash }, place) => [hash, place]));
    const births = new Map<string, number>();
    for (const { hash, changes } of parseChanges(additions))
      for (const { path } of changes) births.set(path, places.get(hash) ?? commits.length);
    return { commits, births };
  });
}

/** Where a range of `since` begins: undefined where the history does not reach so far, or shares nothing with the ref. */
export async function forkPoint(git: Git, since: string): Promise<string | undefined> {
  const base = await git.baseOf(since);
  return base && ((await git.run(["merge-base", base, "HEAD"], { mayFindNothing: true })).trim() || undefined);
}

/** Whether HEAD descends from a commit. One that is no longer there is no ancestor. */
export async function isAncestor(git: Git, hash: string): Promise<boolean> {
  return (await forkPoint(git, hash).catch(() => undefined)) === hash;
}

/** The files that were deleted or renamed after a commit, or in the whole history, newest first. */
export async function departuresSince(git: Git, hash: string | undefined): Promise<CommitChanges[]> {
  const range = hash === undefined ? "HEAD" : `${hash}..HEAD`;
  const walk = (renames: string): Promise<string> =>
    log(git, [COMMIT_FORMAT, "--topo-order", "--name-status", "-z", "--diff-filter=DR", renames, range, "--"]);
  // A partial clone lacks the old contents, and so shows only the renames that changed nothing.
  return parseChanges(await walk("-M").catch(() => walk("-M100%")));
}

/** The values of a trailer, by commit. A squashed commit has its trailers anywhere in its message. */
export async function trailersOf(git: Git, key: string, since: string): Promise<Map<string, string[]>> {
  const base = await git.baseOf(since);
  return git.remember(`trailers ${key}`, base ?? "", async () => {
    const range = base === undefined ? "HEAD" : `${base}..HEAD`;
    const output = await log(git, ["-z", "--format=%H%n%B", "-i", "-F", `--grep=${key}`, range, "--"]);
    const trailer = new RegExp(`^[ \\t*-]*${key} ?:(.+)`, "gim");
    return new Map(
      output
        .split("\0")
        .map((record) => [
          record.slice(0, record.indexOf("\n")),
          [...record.matchAll(trailer)].map(([, value = ""]) => value.trim()),
        ]),
    );
  });
}
