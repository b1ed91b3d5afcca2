import * as z from "zod";
import { getOrAdd, largest } from "../base/collections.js";
import { DIRECT_READ } from "./counting.js";

export { BANDS, type Band, bandOf, countedTokens } from "./counting.js";

/** Stored ledgers of every earlier version must keep opening. Without a migration, only optional fields may be added. */
export const LEDGER_VERSION = 1;

const amount = z.number().nonnegative();

export const servedSchema = z.object({ path: z.string(), start: amount, end: amount, tokens: amount });

export const entrySchema = z.object({
  /** Milliseconds since 1970. */
  time: amount,
  tool: z.string(),
  project: z.string().optional(),
  query: z.string().optional(),
  error: z.string().optional(),
  files: z.array(servedSchema),
  tokens: amount,
  /** Counts from 1. */
  period: amount,
  /** The period's total after this call. */
  periodTokens: amount,
});

/** A file's tokens that specbrief quoted, and that the agent read by itself. */
const totalSchema = z.object({ project: z.string().optional(), path: z.string(), sent: amount, direct: amount });

export const storedLedgerSchema = z.object({
  version: z.literal(LEDGER_VERSION),
  id: z.string(),
  project: z.string().optional(),
  startedAt: z.iso.datetime(),
  savedAt: z.iso.datetime(),
  window: z.number().positive(),
  calls: amount,
  tokens: amount,
  periods: amount,
  /** The latest calls. `calls` and `tokens` also count those before them. */
  entries: z.array(entrySchema),
  /** Over all calls, heaviest first. */
  documents: z.array(totalSchema).optional(),
  /** The journals of the client's sessions. What hooks saw is saved there alone, and joins the ledger as it is opened. */
  journals: z.array(z.string()).optional(),
});

export type Entry = z.infer<typeof entrySchema>;
export type StoredLedger = z.infer<typeof storedLedgerSchema>;

export type DocumentTotal = z.infer<typeof totalSchema>;

export function ledgerId(start: Date, suffix: string): string {
  return `${start
    .toISOString()
    .replace(/[-:]|\..*/g, "")
    .replace("T", "-")}-${suffix}`;
}

export function documentTotals(
  entries: readonly Pick<Entry, "tool" | "project" | "files">[],
  earlier: readonly DocumentTotal[] = [],
): DocumentTotal[] {
  const totals = new Map(earlier.map((total) => [`${total.project}/${total.path}`, { ...total }]));
  for (const { tool, project, files } of entries) {
    for (const { path, tokens } of files) {
      const total = getOrAdd(totals, `${project}/${path}`, () => ({ project, path, sent: 0, direct: 0 }));
      total[tool === DIRECT_READ ? "direct" : "sent"] += tokens;
    }
  }
  return [...totals.values()].sort((a, b) => b.sent + b.direct - a.sent - a.direct);
}

/** A ledger that was saved without totals has those of its latest calls. */
export const totalsOf = ({ documents, entries }: StoredLedger): DocumentTotal[] => documents ?? documentTotals(entries);

export function isOfProject({ project, entries }: StoredLedger, root: string): boolean {
  return project === root || entries.some((entry) => entry.project === root);
}

/** The most that any one period reached. */
export const peakOf = ({ entries }: StoredLedger): number => largest(entries, ({ periodTokens }) => periodTokens);
