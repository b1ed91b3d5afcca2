import { getOrAdd, unique } from "../../base/collections.js";
import { clip, count, listSome, shortHash } from "../../base/text.js";
import { Governance, projectGovernance } from "../../code/governance.js";
import { routingState } from "../../code/routing.js";
import { isCode, isLockFile, isTest } from "../../code/source-files.js";
import { SourceTree } from "../../code/source-tree.js";
import type { CommitChanges } from "../../git/output.js";
import { withoutGit } from "../../git/process.js";
import type { Git } from "../../git/repository.js";
import { active } from "../../layouts/inventory.js";
import { type Scope, type Spec, specOf } from "../../model/spec.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { detailsOf } from "../../tasks/citations.js";
import { isMarkdown, isWithin, tryRealPath } from "../../workspace/paths.js";
import { isOn, type Observation } from "./finding.js";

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
export function pathInGit({ workspace }: ProjectSnapshot, path: string): string {
  return workspace.projectPath(tryRealPath(workspace.absolute(path)) ?? path);
}

/** The commits that the spec's latest versions have not seen: those that no commit to the spec descends from. */
function commitsAfter(project: ProjectSnapshot, spec: Spec, commits: readonly CommitChanges[]): CommitChanges[] {
  const seen = new Set<string>();
  const linked = spec.documents.map(({ path }) => pathInGit(project, path));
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
  project: ProjectSnapshot,
  spec: Spec,
  commits: readonly CommitChanges[],
  specsFor: (path: string) => Spec[],
): Staleness {
  // The files of a task in progress are meant to be changing.
  const inHand = new Set(
    project
      .tasks(spec)
      .filter(({ status }) => status === "in_progress")
      .flatMap((task) => detailsOf(project, task)?.files ?? []),
  );
  const governed = (commit: CommitChanges): string[] =>
    pathsOf(commit).filter((path) => !inHand.has(path) && specsFor(path).includes(spec));
  const later = commitsAfter(project, spec, commits).filter((commit) => governed(commit).length > 0);
  return { commits: later, files: unique(later.flatMap(governed)) };
}

/** The commits in a range, with the work tree's changes as one more commit on top. */
export async function commitsSince(git: Git, since: string): Promise<CommitChanges[]> {
  const [commits, head, dirty] = await Promise.all([git.changes(since), git.head(), git.uncommitted()]);
  const changes = dirty.map((path) => ({ path, deleted: false }));
  return [{ hash: UNCOMMITTED, parents: head ? [head] : [], time: "", subject: "", changes }, ...commits];
}

export async function staleSpecs(
  project: ProjectSnapshot,
  governance: Governance,
  commits: readonly CommitChanges[],
  specs: readonly Spec[],
): Promise<Observation[]> {
  const specsFor = answerable(governance);
  const found: Observation[] = [];
  for (const spec of specs.filter((each) => each.documents.length > 0)) {
    await project.yieldIfBusy();
    const stale = stalenessOf(project, spec, commits, specsFor);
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

/** The code that changed after a spec and that it lays claim to. Other specs can only take some of that away. */
async function claimedChanges(project: ProjectSnapshot, git: Git, spec: Spec): Promise<SourceTree | undefined> {
  const commits = await git.changes(USUAL_SINCE);
  const changed = commitsAfter(project, spec, commits).flatMap(pathsOf).filter(mayDrift);
  if (changed.length === 0) return undefined;
  const files = await git.committedFiles();
  if (!files.some((path) => isWithin(spec.path, path))) return undefined;
  const tree = new SourceTree([...files, ...changed]);
  const alone = stalenessOf(project, spec, commits, answerable(await Governance.among(project, tree, [spec])));
  return alone.files.length > 0 ? tree : undefined;
}

/** A text that differs whenever what these specs govern may. */
function versionOf(project: ProjectSnapshot, specs: readonly Spec[]): string {
  const documents = specs
    .flatMap((spec) => spec.documents)
    .map((ref) => `${ref.path} ${ref.role} ${project.hashOf(ref)}`);
  return shortHash(documents.join(), JSON.stringify(project.inventory.config.covers), routingState(project));
}

/** Each step is kept for as long as HEAD and all that it read stay the same. */
async function committedStaleness(project: ProjectSnapshot, git: Git, spec: Spec): Promise<Staleness | undefined> {
  const tree = await git.remember(`claimed ${spec.path}`, versionOf(project, [spec]), () =>
    claimedChanges(project, git, spec),
  );
  if (!tree) return undefined;
  const whole = await project.widen();
  const { specs } = whole.inventory;
  const same = specs.find(({ name }) => name === spec.name);
  return git.remember(`stale ${spec.path}`, versionOf(whole, active(specs)), async () => {
    return (
      same && stalenessOf(whole, same, await git.changes(USUAL_SINCE), answerable(await projectGovernance(whole, tree)))
    );
  });
}

/** Warns where committed code has moved on from a spec. */
export async function warnIfStale(project: ProjectSnapshot, scope: Scope): Promise<void> {
  const spec = specOf(scope);
  const { git, inventory } = project;
  if (!git || !spec || spec.archived || !isOn(inventory.config, "stale-spec")) return;
  try {
    const stale = await committedStaleness(project, git, spec);
    if (!stale?.files.length) return;
    const commits = `${count(stale.commits.length, "commit")}, latest ${stale.commits[0]?.hash.slice(0, 7)}`;
    project.warn(
      `${spec.name} may be stale: ${listSome(stale.files, 2)} changed after it (${commits}). See check_specs.`,
    );
  } catch (error) {
    project.warn(withoutGit(error));
  }
}
