import type { Excerpt } from "../../model/documents.js";
import type { Budget } from "../../reply/budget.js";
import { cutLine, fit } from "../../reply/fit.js";
import type { Passage } from "../../reply/passage.js";

const MIN_PAGE_TOKENS = 60;

/** An excerpt's index, a line in it and a column in that line. */
export type PageOffset = readonly [number, number, number];

export interface Page {
  readonly passages: Passage[];
  readonly rest: Excerpt[];
  readonly next: PageOffset | undefined;
}

/** Reads on from a position for as long as `room` lasts. Each page shows something, so that paging always ends. */
export function readPage(
  budget: Budget,
  excerpts: readonly Excerpt[],
  [first, line, column]: PageOffset,
  room: number,
): Page {
  const from = ({ document, ranges }: Excerpt, start: number): Excerpt => ({
    document,
    ranges: ranges
      .filter(({ end }) => end >= start)
      .map((range) => ({ start: Math.max(range.start, start), end: range.end })),
  });
  const passages: Passage[] = [];
  const stop = budget.left - room;
  for (let index = first; index < excerpts.length; index++) {
    let excerpt = from(excerpts[index] as Excerpt, index === first ? line : 0);
    const opening = excerpt.ranges[0]?.start;
    if (opening === undefined) continue;
    const stopAt = (rest: Excerpt, at = 0): Page => ({
      passages,
      rest: [rest, ...excerpts.slice(index + 1)],
      next: [index, rest.ranges[0]?.start ?? 0, at],
    });
    if (passages.length > 0 && budget.left - stop < MIN_PAGE_TOKENS) return stopAt(excerpt);
    const resumes = index === first && column > 0;
    const fitted = resumes ? undefined : fit(budget, excerpt, budget.left - stop);
    if (fitted && (fitted.passages.length > 0 || passages.length > 0)) {
      passages.push(...fitted.passages);
      if (fitted.omitted.ranges.length > 0) return stopAt(fitted.omitted, fitted.column);
      continue;
    }
    const cut = cutLine(budget, excerpt.document, opening, resumes ? column : 0, budget.left - stop);
    passages.push(cut.passage);
    budget.spend(budget.left - stop);
    if (cut.column !== undefined) return stopAt(excerpt, cut.column);
    excerpt = from(excerpt, opening + 1);
    if (excerpt.ranges.length > 0) return stopAt(excerpt);
  }
  return { passages, rest: [], next: undefined };
}
