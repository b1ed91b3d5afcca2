// An agent commits after each task, so what a walk of the history found outlives its HEAD.

import { LRUCache } from "lru-cache";
import type { Git } from "./repository.js";

const KNOWN_WALKS = 2_000;
const MAX_NEW_COMMITS = 500;

/** Where a walk is to go on from. */
export interface Resumption<T> {
  /** The commits that are left to walk, as git names them. */
  readonly range: string;
  /** Takes what those gave, and gives all, newest first. */
  finish(found: readonly T[]): T[];
}

/** Only where the new commits form one line does a walk of them, and then the old one, give the order of a whole walk. */
async function isStraightAhead(git: Git, head: string, of: string): Promise<boolean> {
  const args = ["rev-list", "--parents", "--ignore-missing", "-n", String(MAX_NEW_COMMITS), head, `^${of}`, "--"];
  const commits = (await git.run(args)).split("\n").slice(0, -1);
  return commits.every((line) => line.split(" ").length === 2) && (commits.at(-1) ?? head).endsWith(of);
}

export class Walks {
  private readonly known = new LRUCache<string, { head: string; found: readonly unknown[] }>({ max: KNOWN_WALKS });

  /** `most` is how much of it is wanted. */
  async resume<T>(git: Git, head: string, key: string, most?: number): Promise<Resumption<T>> {
    const known = this.known.get(key);
    const holds =
      known && (await git.remember(`ahead of ${known.head}`, "", () => isStraightAhead(git, head, known.head)));
    return {
      range: holds ? `${known.head}..${head}` : head,
      finish: (fresh) => {
        const found = [...fresh, ...(holds ? (known.found as readonly T[]) : [])].slice(0, most);
        this.known.set(key, { head, found });
        return found;
      },
    };
  }
}
