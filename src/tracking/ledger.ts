import { randomBytes } from "node:crypto";
import { getOrAdd } from "../base/collections.js";
import { type LineRange, mergeRanges, overlap } from "../base/ranges.js";
import { type Entry, LEDGER_VERSION, type StoredLedger } from "./format.js";

export const KEPT_ENTRIES = 2_000;

/** A part of one version of a document that a reply quoted. */
export interface Served extends LineRange {
  readonly path: string;
  readonly hash: string;
  readonly tokens: number;
}

export interface Call {
  readonly tool: string;
  readonly project?: string;
  readonly query?: string;
  readonly error?: string;
  readonly served: readonly Served[];
  readonly tokens: number;
}

export interface DocumentUse {
  readonly project: string;
  readonly path: string;
  /** Of the version that was last sent. */
  hash: string;
  tokens: number;
  /** Tokens of lines that had been sent before, unchanged. */
  repeated: number;
  lines: LineRange[];
}

/** What this server sent. A period ends when the client's window is cleared. */
export class Ledger {
  readonly startedAt = new Date();
  readonly id = `${this.startedAt
    .toISOString()
    .replace(/[-:]|\..*/g, "")
    .replace("T", "-")}-${randomBytes(3).toString("hex")}`;
  project: string | undefined;
  calls = 0;
  period = 1;
  periodTokens = 0;
  periodSearches = 0;
  private tokens = 0;
  private log: Entry[] = [];
  private uses = new Map<string, Map<string, DocumentUse>>();
  /** Adding up by document waits until someone asks, which keeps recording cheap. */
  private unsettled: Call[] = [];

  record(call: Call): void {
    this.calls++;
    this.tokens += call.tokens;
    this.periodTokens += call.tokens;
    if (call.query !== undefined) this.periodSearches++;
    this.project = call.project ?? this.project;
    const { tool, project, query, error, served, tokens } = call;
    const files = served as Served[];
    this.log.push({
      time: Date.now(),
      tool,
      project,
      query,
      error,
      files,
      tokens,
      period: this.period,
      periodTokens: this.periodTokens,
    });
    if (this.log.length >= KEPT_ENTRIES * 1.25) this.log = this.log.slice(-KEPT_ENTRIES);
    if (served.length > 0 && this.unsettled.push(call) >= 256) this.settle();
  }

  get entries(): Entry[] {
    return this.log.slice(-KEPT_ENTRIES).map((entry) => ({
      ...entry,
      files: entry.files.map(({ path, start, end, tokens }) => ({ path, start, end, tokens })),
    }));
  }

  /** This period's documents, heaviest first. */
  get documents(): DocumentUse[] {
    this.settle();
    return [...this.uses.values()].flatMap((uses) => [...uses.values()]).sort((a, b) => b.tokens - a.tokens);
  }

  /** Starts a period in which only the kept documents count, each once. */
  startPeriod(keeps: (use: DocumentUse) => boolean = () => false): void {
    const kept = this.documents.filter(keeps);
    [this.uses, this.periodTokens, this.periodSearches] = [new Map(), 0, 0];
    this.period++;
    for (const use of kept) {
      const tokens = use.tokens - use.repeated;
      this.usesIn(use.project).set(use.path, { ...use, tokens, repeated: 0 });
      this.periodTokens += tokens;
    }
  }

  toStored(window: number): StoredLedger {
    const { id, project, calls, tokens, period: periods, entries } = this;
    const startedAt = this.startedAt.toISOString();
    const savedAt = new Date().toISOString();
    return { version: LEDGER_VERSION, id, project, startedAt, savedAt, window, calls, tokens, periods, entries };
  }

  private usesIn(project: string): Map<string, DocumentUse> {
    return getOrAdd(this.uses, project, () => new Map());
  }

  private settle(): void {
    for (const { project = "", served } of this.unsettled.splice(0)) {
      const uses = this.usesIn(project);
      for (const passage of served) {
        const { path, hash, tokens } = passage;
        const use = getOrAdd(
          uses,
          path,
          (): DocumentUse => ({ project, path, hash, tokens: 0, repeated: 0, lines: [] }),
        );
        if (use.hash !== hash) [use.hash, use.lines] = [hash, []];
        const lines = passage.end - passage.start + 1;
        const seen = use.lines.reduce((total, range) => total + overlap(range, passage), 0);
        use.tokens += tokens;
        use.repeated += Math.round((tokens * seen) / lines);
        if (seen < lines) use.lines = mergeRanges([...use.lines, passage]);
      }
    }
  }
}
