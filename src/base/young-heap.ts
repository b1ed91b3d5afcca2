import { cachedDataVersionTag, setFlagsFromString } from "node:v8";

const USUAL_GROWTH = 2;
const NO_GROWTH = 1;
const flagsAtLoad = cachedDataVersionTag();

const growBy = (factor: number): void => setFlagsFromString(`--semi-space-growth-factor=${factor}`);

/** A burst of indexing would otherwise grow the young heap by some 30 MB, which a server then keeps. */
export const keepYoungHeapSmall = (): void => growBy(NO_GROWTH);

/** V8 refuses a code cache that was taken under other flags than a new process has. */
export function withUsualFlags<T>(work: () => T): T {
  if (cachedDataVersionTag() === flagsAtLoad) return work();
  growBy(USUAL_GROWTH);
  try {
    return work();
  } finally {
    keepYoungHeapSmall();
  }
}
