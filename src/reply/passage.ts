import { sum } from "../base/collections.js";
import { formatRange, type LineRange, mergeRanges } from "../base/ranges.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { fenceFrame } from "../markdown/framing.js";
import { formatTrail } from "../markdown/outline.js";
import type { Served } from "../tracking/ledger.js";

/** Stands where lines of a passage are left out. */
export const GAP = "…";

export interface Passage extends LineRange {
  readonly path: string;
  readonly trail: string;
  readonly text: string;
  readonly served: readonly Served[];
}

/** A heading that opens the passage is quoted, so it is not repeated in the trail. */
export function trailOf(document: MarkdownDocument, line: number): string {
  const titles = document.trailAt(line);
  const section = document.sectionAt(line);
  return formatTrail(section?.start === line && section !== document.title ? titles.slice(0, -1) : titles);
}

export function headerOf({ path, trail, ...range }: Omit<Passage, "text" | "served">): string {
  return `${path}:${formatRange(range)}${trail && ` (${trail})`}`;
}

export function headerFor(document: MarkdownDocument, { start, end }: LineRange): string {
  return headerOf({ path: document.path, start, end, trail: trailOf(document, start) });
}

export function joinRanges(document: MarkdownDocument, ranges: readonly LineRange[]): LineRange[] {
  return mergeRanges(ranges, (gap) => gap.end - gap.start < 4 && document.isBlank(gap));
}

/** Quotes ranges as one passage, with a gap mark between them. A cut code fence is closed and opened again. */
export function quote(document: MarkdownDocument, ranges: readonly LineRange[]): Passage {
  const runs = joinRanges(document, ranges);
  const texts = runs.map((run) => {
    const { before, after } = fenceFrame(document, run);
    return before + document.text(run) + after;
  });
  const [start = 1, end = 1] = [runs[0]?.start, runs.at(-1)?.end];
  const served = runs.map((run) => ({
    path: document.path,
    hash: document.hash,
    ...run,
    tokens: document.tokens(run),
  }));
  return {
    path: document.path,
    start,
    end,
    trail: trailOf(document, start),
    text: texts.join(`\n${GAP}\n`),
    served,
  };
}

/** A passage that stands for a range, but shows other text: a part of a line, or some of its lines. */
export function partialQuote(
  document: MarkdownDocument,
  { start, end }: LineRange,
  trail: string,
  text: string,
  shown: readonly Omit<Served, "path" | "hash">[],
): Passage {
  const served = shown.map((each) => ({ path: document.path, hash: document.hash, ...each }));

  return { path: document.path, start, end, trail, text, served };
}

export function renderPassage(passage: Passage): string {
  return `${headerOf(passage)}\n${passage.text}`;
}

export function renderPassages(passages: readonly Passage[]): string {
  return passages.map(renderPassage).join("\n\n");
}

export const tokensOf = (passages: readonly Passage[]): number =>
  sum(passages, ({ served }) => sum(served, ({ tokens }) => tokens));

/** The form that typed results carry. */
export function plainPassage({ path, start, end, trail, text }: Passage): Omit<Passage, "served"> {
  return { path, start, end, trail, text };
}
