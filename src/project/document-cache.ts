import { LRUCache } from "lru-cache";
import { sum } from "../base/collections.js";
import type { MarkdownDocument } from "../markdown/document.js";

const SWEEP_MS = 5 * 60_000;
const MEGABYTE = 1024 * 1024;

/** The text and what is derived from it take about this much memory. lru-cache refuses a size of 0. */
const bytesOf = (document: MarkdownDocument): number => document.characters * 6 + 1;

export interface CacheFigures {
  readonly specs: number;
  readonly bytes: number;
  readonly hits: number;
  readonly misses: number;
}

/** Parsed documents. The caller checks that what it gets is still the file's text. */
export class DocumentCache {
  hits = 0;
  misses = 0;
  private readonly specs = new LRUCache<string, ReadonlyMap<string, MarkdownDocument>>({
    max: 50,
    maxSize: 50 * MEGABYTE,
    sizeCalculation: (documents) => sum(documents.values(), bytesOf) + 1,
    ttl: SWEEP_MS,
    ttlResolution: 0,
    updateAgeOnGet: true,
  });
  /** What project-wide calls touch, kept apart so that a search does not push out the spec in hand. */
  private readonly passing = new LRUCache<string, MarkdownDocument>({
    max: 200,
    maxSize: 16 * MEGABYTE,
    sizeCalculation: bytesOf,
    ttl: SWEEP_MS,
    ttlResolution: 0,
    updateAgeOnGet: true,
  });
  private readonly sweeper = setInterval(() => [this.specs.purgeStale(), this.passing.purgeStale()], SWEEP_MS).unref();

  get figures(): CacheFigures {
    const bytes = this.specs.calculatedSize + this.passing.calculatedSize;
    return { specs: this.specs.size, bytes, hits: this.hits, misses: this.misses };
  }

  /** `spec` and `file` are absolute paths. */
  get(spec: string | undefined, file: string, hash: string): MarkdownDocument | undefined {
    const own = spec === undefined ? undefined : this.specs.get(spec)?.get(file);
    const found = own?.hash === hash ? own : this.passing.get(file);
    return found?.hash === hash ? found : undefined;
  }

  keep(spec: string | undefined, file: string, document: MarkdownDocument): void {
    if (spec === undefined) {
      this.passing.set(file, document);
      return;
    }
    const documents = this.specs.peek(spec);
    if (documents?.get(file) !== document) this.specs.set(spec, new Map(documents).set(file, document));
  }

  drop(spec: string | undefined, file: string): void {
    const documents = new Map(spec === undefined ? [] : this.specs.peek(spec));
    if (spec !== undefined && documents.delete(file)) this.specs.set(spec, documents);
    this.passing.delete(file);
  }

  clear(): void {
    this.specs.clear();
    this.passing.clear();
  }

  close(): void {
    clearInterval(this.sweeper);
  }
}
