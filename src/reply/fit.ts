import { sum } from "../base/collections.js";
import { type LineRange, subtractRanges } from "../base/ranges.js";
import { estimateTokens, startWithin } from "../base/tokens.js";
import type { MarkdownDocument } from "../markdown/document.js";
import type { Excerpt } from "../model/documents.js";
import type { Named } from "../model/spec.js";
import type { Budget } from "./budget.js";
import { GAP, headerFor, joinRanges, type Passage, partialQuote, quote, trailOf } from "./passage.js";

/** Opening and closing a fence that is cut. */
const FRAME_TOKENS = 8;
const MIN_LINE_TOKENS = 12;

export interface Fitted {
  readonly passages: Passage[];
  readonly omitted: Excerpt;
  /** Where a line too long for the budget was cut. */
  readonly column?: number;
}

export function wholeDocument(document: MarkdownDocument): Excerpt {
  const range = document.trim(document.whole);
  // Front matter opens with what would otherwise be trimmed as a rule.
  return { document, ranges: range.start <= range.end ? [range] : [] };
}

/** A spec's document, without what belongs to others that share it. */
export function ownPart({ shares }: Named, document: MarkdownDocument): Excerpt {
  return shares?.path === document.path ? { document, ranges: [document.trim(shares)] } : wholeDocument(document);
}

export function costOf(budget: Budget, { document, ranges }: Excerpt): number {
  return sum(
    joinRanges(document, ranges),
    (range) => budget.cost(headerFor(document, range)) + budget.costOfLines(document, range) + 1,
  );
}

/**
 * The longest start of a range that costs at most `room`. It ends between blocks, and not on a heading. A block is
 * only cut, between its lines, where `splits` says that nothing else would be shown.
 */
export function startOf(
  budget: Budget,
  document: MarkdownDocument,
  range: LineRange,
  room: number,
  splits: boolean,
): LineRange | undefined {
  const fits = (end: number, extra = 0): boolean =>
    budget.costOfLines(document, { start: range.start, end }) + extra <= room;
  let end: number | undefined;
  for (const block of document.blocksIn(range)) {
    if (fits(block.end, block.kind === "fence" ? FRAME_TOKENS : 0)) {
      if (block.kind !== "heading" && block.kind !== "rule" && block.kind !== "tag") end = block.end;
      continue;
    }
    const isOversized = budget.costOfLines(document, block) > budget.total * 0.6;
    if (!isOversized && !(splits && end === undefined)) break;
    for (let line = block.start + Number(block.kind === "fence"); line <= block.end && fits(line, FRAME_TOKENS); line++)
      end = line;
    // Whatever stands before a line too long for any reply must still get through.
    if (isOversized && splits && end === undefined && block.start > range.start && fits(block.start - 1))
      end = block.start - 1;
    break;
  }
  return end === undefined ? undefined : { start: range.start, end };
}

/** As much of one line as fits, from a column on. */
export function cutLine(
  budget: Budget,
  document: MarkdownDocument,
  line: number,
  from: number,
  room: number,
): { passage: Passage; column: number | undefined } {
  const range = { start: line, end: line };
  const rest = document.text(range).slice(from);
  const tokens = Math.max(1, room - budget.cost(headerFor(document, range)) - 4);
  const text = startWithin(rest, tokens, budget.characters(tokens)) || ([...rest.slice(0, 2)][0] ?? "");
  const isCut = text.length < rest.length;
  const marked = (from > 0 ? GAP : "") + text + (isCut ? GAP : "");
  return {
    passage: partialQuote(document, range, trailOf(document, line), marked, [
      { ...range, tokens: estimateTokens(text) },
    ]),
    column: isCut ? from + text.length : undefined,
  };
}

/**
 * Quotes what fits in `room`, and charges the budget. `order` lists parts of the excerpt, most wanted first.
 * Without it the excerpt is read from its start.
 */
export function fit(budget: Budget, excerpt: Excerpt, room: number, order?: () => readonly LineRange[]): Fitted {
  const { document } = excerpt;
  const ranges = joinRanges(document, excerpt.ranges);
  const whole = costOf(budget, excerpt);
  if (whole <= room) {
    budget.spend(whole);
    return { passages: ranges.map((range) => quote(document, [range])), omitted: { document, ranges: [] } };
  }

  const chosen: LineRange[] = [];
  let left = room;
  for (const unit of order?.() ?? ranges) {
    const last = chosen.at(-1);
    const continues = last !== undefined && joinRanges(document, [last, unit]).length === 1;
    const header = continues ? 0 : budget.cost(headerFor(document, unit)) + 1;
    const frame = document.isProse(unit.start) && document.isProse(unit.end) ? 0 : FRAME_TOKENS;
    const isWhole = header + frame + budget.costOfLines(document, unit) <= left;
    const taken = isWhole ? unit : startOf(budget, document, unit, left - header - frame, chosen.length === 0);
    if (taken) {
      chosen.push(taken);
      left -= header + frame + budget.costOfLines(document, taken);
    } else if (
      chosen.length === 0 &&
      left - header >= MIN_LINE_TOKENS &&
      document.tokens({ start: unit.start, end: unit.start }) > left - header - FRAME_TOKENS
    ) {
      const { passage, column } = cutLine(budget, document, unit.start, 0, left);
      budget.spend(room);
      return {
        passages: [passage],
        omitted: { document, ranges: column === undefined ? remainder(excerpt, [passage]) : ranges },
        column,
      };
    }
    if (!isWhole) break;
  }
  budget.spend(room - left);
  return {
    passages: joinRanges(document, chosen).map((range) => quote(document, [range])),
    omitted: { document, ranges: remainder(excerpt, joinRanges(document, chosen)) },
  };
}

export function remainder({ document, ranges }: Excerpt, shown: readonly LineRange[]): LineRange[] {
  return subtractRanges(ranges, shown)
    .map((range) => document.trim(range))
    .filter(({ start, end }) => start <= end);
}
