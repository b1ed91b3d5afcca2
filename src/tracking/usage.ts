import { present, sum } from "../base/collections.js";
import { compact, count, listSome } from "../base/text.js";
import type { ContextEngine } from "../project/engine.js";
import { type Band, bandOf } from "./format.js";
import type { Tracker } from "./tracker.js";

const LISTED = 8;

export interface Usage {
  readonly enabled: boolean;
  readonly calls: number;
  readonly tokens: number;
  readonly window: number;
  readonly band: Band;
  readonly files: number;
  readonly searches: number;
  readonly largest: { path: string; tokens: number }[];
  /** Documents that changed after they were sent. */
  readonly changed: string[];
  /** Documents of which the same lines were sent more than once. */
  readonly repeated: { path: string; tokens: number }[];
}

/** What the server has sent in the current period. */
export function usageOf(tracker: Tracker, engine: ContextEngine): Usage {
  tracker.noticeClear();
  const { ledger, settings } = tracker;
  const { documents } = ledger;
  const repeated = documents.filter((use) => use.repeated > 0).sort((a, b) => b.repeated - a.repeated);
  return {
    enabled: settings.enabled,
    calls: ledger.calls,
    tokens: ledger.periodTokens,
    window: settings.window,
    band: bandOf(ledger.periodTokens, settings.window),
    files: documents.length,
    searches: ledger.periodSearches,
    largest: documents.slice(0, LISTED).map(({ path, tokens }) => ({ path, tokens })),
    changed: documents
      .filter(({ project, path, hash }) => engine.currentHash(project, path) !== hash)
      .map(({ path }) => path),
    repeated: repeated.slice(0, LISTED).map(({ path, repeated: tokens }) => ({ path, tokens })),
  };
}

const BAND_ADVICE: Record<Band, string> = {
  PEAK: "There is plenty of room.",
  GOOD: "There is room; prefer get_task and sections to whole specs.",
  DEGRADING: "Finish the task in hand before you load more.",
  POOR: "Clear or compact the context, then call get_phase_context phase=resume.",
};

export const TRACKING_OFF = "Tracking is off (tracking.enabled in specbrief.json), so nothing is recorded.";

export function adviceFor({ band, changed, repeated }: Pick<Usage, "band" | "changed" | "repeated">): string[] {
  const twice = sum(repeated, ({ tokens }) => tokens);
  return present([
    changed.length > 0 &&
      `${count(changed.length, "document")} changed after being sent; fetch again what you rely on: ${listSome(changed, LISTED)}.`,
    twice > 0 &&
      `${compact(twice)} tokens were sent twice, most from ${repeated[0]?.path}; pass a reply's rev to skip what is unchanged.`,
    BAND_ADVICE[band],
  ]);
}
