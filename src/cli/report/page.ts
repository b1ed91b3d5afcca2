import { groupBy, sum } from "../../base/collections.js";
import { compact, count, listSome } from "../../base/text.js";
import type { SpecRow } from "../../features/read/spec-list.js";
import { taskCount } from "../../tasks/progress.js";
import { bandOf, peakOf, type StoredLedger } from "../../tracking/format.js";
import { ledgerChart } from "./chart.js";
import type { ReportData } from "./data.js";
import { type Html, html } from "./html.js";
import { STYLE } from "./style.js";

/** The figure beside a bar says the same, so the bar is hidden from screen readers. */
function row(label: Html, parts: Record<string, number>, whole: number, figure: string): Html {
  const fills = Object.entries(parts).map(
    ([kind, amount]) =>
      html`<span class="${kind}" style="width:${((100 * amount) / Math.max(1, whole)).toFixed(1)}%"></span>`,
  );
  return html`<li class="row"><div>${label}</div><div class="${whole > 0 ? "bar" : ""}" aria-hidden="true">${fills}</div><div>${figure}</div></li>`;
}

const note = (text: string): Html => html`<p class="soft">${text}</p>`;

function specRow(spec: SpecRow): Html {
  const label = html`<b>${spec.name}</b> <span class="soft">${spec.kind}</span><div class="soft">${spec.summary}</div>`;
  const total = taskCount(spec.tasks);
  return row(
    label,
    { done: spec.tasks.done, busy: spec.tasks.in_progress },
    total,
    total > 0 ? `${spec.tasks.done} of ${total} done` : "no tasks",
  );
}

function progress({ specs, position }: ReportData): Html {
  const isOpen = (spec: SpecRow): number => Number(spec.tasks.done < taskCount(spec.tasks));
  const active = specs.filter(({ archived }) => !archived).sort((a, b) => isOpen(b) - isOpen(a));
  const archived = specs.filter((spec) => spec.archived);
  return html`${note(position)}<ul>${active.map(specRow)}</ul>
${archived.length > 0 && html`<details><summary>${count(archived.length, "archived spec")}</summary><ul>${archived.map(specRow)}</ul></details>`}`;
}

function coverage(data: ReportData): Html {
  if (data.coverage.length === 0) return note("No spec has tasks that cite requirements.");
  const rows = data.coverage.map(({ spec, criteria, uncited }) => {
    const label = html`<b>${spec}</b>${uncited.length > 0 && html`<div class="soft">No task cites ${listSome(uncited, 12)}</div>`}`;
    return row(
      label,
      { done: criteria - uncited.length },
      criteria,
      `${criteria - uncited.length} of ${criteria} cited`,
    );
  });
  return html`<ul>${rows}</ul>`;
}

function findings(data: ReportData): Html {
  const groups = [...groupBy(data.findings, ({ severity, rule }) => `${severity} ${rule}`).values()].map((group) => {
    const items = group.map(
      ({ file, line, message, fix }) =>
        html`<li class="finding"><code>${file}${line !== undefined && `:${line}`}</code><div>${message}</div><div class="soft">${fix}</div></li>`,
    );
    const { severity = "note", rule } = group[0] ?? {};
    return html`<details${severity !== "note" && group.length <= 5 && html` open`}><summary><b class="${severity}">${severity}</b> ${rule} (${group.length})</summary><ul>${items}</ul></details>`;
  });
  return html`${groups.length === 0 && note("No findings.")}${groups}${data.skipped.map((why) => note(`Not checked in full, ${why}`))}${data.warnings.map((warning) => note(`Warning: ${warning}`))}`;
}

function heaviest(data: ReportData): Html {
  const most = data.heaviest[0]?.tokens ?? 0;
  return html`<ul>${data.heaviest.map(({ path, tokens }) => row(html`<code>${path}</code>`, { size: tokens }, most, `${compact(tokens)} tokens`))}</ul>`;
}

function ledger(stored: StoredLedger): Html {
  const { id, startedAt, calls, tokens, window } = stored;
  const facts = `${id}: ${count(calls, "call")}, ${compact(tokens)} tokens, at worst ${bandOf(peakOf(stored), window)}`;
  return html`<article><h3>${startedAt.slice(0, 16).replace("T", " ")} UTC</h3>${note(facts)}${ledgerChart(stored)}</article>`;
}

function ledgers(data: ReportData): Html {
  if (data.ledgers.length === 0)
    return note("No ledger is saved for this project. The server saves one once a client has called it.");
  return html`${note("What the server sent to the agent, not the agent's whole window.")}<div class="ledgers">${data.ledgers.map(ledger)}</div>`;
}

const SECTIONS = [
  { id: "progress", title: "Progress by spec", write: progress },
  { id: "coverage", title: "Requirement coverage", write: coverage },
  { id: "findings", title: "Check findings", write: findings },
  { id: "heaviest", title: "Heaviest documents", write: heaviest },
  { id: "ledgers", title: "Tokens served", write: ledgers },
];

function tiles(data: ReportData): Html {
  const active = data.specs.filter(({ archived }) => !archived);
  const criteria = sum(data.coverage, (each) => each.criteria);
  const figures = [
    [active.length, "active specs"],
    [`${sum(active, ({ tasks }) => tasks.done)} / ${sum(active, ({ tasks }) => taskCount(tasks))}`, "tasks done"],
    [`${criteria - sum(data.coverage, ({ uncited }) => uncited.length)} / ${criteria}`, "criteria cited"],
    [data.findings.filter(({ severity }) => severity !== "note").length, "errors and warnings"],
  ];
  return html`<ul class="tiles">${figures.map(([figure, label]) => html`<li><b>${figure}</b><span class="soft">${label}</span></li>`)}</ul>`;
}

/** One page with no script and no request to anywhere. */
export function reportPage(data: ReportData): string {
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${data.project}: specbrief report</title><style>${STYLE}</style></head>
<body><header><h1>${data.project}</h1>${note(`specbrief report, ${data.madeAt.slice(0, 16).replace("T", " ")} UTC`)}
<nav aria-label="Sections">${SECTIONS.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav></header>
<main>${tiles(data)}
${SECTIONS.map(({ id, title, write }) => html`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>${write(data)}</section>\n`)}</main></body></html>
`.markup;
}
