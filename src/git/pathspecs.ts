import { groupBy, inBatches } from "../base/collections.js";

/** Windows allows a command line about 32,000 characters. */
export const PATHS_A_PROCESS = 100;
/** From this many paths on, a pattern that also takes in their neighbours costs git less. */
const WORTH_A_PATTERN = 16;

export const literal = (path: string): string => `:(literal)${path || "."}`;

export interface PathspecBatch {
  readonly paths: readonly string[];
  /** They match those paths, and perhaps others. */
  readonly pathspecs: readonly string[];
}

/** The path with a star for one of its last two names. */
function patternOf(path: string, fromEnd: 1 | 2): string {
  const names = path.split("/").map((name) => name.replace(/[*?[\\]/g, "\\$&"));
  return `:(glob)${names.with(Math.max(0, names.length - fromEnd), "*").join("/")}`;
}

/** Shares paths between walks of the history. In a walk, git holds each path against each name of every changed folder. */
export function pathspecBatches(paths: readonly string[]): PathspecBatch[] {
  const batches: PathspecBatch[] = [];
  let rest = paths;
  for (const fromEnd of [2, 1] as const) {
    const groups = [...groupBy(rest, (path) => patternOf(path, fromEnd))];
    for (const [pattern, own] of groups)
      if (own.length >= WORTH_A_PATTERN) batches.push({ paths: own, pathspecs: [pattern] });
    rest = groups.flatMap(([, own]) => (own.length >= WORTH_A_PATTERN ? [] : own));
  }
  return [...batches, ...inBatches(rest, PATHS_A_PROCESS).map((own) => ({ paths: own, pathspecs: own.map(literal) }))];
}
