import { readPackageFile } from "./installation.js";
import { characterBoundary } from "./text.js";
import { EMPTY_HASH, extendHash, hasToken, TABLE_FILE } from "./token-table.js";

const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const SPACE = 4;
const NEWLINE = 5;
const MARK = 6;

const LONGEST_MATCH = 16;
/** Taking the longest known token each time splits a rare word into slightly fewer tokens than o200k does. */
const SPLIT_PENALTY = 1.1;

let vocabulary: Uint16Array | undefined;
const kinds = new Uint8Array(0x10000);

function loadVocabulary(): Uint16Array {
  const { buffer, byteOffset, length } = readPackageFile(`dist/${TABLE_FILE}`);
  return new Uint16Array(buffer, byteOffset, length / Uint16Array.BYTES_PER_ELEMENT);
}

function classify(code: number): number {
  const character = String.fromCharCode(code);
  let kind = MARK;
  if (code === 10 || code === 13) kind = NEWLINE;
  else if (/\s/.test(character)) kind = SPACE;
  else if (/\d/.test(character)) kind = DIGIT;
  else if (character !== character.toLowerCase()) kind = UPPER;
  else if (code < 128 ? /[a-z]/.test(character) : /[\p{L}\p{M}]/u.test(character)) kind = LOWER;
  kinds[code] = kind;
  return kind;
}

function kindAt(text: string, index: number): number {
  if (index >= text.length) return 0;
  const code = text.charCodeAt(index);
  return kinds[code] || classify(code);
}

function skip(text: string, from: number, kind: number): number {
  let index = from;
  while (kindAt(text, index) === kind) index++;
  return index;
}

/** Where the piece that starts here ends. o200k cuts text into such pieces first, and no token spans two. */
function pieceEnd(text: string, start: number): number {
  const kind = kindAt(text, start);
  if (kind <= UPPER) return skip(text, skip(text, start, UPPER), LOWER);
  const next = kindAt(text, start + 1);
  if (kind === DIGIT) return start + (next !== DIGIT ? 1 : kindAt(text, start + 2) === DIGIT ? 3 : 2);
  if (kind !== NEWLINE && (next === LOWER || next === UPPER)) return skip(text, skip(text, start + 1, UPPER), LOWER);
  if (kind === MARK || (next === MARK && text[start] === " ")) return skip(text, skip(text, start + 1, MARK), NEWLINE);
  const end = skip(text, start, SPACE);
  if (kindAt(text, end) === NEWLINE) return skip(text, end, NEWLINE);
  return Math.max(start + 1, end - 1);
}

/** A character that is no token takes up to one for each of its UTF-8 bytes. */
function byteTokens(code: number): number {
  if (code < 0x80) return 1;
  return code < 0x800 || (code >= 0xd800 && code <= 0xdfff) ? 1.8 : 2.7;
}

function splitTokens(table: Uint16Array, text: string, start: number, end: number): number {
  let tokens = 0;
  for (let from = start; from < end; ) {
    let matchEnd = from;
    const limit = Math.min(end, from + LONGEST_MATCH);
    // A longer token seldom lies beyond a few misses.
    for (let index = from, hash = EMPTY_HASH; index < limit && index < matchEnd + 4; index++) {
      hash = extendHash(hash, text.charCodeAt(index));
      if (hasToken(table, hash)) matchEnd = index + 1;
    }
    tokens += matchEnd > from ? 1 : byteTokens(text.charCodeAt(from));
    from = Math.max(matchEnd, from + 1);
  }
  return tokens * SPLIT_PENALTY;
}

function pieceTokens(table: Uint16Array, text: string, start: number, end: number): number {
  let hash = EMPTY_HASH;
  for (let index = start; index < end; index++) hash = extendHash(hash, text.charCodeAt(index));
  return end - start <= 32 && hasToken(table, hash) ? 1 : splitTokens(table, text, start, end);
}

/** Close to the o200k count in any script, without loading a tokenizer. The result may be fractional. */
export function tokenWeight(text: string): number {
  vocabulary ??= loadVocabulary();
  let tokens = 0;
  for (let start = 0; start < text.length; ) {
    const end = pieceEnd(text, start);
    tokens += pieceTokens(vocabulary, text, start, end);
    start = end;
  }
  return tokens;
}

export function estimateTokens(text: string): number {
  return Math.ceil(tokenWeight(text));
}

/** The longest start of `text` within both limits. */
export function startWithin(text: string, tokens: number, characters = Number.POSITIVE_INFINITY): string {
  vocabulary ??= loadVocabulary();
  const limit = Math.floor(Math.min(text.length, characters));
  let end = 0;
  let left = tokens;
  while (end < limit) {
    // A long run of letters, as in Chinese, is taken a few at a time.
    const next = characterBoundary(text, Math.min(limit, end + pieceEnd(text.slice(end, end + 4 * LONGEST_MATCH), 0)));
    const cost = pieceTokens(vocabulary, text, end, next);
    if (next <= end) break;
    if (cost > left)
      return text.slice(
        0,
        next - end > 12 ? characterBoundary(text, end + Math.floor((0.8 * (next - end) * left) / cost)) : end,
      );
    [end, left] = [next, left - cost];
  }
  return text.slice(0, end);
}
