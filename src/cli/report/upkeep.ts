// How each spec that describes the code as it is has kept up with it.

import { getOrAdd, groupBy, unique } from "../../base/collections.js";
import { projectGovernance } from "../../code/governance.js";
import { sourceOf } from "../../code/source.js";
import { commitsSince } from "../../features/checks/range.js";
import { ignoredFiles, standingOf } from "../../features/checks/standing.js";
import { Sightings } from "../../features/checks/unseen.js";
import { withoutGit } from "../../git/process.js";
import { active } from "../../layouts/inventory.js";
import type { Spec } from "../../model/spec.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { folderOf } from "../../workspace/paths.js";

export interface Upkeep {
  readonly spec: string;
  /** Those with most of its files first. */
  readonly folders: string[];
  readonly files: number;
  /** Whether a rule gives it all of those files. Otherwise they follow from what it cites. */
  readonly isStated: boolean;
  /** When it was last edited or reviewed. Absent where git cannot tell. */
  readonly revisedAt?: string | undefined;
  /** The later commits that changed its files. */
  readonly commitsSince?: number | undefined;
}

interface Share {
  readonly path: string;
  readonly isStated: boolean;
}

/** A file goes to the specs that a rule names, or else to the one most about it. */
async function sharesOfCode(project: ProjectSnapshot): Promise<Map<Spec, Share[]>> {
  const tree = await sourceOf(project).tree();
  const governance = await projectGovernance(project, tree);
  const isIgnored = ignoredFiles(project);
  const shares = new Map<Spec, Share[]>();
  for (const path of tree.code.filter((each) => !isIgnored(each))) {
    await project.yieldIfBusy();
    const living = governance.governorsOf(path).filter(({ spec }) => standingOf(project, spec) === "living");
    for (const { spec, basis } of living.filter(({ basis }, rank) => basis === "stated" || rank === 0))
      getOrAdd(shares, spec, () => []).push({ path, isStated: basis === "stated" });
  }
  return shares;
}

type Age = Pick<Upkeep, "revisedAt" | "commitsSince">;

async function agesIn(project: ProjectSnapshot, now: string): Promise<(spec: Spec, files: string[]) => Age> {
  const { git } = project;
  if (!git) return () => ({});
  try {
    const [commits, isShallow] = await Promise.all([commitsSince(git, "all"), git.isShallow()]);
    const sightings = await Sightings.of(project, git, "all", commits);
    return (spec, files) => {
      const revision = commits.find((_, place) => sightings.hasSeen(spec, place));
      // The oldest commit of a shallow clone seems to have written everything.
      if (!revision || (isShallow && revision.parents.length === 0)) return {};
      const later = unique(files.flatMap((path) => sightings.changed.get(path) ?? [])).filter(
        (place) => commits[place]?.time && !sightings.hasSeen(spec, place),
      );
      return { revisedAt: revision.time || now, commitsSince: files.length > 0 ? later.length : undefined };
    };
  } catch (error) {
    project.warn(withoutGit(error));
    return () => ({});
  }
}

export async function gatherUpkeep(project: ProjectSnapshot, now: string): Promise<Upkeep[]> {
  const living = active(project.inventory.specs).filter((spec) => standingOf(project, spec) === "living");
  if (living.length === 0) return [];
  const shares = await sharesOfCode(project);
  const ageOf = await agesIn(project, now);
  return living.map((spec) => {
    const own = shares.get(spec) ?? [];
    const files = own.map(({ path }) => path);
    return {
      spec: spec.name,
      folders: [...groupBy(files, folderOf)]
        .sort((a, b) => b[1].length - a[1].length)
        .map(([folder]) => `${folder || "."}/`),
      files: files.length,
      isStated: own.length > 0 && own.every(({ isStated }) => isStated),
      ...ageOf(spec, files),
    };
  });
}
