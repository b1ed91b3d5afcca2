// The pieces that the report's sections are made of.

import { count } from "../../base/text.js";
import { type Content, type Html, html } from "./html.js";

/** A longer list is folded after this many. */
const SHOWN = 12;
const DAY = 86_400_000;

export const note = (content: Content): Html => html`<p class="soft">${content}</p>`;

/** One of our messages, with what it holds in backticks as code. */
export function sentence(text: string): Html {
  return html`${text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}

export function codes(names: readonly string[], most: number): Html {
  const rest = names.length > most && html` <span class="soft more">and ${names.length - most} more</span>`;
  return html`${names.slice(0, most).map((name, index) => html`${index > 0 && " "}<code class="chip">${name}</code>`)}${rest}`;
}

/** The figure beside a bar says the same, so the bar is hidden from screen readers. */
export function bar(parts: Record<string, number>, whole: number): Html {
  const fills = Object.entries(parts).map(
    ([kind, amount]) =>
      html`<span class="${kind}" style="width:${((100 * amount) / Math.max(1, whole)).toFixed(1)}%"></span>`,
  );
  return html`<div class="bar" aria-hidden="true">${fills}</div>`;
}

export function meter(label: Content, fill: Html | false, figure: Content, below?: Content): Html {
  return html`<li class="row"><div>${label}</div>${fill || html`<div></div>`}<div class="figure">${figure}</div>${below && html`<div class="below">${below}</div>`}</li>`;
}

export const list = (items: readonly Html[]): Html => html`<ul>${items}</ul>`;

export function folded(summary: string, items: readonly Html[], wrap = list): Html | false {
  return items.length > 0 && html`<details><summary>${summary}</summary>${wrap(items)}</details>`;
}

export function longList(items: readonly Html[], wrap = list): Html | false {
  const shown = items.length > SHOWN + 2 ? SHOWN : items.length;
  return (
    shown > 0 && html`${wrap(items.slice(0, shown))}${folded(`${items.length - shown} more`, items.slice(shown), wrap)}`
  );
}

export function ago(time: string, now: string): Html {
  const days = Math.floor((Date.parse(now) - Date.parse(time)) / DAY);
  const span =
    days < 60
      ? count(days, "day")
      : days < 730
        ? count(Math.round(days / 30.4), "month")
        : count(Math.round(days / 365), "year");
  return html`<time datetime="${time}" title="${time.slice(0, 10)}">${days < 1 ? "today" : `${span} ago`}</time>`;
}
