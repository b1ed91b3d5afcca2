import { getOrAdd } from "../base/collections.js";
import type { TermTable } from "./matches.js";
import { COMPOUND, FIELD_SHIFT, Field, WORD_MASK } from "./token.js";
import { CLOSENESS, FIELDS } from "./weights.js";

export interface Closeness {
  /** The worth of the terms that its best line holds. */
  readonly bestLine: number;
  /** The worth of the terms that its best heading holds, less for a heading that says much else. */
  readonly bestHeading: number;
  /** The worth of neighbouring terms of the query that stand near each other here too. */
  readonly pairs: number;
}

/** Only generated text weakens a match: the headings above a passage are on none of its lines. */
const strengthAt = (token: number, { strengthOf }: TermTable): number =>
  (strengthOf[token & WORD_MASK] as number) * (token >>> FIELD_SHIFT === Field.boilerplate ? FIELDS.boilerplate : 1);

/** How a passage's matches stand to each other. `worth` is by term. */
export function closenessOf(tokens: Uint32Array, table: TermTable, worth: readonly number[]): Closeness {
  // These count terms from 1, as the table does, with a spare place at each end.
  const lastSeen = new Array<number>(worth.length + 2).fill(-CLOSENESS.near);
  const nearness = new Array<number>(worth.length + 2).fill(0);
  const onLine = new Array<number>(worth.length + 2).fill(0);
  let position = 0;
  let bestLine = 0;
  let bestHeading = 0;
  let lineTotal = 0;
  let lineTerms = 0;
  let headingWords = 0;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as number;
    const field = token >>> FIELD_SHIFT;
    if (token === 0) {
      bestLine = Math.max(bestLine, lineTotal);
      if (headingWords > 0)
        bestHeading = Math.max(bestHeading, lineTotal * Math.min(1, (lineTerms + 1) / headingWords));
      if (lineTerms > 0) onLine.fill(0);
      lineTotal = lineTerms = headingWords = 0;
      position += 2;
    }
    if (token === 0 || field === Field.context) continue;
    if (!(token & COMPOUND)) {
      position++;
      if (field === Field.heading) headingWords++;
    }
    const term = table.termOf[token & WORD_MASK] as number;
    if (term === 0) continue;
    const strength = strengthAt(token, table);
    const known = onLine[term] as number;
    if (known === 0) lineTerms++;
    lineTotal += Math.max(0, strength - known) * (worth[term - 1] as number);
    onLine[term] = Math.max(known, strength);
    const after = position - (lastSeen[term - 1] as number);
    const before = position - (lastSeen[term + 1] as number) + 1;
    if (after <= CLOSENESS.near && after > 0)
      nearness[term - 1] = Math.max(nearness[term - 1] as number, strength / Math.sqrt(after));
    if (before <= CLOSENESS.near && before > 1)
      nearness[term] = Math.max(nearness[term] as number, strength / Math.sqrt(before));
    lastSeen[term] = position;
  }
  const pairs = worth.reduce(
    (total, each, term) => total + (nearness[term + 1] ?? 0) * Math.min(each, worth[term + 1] ?? 0),
    0,
  );
  return { bestLine, bestHeading, pairs };
}

/** The terms on each line of a passage and how strongly, by the line's index. Lines without any are left out. */
export function termsByLine(tokens: Uint32Array, table: TermTable): Map<number, Map<number, number>> {
  const lines = new Map<number, Map<number, number>>();
  for (let at = 0, line = 0; at < tokens.length; at++) {
    const token = tokens[at] as number;
    const term = (table.termOf[token & WORD_MASK] as number) - 1;
    if (token === 0) line++;
    if (term < 0 || token >>> FIELD_SHIFT === Field.context) continue;
    const terms = getOrAdd(lines, line, () => new Map());
    terms.set(term, Math.max(terms.get(term) ?? 0, strengthAt(token, table)));
  }
  return lines;
}

export function lineWorth(line: ReadonlyMap<number, number>, worth: readonly number[]): number {
  let total = 0;
  for (const [term, strength] of line) total += strength * (worth[term] ?? 0);
  return total;
}

/** Whether a passage holds these word ids one after another. */
export function holdsPhrase(tokens: Uint32Array, phrase: readonly (number | undefined)[]): boolean {
  const words = tokens.filter((token) => token !== 0 && !(token & COMPOUND) && token >>> FIELD_SHIFT !== Field.context);
  return words.some((_, start) => phrase.every((id, step) => ((words[start + step] ?? 0) & WORD_MASK) === id));
}

/** A passage's words as sorted ids, with repeats. */
export function wordBag(tokens: Uint32Array): Uint32Array {
  const words = new Uint32Array(tokens.length);
  let count = 0;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as number;
    if (token !== 0 && token >>> FIELD_SHIFT !== Field.context) words[count++] = token & WORD_MASK;
  }
  return words.subarray(0, count).sort();
}

/** Whether two passages have at least this share of their words in common. */
export function resemble(a: Uint32Array, b: Uint32Array, share: number): boolean {
  if (Math.min(a.length, b.length) < Math.max(a.length, b.length) * share) return false;
  let shared = 0;
  for (let inA = 0, inB = 0; inA < a.length && inB < b.length; ) {
    const gap = (a[inA] as number) - (b[inB] as number);
    if (gap === 0) shared++;
    if (gap <= 0) inA++;
    if (gap >= 0) inB++;
  }
  return shared >= (a.length + b.length - shared) * share;
}
