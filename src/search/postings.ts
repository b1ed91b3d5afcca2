import { FIELD_SHIFT, fieldWeights, WORD_MASK } from "./token.js";

/** A posting is a part's number, then its weighted count of the word in tenths. */
export const COUNT_BITS = 10;
export const MAX_COUNT = (1 << COUNT_BITS) - 1;
const PARTS = 2 ** (32 - COUNT_BITS);

/** For each word of one document, the parts that hold it. */
export interface Postings {
  readonly words: Uint32Array;
  /** Where each word's entries end. */
  readonly ends: Uint32Array;
  readonly entries: Uint32Array;
}

/** `partEnds` says where in `tokens` each part ends. */
export function invert(tokens: Uint32Array, partEnds: readonly number[]): Postings {
  const weights = fieldWeights();
  // One number for each occurrence, which sorts by word and then by part.
  const keys = new Float64Array(tokens.length);
  for (let at = 0, part = 0; at < tokens.length; at++) {
    while (at >= (partEnds[part] as number)) part++;
    const token = tokens[at] as number;
    keys[at] = ((token & WORD_MASK) * PARTS + part) * weights.length + (token >>> FIELD_SHIFT);
  }
  keys.sort();

  const words: number[] = [];
  const ends: number[] = [];
  const entries: number[] = [];
  let count = 0;
  for (let at = 0; at < keys.length; at++) {
    const place = Math.floor((keys[at] as number) / weights.length);
    count += weights[(keys[at] as number) - place * weights.length] as number;
    if (at + 1 < keys.length && (keys[at + 1] as number) < (place + 1) * weights.length) continue;
    const word = Math.floor(place / PARTS);
    entries.push((place - word * PARTS) * (MAX_COUNT + 1) + Math.min(MAX_COUNT, Math.round(count * 10)));
    if (words.at(-1) !== word) words.push(word);
    ends[words.length - 1] = entries.length;
    count = 0;
  }
  return { words: new Uint32Array(words), ends: new Uint32Array(ends), entries: new Uint32Array(entries) };
}
