import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { shortHash } from "../base/text.js";
import { cacheFolder, readPrivately, removeFiles, storedFiles, writePrivately } from "../base/user-files.js";

const MAX_KEYS = 6_000;
const KEPT_FILES = 200;
const ID = /^[0-9a-f]{8}$/;

const folder = (): string => join(cacheFolder(), "known");

/**
 * What the holder of a reply has, by the reply's `known` id: a key for each line of it and of the replies that it built
 * on. Keys are hashes, so no text is stored. A lost id costs only a full reply.
 */
export class Holdings {
  private readonly recent = new LRUCache<string, { keys: readonly string[] }>({
    maxSize: 200_000,
    sizeCalculation: ({ keys }) => keys.length + 100,
  });

  /** A server outlives its replies. A command must leave them on disk for the next one. */
  constructor(private readonly persists: boolean) {}

  keysOf(id: string | undefined): readonly string[] {
    if (id === undefined || !ID.test(id)) return [];
    try {
      const keys = this.recent.get(id)?.keys ?? readPrivately(join(folder(), id)).toString().split("\n");
      return this.recent.has(id) || idOf(keys) === id ? keys : [];
    } catch {
      return [];
    }
  }

  /** Gives the id of the keys. Where there are too many, the oldest go. */
  keep(all: readonly string[]): string {
    const keys = all.slice(-MAX_KEYS);
    const id = idOf(keys);
    this.recent.set(id, { keys });
    try {
      if (this.persists) writePrivately(join(folder(), id), Buffer.from(keys.join("\n")));
      if (this.persists) removeFiles(storedFiles(folder(), ID).slice(KEPT_FILES));
    } catch {
      // The next command then sends a full reply.
    }
    return id;
  }
}

const idOf = (keys: readonly string[]): string => shortHash(keys.join("\n")).slice(0, 8);
