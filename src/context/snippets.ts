import { holds } from "../base/ranges.js";
import { characterBoundary } from "../base/text.js";
import { estimateTokens, startWithin } from "../base/tokens.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { formatTrail } from "../markdown/outline.js";
import { lineWorth } from "../search/closeness.js";
import type { Found, Hit } from "../search/search.js";
import { fold, stemOf } from "../search/tokenizer.js";
import { GAP, type Passage, partialQuote } from "./reply/passage.js";

const LEAD_CHARACTERS = 50;
const MIN_TOKENS = 10;
const NO_TERMS: ReadonlyMap<number, number> = new Map();
/** Fence lines, lone tags, comments and lines without a word. */
const NO_CONTENT = /^\s*(?:```|~~~|<\/?[\w-]+>\s*$|<!--)|^[\s|:*_=─-]*$/;

/** The part of a long line around its first match. */
function around(line: string, words: readonly string[], tokens: number): string {
  const lower = line.length > 20_000 ? line.toLowerCase() : fold(line);
  const at = words.map((word) => lower.indexOf(stemOf(word).slice(0, 12))).find((index) => index >= 0) ?? 0;
  const opening = startWithin(line, tokens);
  const space = line.indexOf(" ", at - LEAD_CHARACTERS);
  const from =
    at + 20 < opening.length
      ? 0
      : characterBoundary(line, space >= 0 && space < at ? space + 1 : Math.max(0, at - LEAD_CHARACTERS / 3) | 0);
  const text = from === 0 ? opening : startWithin(line.slice(from, from + tokens * 16), tokens);
  return (from > 0 ? GAP : "") + text + (from + text.length < line.length ? GAP : "");
}

/** The lines of a hit that matter most, in file order, within `room` tokens. */
export function snippetOf(document: MarkdownDocument, hit: Hit, { words, worth }: Found, room: number): Passage {
  const end = Math.min(hit.end, document.lines.length);
  const isContent = (line: number): boolean => !NO_CONTENT.test(document.line(line).slice(0, 200));
  const isHeading = (line: number): boolean => document.blockAt(line)?.kind === "heading";
  const lines = Array.from({ length: Math.max(0, end - hit.start + 1) }, (_, offset) => hit.start + offset).filter(
    isContent,
  );
  const termsAt = (line: number): ReadonlyMap<number, number> => hit.lines.get(line - hit.start) ?? NO_TERMS;

  const shown = new Map<number, string>();
  const wanted = [...worth];
  let left = room;
  const show = (line: number): void => {
    const text = document.lines[line - 1] ?? "";
    const whole = text.length > room * 16 ? Number.POSITIVE_INFINITY : estimateTokens(text) + 1;
    const most = Math.min(left, Math.max(room * 0.6, 40));
    if (whole > most && most < MIN_TOKENS * 2 && shown.size > 0) {
      left = 0;
      return;
    }
    const matched = [...termsAt(line).keys()]
      .sort((a, b) => (worth[b] ?? 0) - (worth[a] ?? 0))
      .map((term) => words[term] ?? "");
    shown.set(line, whole <= most ? text : around(text, matched, most - 3));
    left -= Math.min(whole, most) + 1;
    // Once a word has been seen, a line that brings another is worth more.
    for (const term of termsAt(line).keys()) wanted[term] = (wanted[term] ?? 0) * 0.5;
  };

  const body = lines.filter((line) => !isHeading(line));
  const bestOf = (some: readonly number[], by: readonly number[]): number | undefined =>
    some.length === 0
      ? undefined
      : some.reduce((top, line) => (lineWorth(termsAt(line), by) > lineWorth(termsAt(top), by) ? line : top));
  const best = lineWorth(
    termsAt(
      bestOf(
        lines.filter((line) => line !== document.title?.start),
        worth,
      ) ?? 0,
    ),
    worth,
  );
  // A line under a matching heading shares in that match.
  const standing = (line: number): number =>
    lineWorth(termsAt(line), worth) + lineWorth(termsAt(document.sectionAt(line)?.start ?? 0), worth) / 2;
  const matching = body
    .filter((line) => termsAt(line).size > 0 && standing(line) >= best * 0.5)
    .sort((a, b) => standing(b) - standing(a));
  while (left >= MIN_TOKENS) {
    const next = bestOf(
      matching.filter((line) => !shown.has(line)),
      wanted,
    );
    if (next === undefined) break;
    show(next);
  }
  // What follows a match, or a matching heading, is usually the answer.
  const anchor =
    [...shown.keys()][0] ??
    bestOf(
      lines.filter((line) => termsAt(line).size > 0),
      worth,
    ) ??
    0;
  const hasMatch = shown.size > 0;
  const generated = hit.ref.taskFormat?.boilerplate?.(document, hit) ?? [];
  const following = body.filter((line) => line > anchor);
  const section = document.sectionAt(shown.size > 0 ? anchor : (following[0] ?? anchor));
  for (const line of following.length > 0 || shown.size > 0 ? following : body.length > 0 ? body : lines) {
    const isApart =
      document.sectionAt(line) !== section ||
      (hasMatch && (room - left > room / 2 || generated.some((range) => holds(range, line))));
    if (shown.size > 0 && isApart) break;
    if (left < Math.max(MIN_TOKENS, shown.size > 0 ? room * 0.3 : 0)) break;
    if (!shown.has(line)) show(line);
  }

  const order = [...shown.keys()].sort((a, b) => a - b);
  const text = order.map((line, index) => {
    const skips = index > 0 && lines.indexOf(line) > lines.indexOf(order[index - 1] ?? 0) + 1;
    const isNewSection = index > 0 && document.sectionAt(line) !== document.sectionAt(order[index - 1] ?? 0);
    const gap = isNewSection ? `${GAP} (${formatTrail(document.trailAt(line).slice(-2))})\n` : skips ? `${GAP}\n` : "";
    return gap + shown.get(line);
  });
  const served = order.map((line) => ({ start: line, end: line, tokens: estimateTokens(shown.get(line) ?? "") }));
  const passage = partialQuote(document, { start: hit.start, end: Math.max(hit.start, end) }, text.join("\n"), served);
  return {
    ...passage,
    trail: formatTrail(document.trailAt(order[0] ?? hit.start)) || (document.title?.title.slice(0, 70) ?? ""),
  };
}
