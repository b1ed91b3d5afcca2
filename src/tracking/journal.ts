// What a client's hooks and status line saw. Each run is a process of its own, so they only ever append lines, which
// the system keeps whole and in one order. A session's journal is the lasting record. A server's inbox gets a copy.

import { join } from "node:path";
import { systemCode } from "../base/errors.js";
import { overlap } from "../base/ranges.js";
import { shortHash } from "../base/text.js";
import {
  appendPrivately,
  readPrivately,
  removeFiles,
  type StoredFile,
  stateFolder,
  storedFiles,
} from "../base/user-files.js";
import { deliver } from "./inbox.js";
import type { Call, Served } from "./ledger.js";

const USUAL_KEPT = 100;
const JOURNAL_FILE = /^[0-9a-f]{12}\.jsonl$/;

/** The client's whole window, as its status line reports it. */
export interface RealWindow {
  readonly tokens: number;
  readonly window: number;
}

export interface Sighting {
  readonly time: number;
  /** The project, or a folder in it. */
  readonly folder: string;
  /** A subagent has a window of its own. */
  readonly agent?: string;
  readonly startsPeriod?: true;
  readonly real?: RealWindow;
  /** What goes into the ledger, with the project's `tracking.window`. */
  readonly call?: Call & { readonly window: number };
  /** What a hook is about to say. It holds unless an earlier one has some of the same lines. */
  readonly claim?: { readonly id: string; readonly about: string; readonly passages: readonly Served[] };
}

export function mostKept(): number {
  const stated = Number(process.env.SPECBRIEF_MAX_SESSIONS);
  return Number.isInteger(stated) && stated > 0 ? stated : USUAL_KEPT;
}

const folder = (): string => join(stateFolder(), "journals");

/** Newest first. */
export const journalFiles = (): StoredFile[] => storedFiles(folder(), JOURNAL_FILE);

/** A line that a full disk cut short is passed over. */
export function parseLines<T>(bytes: Buffer): T[] {
  return bytes
    .toString()
    .split("\n")
    .flatMap((line) => {
      try {
        return line.startsWith("{") ? [JSON.parse(line)] : [];
      } catch {
        return [];
      }
    });
}

export const sharesLines = (a: Served, b: Served): boolean =>
  a.path === b.path && a.hash === b.hash && overlap(a, b) > 0;

/** One session of a client, as one of its agents sees it. */
export class Journal {
  private readonly name: string;
  private readonly path: string;

  constructor(
    private readonly session: string,
    private readonly agent?: string,
  ) {
    this.name = `${shortHash(session)}.jsonl`;
    this.path = join(folder(), this.name);
  }

  add(facts: Omit<Sighting, "time" | "agent">): void {
    const sighting: Sighting = { time: Date.now(), agent: this.agent, ...facts };
    const { isNew } = appendPrivately(this.path, `\n${JSON.stringify(sighting)}\n`);
    const concernsServer = facts.call ?? (this.agent === undefined && (facts.startsPeriod ?? facts.real));
    if (concernsServer) deliver({ ...sighting, journal: this.name }, this.session);
    if (isNew) removeFiles(journalFiles().slice(mostKept()));
  }

  /** This agent's sightings since its window was last cleared. */
  period(): Sighting[] {
    try {
      const own = parseLines<Sighting>(readPrivately(this.path)).filter(({ agent }) => agent === this.agent);
      return own.slice(own.findLastIndex(({ startsPeriod }) => startsPeriod) + 1);
    } catch (error) {
      if (systemCode(error) === "ENOENT") return [];
      throw error;
    }
  }

  /** The claims that hold, and all the lines that the agent has had in this period, from a hook or by reading them. */
  held(): { claims: NonNullable<Sighting["claim"]>[]; passages: Served[] } {
    const claims: NonNullable<Sighting["claim"]>[] = [];
    const told: Served[] = [];
    const sightings = this.period();
    for (const { claim } of sightings) {
      if (!claim || claim.passages.some((passage) => told.some((each) => sharesLines(each, passage)))) continue;
      claims.push(claim);
      told.push(...claim.passages);
    }
    return { claims, passages: [...told, ...sightings.flatMap(({ call }) => call?.served ?? [])] };
  }
}
