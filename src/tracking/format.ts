import * as z from "zod";
import { largest } from "../base/collections.js";

/** Stored ledgers of every earlier version must keep opening. Change the shape only with a migration. */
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
});

export type Entry = z.infer<typeof entrySchema>;
export type StoredLedger = z.infer<typeof storedLedgerSchema>;

/** Each band, and the share of the window at which it ends. */
export const BANDS = [
  { name: "PEAK", below: 0.3 },
  { name: "GOOD", below: 0.5 },
  { name: "DEGRADING", below: 0.7 },
  { name: "POOR", below: Number.POSITIVE_INFINITY },
] as const;

export type Band = (typeof BANDS)[number]["name"];

export function bandOf(tokens: number, window: number): Band {
  return BANDS.find(({ below }) => tokens / window < below)?.name ?? "POOR";
}

export function isOfProject({ project, entries }: StoredLedger, root: string): boolean {
  return project === root || entries.some((entry) => entry.project === root);
}

/** The most that any one period reached. */
export const peakOf = ({ entries }: StoredLedger): number => largest(entries, ({ periodTokens }) => periodTokens);
