import { callTo } from "../base/calls.js";
import { listSome } from "../base/text.js";
import type { DocumentRef, Doubt } from "../model/documents.js";
import { conflictDoubt, DOUBTS } from "../model/doubts.js";
import type { Scope } from "../model/spec.js";
import type { ProjectSnapshot } from "./snapshot.js";

export function warnOf(project: ProjectSnapshot, doubts: readonly Doubt[]): void {
  for (const doubt of doubts) project.warn(`${placeOfDoubt(doubt)}: ${doubt.message}`);
}

export function doubtsIn(project: ProjectSnapshot, refs: readonly DocumentRef[]): Doubt[] {
  return refs.flatMap((ref) => project.extract(ref, DOUBTS) ?? []);
}

/** Whatever is quoted from a file in conflict may be the side that loses. */
export function warnOfConflicts(project: ProjectSnapshot, paths: readonly string[]): void {
  for (const path of paths) {
    const document = project.alreadyRead(path);
    if (document) warnOf(project, conflictDoubt(document));
  }
}

/** Why a list may hold other tasks than were read. */
export function doubtsAboutTasks(project: ProjectSnapshot, scope: Scope): Doubt[] {
  const files = project.taskFiles(scope).filter(({ ref }) => !ref.archived || scope.archived);
  return files.flatMap(({ ref, doubts = [] }) => [...doubtsIn(project, [ref]), ...doubts]);
}

/** Warns of several doubts that bear on a reply only from afar, in one line. */
export function warnBriefly(project: ProjectSnapshot, doubts: readonly Doubt[]): void {
  if (doubts.length < 2) warnOf(project, doubts);
  else
    project.warn(
      `Not all was understood in ${listSome(doubts.map(placeOfDoubt), 3)}. ${callTo("check_specs", { check: "lint" })} says what.`,
    );
}

const placeOfDoubt = ({ path, line }: Doubt): string => (line === undefined ? path : `${path}:${line}`);
