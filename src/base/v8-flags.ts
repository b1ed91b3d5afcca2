import { cachedDataVersionTag, setFlagsFromString } from "node:v8";

/** Each as a new process has it, and as a server wants it. V8 reads these as it goes, and not only as it starts. */
const FLAGS: readonly (readonly [usual: string, serving: string])[] = [
  // A burst of indexing would grow the young heap by some 30 MB, which a server then keeps.
  ["--semi-space-growth-factor=2", "--semi-space-growth-factor=1"],
  // So small a heap is swept before a second thread has woken.
  ["--parallel-scavenge", "--no-parallel-scavenge"],
  // Garbage would be left until it took three times what is in use.
  ["--heap-growing-percent=0", "--heap-growing-percent=50"],
  // Most of a reply's code runs once a call, and so would stay in the interpreter for a whole session.
  ["--no-always-sparkplug", "--always-sparkplug"],
];
const flagsAtLoad = cachedDataVersionTag();

export function tuneForServing(): void {
  for (const [, serving] of FLAGS) setFlagsFromString(serving);
}

/** V8 refuses a code cache that was taken under other flags than a new process has. */
export function withUsualFlags<T>(work: () => T): T {
  if (cachedDataVersionTag() === flagsAtLoad) return work();
  for (const [usual] of FLAGS) setFlagsFromString(usual);
  try {
    return work();
  } finally {
    tuneForServing();
  }
}
