import { type Stats, statSync } from "node:fs";

/** What a file or folder looked like just before it was read. */
export interface Stamp {
  readonly size: number;
  readonly mtimeMs: number;
  readonly ctimeMs: number;
  readonly ino: number;
  /** False within a clock tick of the last change, when a further write could leave the same stamp. */
  readonly settled: boolean;
}

const FINE_TICK_MS = 25;
const COARSE_TICK_MS = 2_100;

/** `now` is when the reading began. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats, now = Date.now()): Stamp {
  const tick = ctimeMs % 1000 === 0 || (mtimeMs % 10 === 0 && ctimeMs % 10 === 0) ? COARSE_TICK_MS : FINE_TICK_MS;
  // A modification time can be set far ahead; the change time cannot.
  const changed = mtimeMs > now + tick ? ctimeMs : Math.max(mtimeMs, ctimeMs);
  return { size, mtimeMs, ctimeMs, ino, settled: now - changed > tick };
}

export function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // The read that follows a failed check reports the cause.
    return undefined;
  }
}

export function stillHolds(stamp: Stamp | undefined, stats: Omit<Stamp, "settled"> | undefined): boolean {
  return stamp?.settled === true && stats !== undefined && sameState(stamp, stats);
}

export function sameState(a: Omit<Stamp, "settled">, b: Omit<Stamp, "settled">): boolean {
  return a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs && a.size === b.size && a.ino === b.ino;
}
