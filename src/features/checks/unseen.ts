import { getOrAdd } from "../../base/collections.js";
import { clip } from "../../base/text.js";
import { trailersOf } from "../../git/mainline.js";
import type { CommitChanges, FileChange } from "../../git/output.js";
import type { Git } from "../../git/repository.js";
import type { Spec } from "../../model/spec.js";
import { matchSpecs } from "../../project/names.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { foldersAbove, isMarkdown } from "../../workspace/paths.js";
import { pathInGit } from "./standing.js";

const REVIEWED = "Spec-Reviewed";

interface Edit extends FileChange {
  readonly place: number;
}

/** Which commits of a range each spec has seen. A commit is known by its place in the range, children first. */
export class Sightings {
  /** The commits that changed each file that is not markdown. */
  readonly changed = new Map<string, number[]>();
  /** The trailers that name no one spec. */
  readonly complaints: string[] = [];
  private readonly edits = new Map<string, Edit[]>();
  private readonly reviews = new Map<string, number[]>();
  private readonly parents: number[][];
  private readonly seen = new Map<Spec, Uint8Array>();

  private constructor(
    private readonly project: ProjectSnapshot,
    readonly commits: readonly CommitChanges[],
    /** The range is one change, so a spec that was touched anywhere in it has seen all of it. */
    private readonly isOneChange: boolean,
    trailers: ReadonlyMap<string, readonly string[]>,
  ) {
    const places = new Map(commits.map(({ hash }, place) => [hash, place]));
    this.parents = commits.map(({ parents }) => parents.flatMap((parent) => places.get(parent) ?? []));
    for (const [place, { hash, changes }] of commits.entries()) {
      for (const change of changes) this.note(change, place);
      for (const name of (trailers.get(hash) ?? []).flatMap((value) => value.split(","))) {
        const [spec, another] = matchSpecs(project.inventory, name.trim());
        if (spec && !another) getOrAdd(this.reviews, spec.path, () => []).push(place);
        else
          this.complaints.push(
            `${hash.slice(0, 7)}: ${REVIEWED} names "${clip(name.trim(), 60)}", which is ${spec ? "several specs" : "no spec"}.`,
          );
      }
    }
  }

  static async of(
    project: ProjectSnapshot,
    git: Git,
    since: string,
    commits: readonly CommitChanges[],
    isOneChange = false,
  ): Promise<Sightings> {
    return new Sightings(project, commits, isOneChange, await trailersOf(git, REVIEWED, since));
  }

  /** Whether the spec was edited or reviewed in that commit, or in one that descends from it. */
  hasSeen(spec: Spec, place: number): boolean {
    return getOrAdd(this.seen, spec, () => this.seenBy(spec))[place] === 1;
  }

  private note(change: FileChange, place: number): void {
    const { path, renamedFrom } = change;
    if (isMarkdown(path))
      for (const key of [path, ...foldersAbove(path)]) getOrAdd(this.edits, key, () => []).push({ ...change, place });
    else
      for (const each of renamedFrom ? [path, renamedFrom] : [path]) getOrAdd(this.changed, each, () => []).push(place);
  }

  private seenBy(spec: Spec): Uint8Array {
    const seen = new Uint8Array(this.commits.length);
    for (const place of this.reviews.get(spec.path) ?? []) seen[place] = 1;
    const paths = new Set([spec.path, ...spec.documents.map(({ path }) => pathInGit(this.project, path))]);
    for (const path of paths)
      for (const { place, renamedFrom, onlyMoved } of this.edits.get(path) ?? []) {
        if (renamedFrom) paths.add(renamedFrom);
        if (!onlyMoved) seen[place] = 1;
      }
    if (this.isOneChange && seen.includes(1)) return seen.fill(1);
    for (let place = 0; place < seen.length; place++)
      if (seen[place]) for (const parent of this.parents[place] as number[]) seen[parent] = 1;
    return seen;
  }
}
