import { FIELD_WEIGHTS, type TermTable } from "./scan.js";
import { FIELD_SHIFT, Field, WORD_MASK } from "./segment.js";
import { COMPOUND } from "./vocabulary.js";

export interface Closeness {
  /** For each line, the terms that it holds and how strongly. */
  readonly lines: Map<number, number>[];
  /** The worth of the terms that its best line holds. */
  readonly bestLine: number;
  /** The worth of the terms that its best heading holds, less for a heading that says much else. */
  readonly bestHeading: number;
  /** The worth of neighbouring terms of the query that stand near each other here too. */
  readonly pairs: number;
}

const NEAR = 6;

/** How a passage's matches stand to each other. `worth` is by term. */
export function closenessOf(
  tokens: Uint32Array,
  { termOf, strengthOf }: TermTable,
  worth: readonly number[],
): Closeness {
  const lines: Map<number, number>[] = [];
  const lastSeen = worth.map(() => Number.NEGATIVE_INFINITY);
  const nearness = worth.map(() => 0);
  let line = new Map<number, number>();
  let [position, bestLine, bestHeading, headingWords] = [0, 0, 0, 0];
  for (const token of tokens) {
    const field = token >>> FIELD_SHIFT;
    if (field === Field.context) continue;
    if (token === 0) {
      const total = lineWorth(line, worth);
      bestLine = Math.max(bestLine, total);
      if (headingWords > 0) bestHeading = Math.max(bestHeading, total * Math.min(1, (line.size + 1) / headingWords));
      lines.push(line);
      [line, headingWords, position] = [line.size > 0 ? new Map() : line, 0, position + 2];
      if (line === lines.at(-1)) lines[lines.length - 1] = NO_TERMS;
      continue;
    }
    if (!(token & COMPOUND)) {
      position++;
      if (field === Field.heading) headingWords++;
    }
    const term = (termOf[token & WORD_MASK] ?? 0) - 1;
    if (term < 0) continue;
    const strength = (strengthOf[token & WORD_MASK] ?? 0) * Math.min(1, FIELD_WEIGHTS[field] ?? 1);
    line.set(term, Math.max(line.get(term) ?? 0, strength));
    const [after, before] = [position - (lastSeen[term - 1] ?? -NEAR), position - (lastSeen[term + 1] ?? -NEAR) + 1];
    if (after <= NEAR && after > 0) nearness[term - 1] = Math.max(nearness[term - 1] ?? 0, strength / Math.sqrt(after));
    if (before <= NEAR && before > 1) nearness[term] = Math.max(nearness[term] ?? 0, strength / Math.sqrt(before));
    lastSeen[term] = position;
  }
  const pairs = nearness.reduce(
    (total, near, term) => total + near * Math.min(worth[term] ?? 0, worth[term + 1] ?? 0),
    0,
  );
  return { lines, bestLine, bestHeading, pairs };
}

const NO_TERMS = new Map<number, number>();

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

export function wordSet(tokens: Uint32Array): Set<number> {
  const words = new Set<number>();
  for (const token of tokens) if (token !== 0 && token >>> FIELD_SHIFT !== Field.context) words.add(token & WORD_MASK);
  return words;
}

/** The share of their words that two passages have in common. */
export function resemblance(a: ReadonlySet<number>, b: ReadonlySet<number>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared / Math.max(1, a.size + b.size - shared);
}
