import { compact, count } from "../../base/text.js";
import { bandOf, peakOf, type StoredLedger } from "../../tracking/format.js";
import { ledgerChart, ROOM } from "./chart.js";
import type { ReportData } from "./data.js";
import { type Content, type Html, html } from "./html.js";
import { bar, folded, longList, meter, note } from "./parts.js";

const CHARTED = 2;

function session(ledger: StoredLedger): Html {
  const { id, startedAt, calls, tokens, window } = ledger;
  const peak = peakOf(ledger);
  const fullest = `At its fullest it held ${compact(peak)} of the ${compact(window)} window, which leaves ${ROOM[bandOf(peak, window)]}.`;
  return html`<article><h4>${startedAt.slice(0, 16).replace("T", " ")} UTC <code class="soft">${id}</code></h4>${note(`${count(calls, "call")}, ${compact(tokens)} tokens. ${fullest}`)}${ledgerChart(ledger)}</article>`;
}

const columns = (items: readonly Content[]): Html => html`<div class="columns">${items}</div>`;

function tally(title: string, rows: readonly (readonly [label: Content, figure?: string])[]): Html | false {
  const items = rows.map(
    ([label, figure]) => html`<li class="tally"><div>${label}</div><div class="figure">${figure}</div></li>`,
  );
  return items.length > 0 && html`<div><h3>${title}</h3>${longList(items)}</div>`;
}

/** What the project's ledgers say, taken together, and then one by one. */
export function readingSection({ reading, ledgers }: ReportData): Html | false {
  if (ledgers.length === 0) return false;
  const { sent, direct, sections, neverRead, readDirectly, emptySearches } = reading;
  const sessions = ledgers.map(session);
  return html`<p class="lead">In ${count(ledgers.length, "session")} on this machine, ${compact(sent)} tokens of the project's documents came through specbrief${direct > 0 && `, and ${compact(direct)} were read directly`}.</p>
${columns([
  tally(
    "Sections read most",
    sections.map(({ path, line, title, times }) => [
      html`${title}${note(html`<code>${path}:${line}</code>`)}`,
      `${times}×`,
    ]),
  ),
  html`<div>${[
    tally(
      "Searches that found nothing",
      emptySearches.map(({ query, times }) => [query, `${times}×`]),
    ),
    tally(
      "Specs read directly",
      readDirectly.map((use) => [
        html`${use.spec}${note(`${use.sent > 0 ? compact(use.sent) : "None"} through specbrief`)}`,
        `${compact(use.direct)} tokens`,
      ]),
    ),
    tally(
      "Specs never read",
      neverRead.map((spec) => [spec]),
    ),
  ]}</div>`,
])}
<h3>Latest sessions</h3>${note("What specbrief sent and the documents that the agent read, not its whole window.")}
${columns(sessions.slice(0, CHARTED))}${folded(`${sessions.length - CHARTED} earlier`, sessions.slice(CHARTED), columns)}`;
}

export function heaviestSection({ heaviest }: ReportData): Html | false {
  const most = heaviest[0]?.tokens ?? 0;
  return longList(
    heaviest.map(({ path, tokens }) =>
      meter(html`<code>${path}</code>`, bar({ size: tokens }, most), `${compact(tokens)} tokens`),
    ),
  );
}
