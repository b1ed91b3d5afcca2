import { largest } from "../../base/collections.js";
import type { LineRange } from "../../base/ranges.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { lineWorth } from "../../search/closeness.js";
import type { Hit } from "../../search/search.js";

/** A section of up to this many tokens is read to its end, even where the passage stops sooner. */
const SHORT_SECTION_TOKENS = 500;
/** A line with under this share of what the best one holds of the query matches only in passing. */
const IN_PASSING = 1 / 3;

export interface Extent extends LineRange {
  /** Whether it leaves out other sections of the passage that match too. */
  readonly isPart?: boolean;
}

/** The ranges that could be quoted for a hit without a gap, the most wanted first. */
export interface Extents {
  readonly ifLeading: Extent[];
  readonly ifWeaker: Extent[];
}

const span = (a: LineRange, b: LineRange): LineRange => ({
  start: Math.min(a.start, b.start),
  end: Math.max(a.end, b.end),
});

const cut = (range: LineRange, to: LineRange): LineRange => ({
  start: Math.max(range.start, to.start),
  end: Math.min(range.end, to.end),
});

export function extentsOf(document: MarkdownDocument, hit: Hit, worth: readonly number[]): Extents {
  const passage = cut(hit, document.whole);
  // A document's title names all of it, and so points to no one place.
  const matches = [...hit.lines]
    .map(([offset, terms]) => ({ line: hit.start + offset, worth: lineWorth(terms, worth) }))
    .filter(({ line }) => line <= passage.end && line !== document.title?.start);
  const most = largest(matches, (match) => match.worth);
  const best = matches.find((match) => match.worth === most)?.line;
  const section = best === undefined ? undefined : document.sectionAt(best);
  if (!section) return { ifLeading: [passage], ifWeaker: [passage] };

  // Short sections share a passage only because they are neighbours. Those at its ends that match only in passing stay out.
  const matching = matches
    .filter((match) => match.worth >= most * IN_PASSING)
    .map(({ line }) => cut(document.sectionAt(line) ?? passage, passage))
    .reduce(span);
  const isShort = document.tokens(section) <= SHORT_SECTION_TOKENS;
  // A heading that matches best asks for its section, with all that is under it and no more.
  const whole = !isShort ? [] : section.start === best ? [section] : [span(section, matching)];
  const part = { ...cut(section, passage), isPart: true };
  return { ifLeading: [...whole, matching, part], ifWeaker: [matching, part] };
}
