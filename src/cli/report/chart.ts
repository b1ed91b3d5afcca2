import { compact } from "../../base/text.js";
import { BANDS, type Band, bandOf, countedTokens, peakOf, type StoredLedger } from "../../tracking/format.js";
import { type Html, html } from "./html.js";

const PLOT = { left: 38, top: 8, width: 356, height: 150 };
/** More calls than this would run their dots together. */
const MAX_DOTS = 60;

/** A band's own name misleads a person: PEAK is the best. */
export const ROOM: Record<Band, string> = {
  PEAK: "plenty of room",
  GOOD: "enough room",
  DEGRADING: "little room",
  POOR: "too little room",
};

/** Tokens over time against the quality bands. The line drops where a new period began. */
export function ledgerChart(ledger: StoredLedger): Html {
  const { entries, window } = ledger;
  const from = entries[0]?.time ?? 0;
  const to = entries.at(-1)?.time ?? 0;
  const ceiling = Math.max(window, peakOf(ledger));
  const x = (time: number): string =>
    (PLOT.left + 4 + ((PLOT.width - 8) * (time - from)) / Math.max(1, to - from)).toFixed(1);
  const y = (tokens: number): number =>
    Number((PLOT.top + PLOT.height * (1 - Math.min(tokens, ceiling) / ceiling)).toFixed(1));

  const bands = BANDS.map(({ name, below }, index) => {
    const floor = (BANDS[index - 1]?.below ?? 0) * window;
    const top = y(below * window);
    const bottom = y(floor);
    const labels = html`<text x="${PLOT.left + 6}" y="${top + 13}">${ROOM[name]}</text><text x="${PLOT.left - 4}" y="${bottom + 4}" text-anchor="end">${compact(floor)}</text>`;
    return html`<rect x="${PLOT.left}" y="${top}" width="${PLOT.width}" height="${(bottom - top).toFixed(1)}" fill="var(--${name})"/>${bottom - top >= 14 && labels}`;
  });
  const steps = entries.map(
    (entry) => `H${x(entry.time)}V${y(entry.periodTokens - countedTokens(entry))}V${y(entry.periodTokens)}`,
  );
  const dots =
    entries.length > MAX_DOTS
      ? []
      : entries.map(
          ({ time, tool, tokens, periodTokens }) =>
            html`<circle cx="${x(time)}" cy="${y(periodTokens)}" r="2.5"><title>${tool}: ${tokens} tokens</title></circle>`,
        );
  const clock = (time: number): string => new Date(Math.min(time, 8e15)).toISOString().slice(-13, -5);
  const label = `Tokens sent over time. The peak is ${compact(peakOf(ledger))} of ${compact(window)}, which leaves ${ROOM[bandOf(peakOf(ledger), window)]}.`;
  return html`<svg viewBox="0 0 400 180" role="img" aria-label="${label}">${bands}
<text x="${PLOT.left - 4}" y="${PLOT.top + 4}" text-anchor="end">${compact(ceiling)}</text>
<path d="M${x(from)} ${y((entries[0]?.periodTokens ?? 0) - (entries[0]?.tokens ?? 0))}${steps.join("")}"/>${dots}
<text x="${PLOT.left}" y="175">${clock(from)}</text><text x="${PLOT.left + PLOT.width}" y="175" text-anchor="end">${clock(to)} UTC</text></svg>`;
}
