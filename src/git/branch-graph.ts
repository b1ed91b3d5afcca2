/** A commit with the branches, local or remote, that point at it. */
export interface GraphCommit {
  readonly hash: string;
  readonly parents: readonly string[];
  readonly tips: readonly string[];
  readonly subject: string;
}

export const GRAPH_FORMAT = "--format=%H %P%x00%D%x00%s";

const TRUNK = /^(?:main|master|trunk|develop)$/;
/** The subjects that git, GitLab, GitHub and Bitbucket give a merge. */
const MERGED_BRANCH =
  /^Merge(?: (?:remote-tracking )?branch '([^']+)'| pull request #\d+ from [^/\s]+\/(\S+)|d in (\S+))/;

/** Without the remote's name. Undefined for a ref that is no branch. */
export function branchName(ref: string): string | undefined {
  const name = /refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(ref)?.[1];
  return name === "HEAD" ? undefined : name;
}

export function parseGraph(output: string): GraphCommit[] {
  return output
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [hashes = "", refs = "", subject = ""] = line.split("\0");
      const [hash = "", ...parents] = hashes.trim().split(" ");
      return { hash, parents, tips: refs.split(", ").flatMap((ref) => branchName(ref) ?? []), subject };
    });
}

/**
 * The branches that each commit was made on, by its hash, and none for the trunk's own. git does not record this. A
 * commit is taken to belong to the nearest branch tip or merge above it, so a branch that is stacked on another gets
 * only its own commits. `commits` has children before parents.
 */
export function homeBranches(commits: readonly GraphCommit[]): Map<string, readonly string[]> {
  const byHash = new Map(commits.map((commit) => [commit.hash, commit]));
  const homes = new Map<string, readonly string[]>();
  const claim = (from: string, names: readonly string[]): void => {
    for (let each = byHash.get(from); each && !homes.has(each.hash); each = byHash.get(each.parents[0] ?? ""))
      homes.set(each.hash, names);
  };
  const mergedAs = new Map<string, string>();
  for (const { hash, parents, tips, subject } of commits) {
    if (tips.some((name) => TRUNK.test(name))) claim(hash, []);
    const name = MERGED_BRANCH.exec(subject)?.slice(1).find(Boolean);
    if (name && parents[1]) mergedAs.set(parents[1], name);
  }
  for (const { hash, tips } of commits.toReversed()) {
    const merged = mergedAs.get(hash);
    if (merged || tips.length > 0) claim(hash, merged ? [merged] : tips);
  }
  return homes;
}
