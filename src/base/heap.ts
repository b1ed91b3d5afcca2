import { cachedDataVersionTag, setFlagsFromString } from "node:v8";

const USUAL = "--semi-space-growth-factor=2 --heap-growing-percent=0";
/**
 * A burst of indexing would otherwise grow the young heap by some 30 MB, which a server then keeps, and garbage would
 * be left until it took three times what is in use.
 */
const SMALL = "--semi-space-growth-factor=1 --heap-growing-percent=50";
const flagsAtLoad = cachedDataVersionTag();

export const keepHeapSmall = (): void => setFlagsFromString(SMALL);

/** V8 refuses a code cache that was taken under other flags than a new process has. */
export function withUsualFlags<T>(work: () => T): T {
  if (cachedDataVersionTag() === flagsAtLoad) return work();
  setFlagsFromString(USUAL);
  try {
    return work();
  } finally {
    keepHeapSmall();
  }
}
