import { getOrAdd, unique } from "../base/collections.js";
import { clip, count, listSome } from "../base/text.js";
import type { Spec } from "../layouts/model.js";
import type { ProjectView } from "../layouts/project-view.js";
import { detailsOf } from "../layouts/spec-requirements.js";
import type { Git } from "../workspace/git.js";
import type { CommitChanges } from "../workspace/git-output.js";
import { withoutGit } from "../workspace/git-process.js";
import { isMarkdown, isWithin, tryRealPath } from "../workspace/paths.js";
import { isCode, isLockFile, isTest } from "../workspace/source-files.js";
import { isOn, type Observation } from "./finding.js";
import { Governance, projectGovernance } from "./governance.js";
import { routingState } from "./routing.js";
import { SourceTree } from "./source-tree.js";

export const USUAL_SINCE = "5";
/** Many specs name these, and they change for reasons of their own. */
const MANIFEST =
  /(?:^|\/)(?:(?:package|composer|tsconfig)[^/]*\.json|(?:Cargo|pyproject)\.toml|pom\.xml|requirements\.txt|\.[^/]+)$|\.csproj$/;
const UNCOMMITTED = "uncommitted";

interface Staleness {
  readonly commits: CommitChanges[];
  readonly files: string[];
}

const pathsOf = ({ changes }: CommitChanges): string[] =>
  changes.flatMap(({ path, renamedFrom }) => (renamedFrom ? [path, renamedFrom] : path));

const mayDrift = (path: string): boolean => !isTest(path) && !isLockFile(path) && !isMarkdown(path);

/** git knows a linked file by where the link leads. */
export function pathInGit({ workspace }: ProjectView, path: string): string {
  return workspace.projectPath(tryRealPath(workspace.absolute(path)) ?? path);
}

/** The commits that the spec's latest versions have not seen: those that no commit to the spec descends from. */
function commitsAfter(view: ProjectView, spec: Spec, commits: readonly CommitChanges[]): CommitChanges[] {
  const seen = new Set<string>();
  const linked = spec.documents.map(({ path }) => pathInGit(view, path));
  const paths = new Set(linked);
  const isOwn = (path: string): boolean => paths.has(path) || (isWithin(spec.path, path) && isMarkdown(path));
  // Children come before their parents, so one pass marks every ancestor.
  return commits.filter((commit) => {
    const own = commit.changes.filter(({ path }) => isOwn(path));
    for (const { renamedFrom } of own) if (renamedFrom) paths.add(renamedFrom);
    if (!seen.has(commit.hash) && own.every(({ onlyMoved }) => onlyMoved)) return true;
    for (const parent of commit.parents) seen.add(parent);
    return false;
  });
}

/** A change is laid at the door of the specs that a rule names, or else of the one most about the file. */
function answerable(governance: Governance): (path: string) => Spec[] {
  const known = new Map<string, Spec[]>();
  return (path) =>
    getOrAdd(known, path, () => {
      const governors = mayDrift(path) ? governance.governorsOf(path) : [];
      const best = governors[0]?.score ?? 0;
      const near = governors.filter(
        ({ basis, score }) =>
          basis === "stated" ||
          ((isCode(path) || (basis === "cited" && !MANIFEST.test(path))) &&
            score >= best * (basis === "cited" ? 0.6 : 0.9)),
      );
      return near.map(({ spec }) => spec);
    });
}

function stalenessOf(
  view: ProjectView,
  spec: Spec,
  commits: readonly CommitChanges[],
  specsFor: (path: string) => Spec[],
): Staleness {
  // The files of a task in progress are meant to be changing.
  const inHand = new Set(
    view
      .tasks(spec)
      .filter(({ status }) => status === "in_progress")
      .flatMap((task) => detailsOf(view, task)?.files ?? []),
  );
  const governed = (commit: CommitChanges): string[] =>
    pathsOf(commit).filter((path) => !inHand.has(path) && specsFor(path).includes(spec));
  const later = commitsAfter(view, spec, commits).filter((commit) => governed(commit).length > 0);
  return { commits: later, files: unique(later.flatMap(governed)) };
}

/** The commits in a range, with the work tree's changes as one more commit on top. */
export async function commitsSince(git: Git, since: string): Promise<CommitChanges[]> {
  const [commits, head, dirty] = await Promise.all([git.changes(since), git.head(), git.uncommitted()]);
  const changes = dirty.map((path) => ({ path, deleted: false }));
  return [{ hash: UNCOMMITTED, parents: head ? [head] : [], time: "", subject: "", changes }, ...commits];
}

export async function staleSpecs(
  view: ProjectView,
  governance: Governance,
  commits: readonly CommitChanges[],
  specs: readonly Spec[],
): Promise<Observation[]> {
  const specsFor = answerable(governance);
  const found: Observation[] = [];
  for (const spec of specs.filter((each) => each.documents.length > 0)) {
    await view.breathe();
    const stale = stalenessOf(view, spec, commits, specsFor);
    if (stale.files.length === 0) continue;
    const names = stale.commits.map(({ hash, subject }) =>
      hash === UNCOMMITTED ? "uncommitted work" : `${hash.slice(0, 7)} ${clip(subject, 50)}`,
    );
    found.push({
      rule: "stale-spec",
      spec: spec.name,
      file: spec.path,
      message: `${listSome(stale.files, 5)} changed after the spec did (${listSome(names, 3, "; ")}).`,
      fix: "Read those changes and bring the spec up to date.",
      commits: stale.commits.slice(0, 50).map(({ hash }) => hash),
      files: stale.files.slice(0, 50),
    });
  }
  return found.sort((a, b) => (b.files?.length ?? 0) - (a.files?.length ?? 0));
}

async function committedStaleness(view: ProjectView, git: Git, spec: Spec): Promise<Staleness | undefined> {
  const commits = await git.changes(USUAL_SINCE);
  const changed = commitsAfter(view, spec, commits).flatMap(pathsOf).filter(mayDrift);
  if (changed.length === 0) return undefined;
  const files = await git.committedFiles();
  if (!files.some((path) => isWithin(spec.path, path))) return undefined;
  const tree = new SourceTree([...files, ...changed]);
  // The other specs can only take files away from this one, so they are read only if it claims any.
  const alone = stalenessOf(view, spec, commits, answerable(await Governance.among(view, tree, [spec])));
  if (alone.files.length === 0) return undefined;
  const whole = await view.widen();
  const same = whole.inventory.specsByName.get(spec.name);
  return same && stalenessOf(whole, same, commits, answerable(await projectGovernance(whole, tree)));
}

/** Warns where committed code has moved on from a spec. The answer is kept for as long as HEAD and the spec stay. */
export async function warnIfStale(view: ProjectView, spec: Spec): Promise<void> {
  const { git, inventory } = view;
  if (!git || spec.archived || spec.listed === false || !isOn(inventory.config, "stale-spec")) return;
  const version = [
    ...spec.documents.map((ref) => view.hashOf(ref)),
    JSON.stringify(inventory.config.covers),
    routingState(view),
  ].join();
  try {
    const stale = await git.remember(`stale ${spec.path}`, version, () => committedStaleness(view, git, spec));
    if (!stale?.files.length) return;
    const commits = `${count(stale.commits.length, "commit")}, latest ${stale.commits[0]?.hash.slice(0, 7)}`;
    view.warn(`${spec.name} may be stale: ${listSome(stale.files, 2)} changed after it (${commits}). See check_specs.`);
  } catch (error) {
    view.warn(withoutGit(error));
  }
}
