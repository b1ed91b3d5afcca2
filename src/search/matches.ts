import { COUNT_BITS, MAX_COUNT } from "./postings.js";
import type { Term } from "./query.js";
import { PASSAGE_FIELDS, type Segment } from "./segment.js";

/** Looks up, by word id, which term a word satisfies (counting from 1) and how well. */
export interface TermTable {
  readonly termOf: Uint8Array;
  readonly strengthOf: Float32Array;
  /** The ids of the words that satisfy any, in rising order. */
  readonly wanted: Uint32Array;
}

let table: Omit<TermTable, "wanted"> = { termOf: new Uint8Array(0), strengthOf: new Float32Array(0) };

/** Valid until the next call: fresh memory for each query would cost more than the query. */
export function termTable(terms: readonly Term[], words: number): TermTable {
  if (table.termOf.length < words)
    table = { termOf: new Uint8Array(words * 2), strengthOf: new Float32Array(words * 2) };
  table.termOf.fill(0);
  for (const [index, { matches }] of terms.entries()) {
    for (const [id, strength] of matches) {
      if (table.termOf[id] !== 0 && strength <= (table.strengthOf[id] ?? 0)) continue;
      table.termOf[id] = index + 1;
      table.strengthOf[id] = strength;
    }
  }
  const wanted = new Set(terms.flatMap(({ matches }) => [...matches.keys()]));
  return { termOf: table.termOf, strengthOf: table.strengthOf, wanted: Uint32Array.from(wanted).sort() };
}

/** The first place from `from` on whose word is not below this one. */
function placeOf(words: Uint32Array, word: number, from: number): number {
  let low = from;
  let high = words.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((words[middle] as number) < word) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The passages that hold any term, as parallel lists. */
export interface Matches {
  readonly segments: number[];
  readonly passages: number[];
  /** For each match, each term's weighted frequency. */
  readonly frequencies: number[];
  /** For each segment, whether its name holds each term. */
  readonly named: Uint8Array;
  /** How many passages hold each term. */
  readonly holders: Uint32Array;
  passageCount: number;
  totalLength: number;
}

function matchSegment(
  found: Matches,
  index: number,
  { postings, passages }: Segment,
  { termOf, strengthOf, wanted }: TermTable,
): void {
  const { words, ends, entries } = postings;
  const terms = found.holders.length;
  let rows: Map<number, number> | undefined;
  for (let next = 0, at = 0; next < wanted.length; next++) {
    const word = wanted[next] as number;
    at = placeOf(words, word, at);
    if (at === words.length) return;
    if (words[at] !== word) continue;
    const term = (termOf[word] as number) - 1;
    for (let entry = at > 0 ? (ends[at - 1] as number) : 0; entry < (ends[at] as number); entry++) {
      const part = (entries[entry] as number) >>> COUNT_BITS;
      // Part 0 is the document's name. A document that only its name matches is found by its first passage.
      const passage = Math.max(0, part - 1);
      if (passages.length === 0) continue;
      rows ??= new Map();
      let row = rows.get(passage);
      if (row === undefined) {
        row = found.frequencies.length;
        rows.set(passage, row);
        found.segments.push(index);
        found.passages.push(passage);
        for (let each = 0; each < terms; each++) found.frequencies.push(0);
      }
      const known = found.frequencies[row + term] as number;
      if (known === 0 && !(passage === 0 && found.named[index * terms + term]))
        found.holders[term] = (found.holders[term] as number) + 1;
      if (part === 0) found.named[index * terms + term] = 1;
      else
        found.frequencies[row + term] =
          known + (((entries[entry] as number) & MAX_COUNT) / 10) * (strengthOf[word] as number);
    }
  }
}

export function scanSegments(segments: readonly Segment[], lookup: TermTable, terms: number): Matches {
  const named = new Uint8Array(segments.length * terms);
  const holders = new Uint32Array(terms);
  const found: Matches = {
    segments: [],
    passages: [],
    frequencies: [],
    named,
    holders,
    passageCount: 0,
    totalLength: 0,
  };
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index] as Segment;
    matchSegment(found, index, segment, lookup);
    found.passageCount += segment.passages.length / PASSAGE_FIELDS;
    found.totalLength += segment.length;
  }
  return found;
}

/** In how many passages each word of the vocabulary occurs now. */
export function countUses(segments: readonly Segment[], vocabularySize: number): Uint32Array {
  const uses = new Uint32Array(vocabularySize);
  for (const {
    postings: { words, ends },
  } of segments) {
    for (let at = 0; at < words.length; at++) {
      const word = words[at] as number;
      uses[word] = (uses[word] as number) + (ends[at] as number) - (ends[at - 1] ?? 0);
    }
  }
  uses[0] = 0;
  return uses;
}
