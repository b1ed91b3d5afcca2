import { setImmediate as nextTurn } from "node:timers/promises";
import { inBatches, sum } from "../base/collections.js";
import { causeOf } from "../base/errors.js";
import { detached } from "../base/text.js";
import { readAhead } from "../base/waiting.js";
import { diffsOf, type FileDiff } from "../git/diffs.js";
import type { Commit, Hunk } from "../git/output.js";
import type { Git } from "../git/repository.js";
import { isCompound } from "../markdown/code-names.js";
import { readCache, removeCache, writeCache } from "../project/disk-cache.js";
import type { Store } from "../project/state.js";
import { baseName, withoutExtension } from "../workspace/paths.js";
import type { Workspace } from "../workspace/workspace.js";
import { DEFINED, defines } from "./declarations.js";
import { holdsSecrets, isCode, isSource, isTest } from "./source-files.js";
import { wordsIn } from "./words.js";

/** Where a name was taken out of the code. */
export interface Removal {
  readonly path: string;
  /** The word that stands in its place on a line that is otherwise the same. */
  readonly successor: string | undefined;
  /** The line declared it. */
  readonly wasDeclared: boolean;
}

export type Removals = ReadonlyMap<string, Removal>;

const COMMITS_A_PROCESS = 100;
const LINES_A_TURN = 5_000;
/** A longer line is data, or made by a program. */
const MAX_LINE = 500;
const MAX_PAIRED_LINES = 40;
const WORTH_SAVING = 50;
const COMMENT = /^\s*(?:\/\/|\/\*|\* |#(?: |$)|-- |<!--)/;

const isOfCode = (line: string): boolean => line.length <= MAX_LINE && !COMMENT.test(line);

/** A plain word is a name only where it is declared. */
function namesOn(line: string, except: ReadonlySet<string>): string[] {
  const words = wordsIn(line).filter((word) => !except.has(word));
  const declared = words.length > 0 ? DEFINED.exec(line)?.[1] : undefined;
  return words.filter((word) => word === declared || isCompound(word));
}

/** Of the places that lost a name, the one that declared it says most, and a test least. */
const weightOf = ({ path, wasDeclared }: Omit<Removal, "successor">): number =>
  Number(wasDeclared) * 2 + Number(!isTest(path));

function successorIn({ added, removed }: Hunk, line: string, name: string): string | undefined {
  if (added.length > MAX_PAIRED_LINES || removed.length > MAX_PAIRED_LINES) return undefined;
  const words = wordsIn(line);
  const at = words.indexOf(name);
  const candidates = added.filter(isOfCode).flatMap((other) => {
    const others = wordsIn(other);
    const isTwin =
      others.length === words.length && words.every((word, index) => word === name || word === others[index]);
    return isTwin && words.length > 1 ? (others[at] ?? []) : [];
  });
  const [only, another] = new Set(candidates.filter((word) => !removed.some((each) => wordsIn(each).includes(word))));
  return another === undefined && only ? detached(only) : undefined;
}

/** The names that a change took out of source files and did not put back. */
export async function removalsIn(diffs: Iterable<FileDiff>): Promise<Removals> {
  let lines = 0;
  const isTimeToPause = ({ hunks }: FileDiff): boolean => {
    lines += sum(hunks, ({ added, removed }) => added.length + removed.length + 1);
    return lines > LINES_A_TURN;
  };
  // Most names on a removed line are on an added one too, so those are learnt first.
  const kept = new Set<string>();
  const ofSource: FileDiff[] = [];
  for (const diff of diffs) {
    if (!isSource(diff.renamedFrom ?? diff.path)) continue;
    ofSource.push(diff);
    for (const { added } of diff.hunks) for (const word of wordsIn(added.filter(isOfCode).join("\n"))) kept.add(word);
    if (isTimeToPause(diff)) lines = await nextTurn(0);
  }
  const removals = new Map<string, Removal>();
  for (const diff of ofSource) {
    noteRemovals(diff, kept, removals);
    if (isTimeToPause(diff)) lines = await nextTurn(0);
  }
  return removals;
}

function noteRemovals(diff: FileDiff, kept: ReadonlySet<string>, removals: Map<string, Removal>): void {
  const path = detached(diff.renamedFrom ?? diff.path);
  const stem = withoutExtension(baseName(path));
  if ((diff.deleted || diff.renamedFrom) && isCode(path) && isCompound(stem) && !kept.has(stem) && !removals.has(stem))
    removals.set(stem, { path, successor: undefined, wasDeclared: false });
  for (const hunk of diff.hunks)
    for (const line of hunk.removed.filter(isOfCode))
      for (const name of namesOn(line, kept)) {
        const known = removals.get(name);
        const wasDeclared = defines(line, name);
        const successor = known?.successor ?? (holdsSecrets(path) ? undefined : successorIn(hunk, line, name));
        const home = known && weightOf(known) >= weightOf({ path, wasDeclared }) ? known : { path, wasDeclared };
        removals.set(known ? name : detached(name), { path: home.path, wasDeclared: home.wasDeclared, successor });
      }
}

/** What each commit removed. A commit never changes, so each is read once, and kept on disk too. */
export class RemovalStore implements Store {
  private loaded?: Map<string, Removals>;
  private reading: Promise<unknown> = Promise.resolve();
  private isChanged = false;
  private readonly cacheKey: string;

  constructor(workspace: Workspace) {
    this.cacheKey = `${workspace.root}\0removals`;
  }

  private get byCommit(): Map<string, Removals> {
    this.loaded ??= (readCache(this.cacheKey) as Map<string, Removals> | undefined) ?? new Map();
    return this.loaded;
  }

  of({ hash }: Commit): Removals | undefined {
    return this.byCommit.get(hash);
  }

  /** Reads those that are not known, even after its caller has stopped. Gives why some could not be read, if so. */
  read(git: Git, commits: readonly Commit[]): Promise<string | undefined> {
    const work = async (): Promise<string | undefined> => {
      // A first commit removes nothing, and that of a shallow clone only seems to be one.
      const open = commits.filter((commit) => commit.parents.length > 0 && !this.of(commit)).map(({ hash }) => hash);
      let problem: string | undefined;
      const diffsOrNone = (batch: readonly string[]): Promise<Map<string, Iterable<FileDiff>> | undefined> =>
        diffsOf(git, batch).catch((error) => {
          problem ??= causeOf(error);
          return undefined;
        });
      for await (const [batch, diffs] of readAhead(inBatches(open, COMMITS_A_PROCESS), diffsOrNone)) {
        if (!diffs) continue;
        for (const hash of batch) this.byCommit.set(hash, await removalsIn(diffs.get(hash) ?? []));
        this.isChanged = true;
      }
      return problem;
    };
    const done = this.reading.then(work);
    this.reading = done;
    return done;
  }

  save(): void {
    if (this.isChanged && this.byCommit.size >= WORTH_SAVING) writeCache(this.cacheKey, this.byCommit);
    this.isChanged = false;
  }

  clear(): void {
    this.loaded = new Map();
    removeCache(this.cacheKey);
  }
}
