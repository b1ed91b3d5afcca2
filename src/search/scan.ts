import type { Term } from "./query.js";
import { FIELD_SHIFT, PASSAGE_FIELDS, type Segment, WORD_MASK } from "./segment.js";

/** What an occurrence counts for in the body, a heading, the headings above, and boilerplate. */
export const FIELD_WEIGHTS = [1, 2, 0.6, 0.2];

/** Looks up, by word id, which term a word satisfies (counting from 1) and how well. */
export interface TermTable {
  readonly termOf: Uint8Array;
  readonly strengthOf: Float32Array;
}

export function termTable(terms: readonly Term[], words: number): TermTable {
  const table = { termOf: new Uint8Array(words), strengthOf: new Float32Array(words) };
  for (const [index, { matches }] of terms.entries()) {
    for (const [id, strength] of matches) {
      if (strength <= (table.strengthOf[id] ?? 0)) continue;
      table.termOf[id] = index + 1;
      table.strengthOf[id] = strength;
    }
  }
  return table;
}

/** The passages that hold any term, as parallel lists. */
export interface Matches {
  readonly segments: number[];
  readonly passages: number[];
  /** For each match, each term's weighted frequency. */
  readonly frequencies: number[];
  /** For each segment, whether its name holds each term. */
  readonly named: Float32Array;
  /** How many passages hold each term. */
  readonly holders: Uint32Array;
  readonly passageCount: number;
  readonly meanLength: number;
}

function countInto(
  counts: Float32Array,
  tokens: Uint32Array,
  from: number,
  to: number,
  { termOf, strengthOf }: TermTable,
): boolean {
  let found = false;
  for (let at = from; at < to; at++) {
    const token = tokens[at] as number;
    const term = termOf[token & WORD_MASK] as number;
    if (term === 0) continue;
    const weight = (strengthOf[token & WORD_MASK] as number) * (FIELD_WEIGHTS[token >>> FIELD_SHIFT] as number);
    counts[term - 1] = (counts[term - 1] as number) + weight;
    found = true;
  }
  return found;
}

export function scanSegments(segments: readonly Segment[], table: TermTable, terms: number): Matches {
  const found = { segments: [] as number[], passages: [] as number[], frequencies: [] as number[] };
  const [named, holders, counts] = [
    new Float32Array(segments.length * terms),
    new Uint32Array(terms),
    new Float32Array(terms),
  ];
  let [passageCount, totalLength] = [0, 0];
  for (let index = 0; index < segments.length; index++) {
    const { tokens, nameLength, passages } = segments[index] as Segment;
    const isNamed = countInto(counts, tokens, 0, nameLength, table);
    if (isNamed) {
      named.set(counts, index * terms);
      counts.fill(0);
    }
    for (let at = 0, from = nameLength; at < passages.length; at += PASSAGE_FIELDS) {
      const to = passages[at + 2] as number;
      // A document whose name alone matches is found by its first passage.
      if (countInto(counts, tokens, from, to, table) || (isNamed && at === 0)) {
        found.segments.push(index);
        found.passages.push(at / PASSAGE_FIELDS);
        for (let term = 0; term < terms; term++) {
          const count = counts[term] as number;
          found.frequencies.push(count);
          if (count > 0 || (at === 0 && named[index * terms + term])) holders[term] = (holders[term] as number) + 1;
          counts[term] = 0;
        }
      }
      from = to;
      totalLength += passages[at + 3] as number;
    }
    passageCount += passages.length / PASSAGE_FIELDS;
  }
  return { ...found, named, holders, passageCount, meanLength: totalLength / Math.max(1, passageCount) || 1 };
}

/** How often each word of the vocabulary occurs now. */
export function countUses(segments: readonly Segment[], words: number): Uint32Array {
  const uses = new Uint32Array(words);
  for (const { tokens } of segments) {
    for (let at = 0; at < tokens.length; at++) {
      const id = (tokens[at] as number) & WORD_MASK;
      uses[id] = (uses[id] as number) + 1;
    }
  }
  uses[0] = 0;
  return uses;
}
