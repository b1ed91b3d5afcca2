import { groupBy, present } from "../base/collections.js";
import { formatRange, mergeRanges } from "../base/ranges.js";
import { clip, compact, count, listSome } from "../base/text.js";
import type { Entry } from "../tracking/format.js";
import type { LedgerStats } from "../tracking/stats.js";

const LISTED = 10;

export function timelineLine({ time, tool, query, error, files, tokens }: Entry): string {
  const places = [...groupBy(files, ({ path }) => path)].map(
    ([path, parts]) => `${path}:${listSome(mergeRanges(parts).map(formatRange), 3, ",")}`,
  );
  const facts = [
    new Date(time).toISOString().slice(11, 19),
    tool,
    query !== undefined && `"${clip(query, 80)}"`,
    error,
    `${tokens} tokens`,
  ];
  return present(facts).join(" ") + (places.length > 0 ? `: ${listSome(places, 4)}` : "");
}

/** A heading over the first of some rows, or nothing where there are none. */
export function listed(heading: string, rows: readonly string[]): string[] {
  const rest = rows.length > LISTED ? [`and ${rows.length - LISTED} more`] : [];
  return rows.length === 0 ? [] : ["", heading, ...[...rows.slice(0, LISTED), ...rest].map((row) => `  ${row}`)];
}

export function describeStats(stats: LedgerStats): string {
  const { ledgers, sent, direct, sections, neverRead, readDirectly, emptySearches } = stats;
  if (ledgers === 0) return "No ledger is saved for this project yet.";
  return [
    `${count(ledgers, "ledger")}. Of the project's documents, ${compact(sent)} tokens came through specbrief and ${compact(direct)} were read directly.`,
    ...listed(
      "Sections read most:",
      sections.map(({ path, line, title, times }) => `${times}× ${path}:${line} (${clip(title, 60)})`),
    ),
    ...listed("Specs never read:", neverRead),
    ...listed(
      "Specs read directly:",
      readDirectly.map(
        (use) =>
          `${use.spec}: ${compact(use.direct)} tokens, and ${use.sent > 0 ? compact(use.sent) : "none"} through specbrief`,
      ),
    ),
    ...listed(
      "Searches that found nothing:",
      emptySearches.map(({ query, times }) => `${times}× ${JSON.stringify(clip(query, 80))}`),
    ),
  ].join("\n");
}
