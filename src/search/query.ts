import { distance } from "fastest-levenshtein";
import { compareText } from "../base/text.js";
import { isUnspaced, runsOf, stemOf, wordsOf, worthOf } from "./tokenizer.js";
import type { Vocabulary } from "./vocabulary.js";
import { STAND_INS } from "./weights.js";

const MAX_TERMS = 120;

/** One thing that a query asks for, and the words that satisfy it. */
export interface Term {
  readonly word: string;
  readonly weight: number;
  /** A whole identifier, or two words written as one: a match adds to the score, but none is expected. */
  readonly isBonus: boolean;
  /** How well each word id stands for it, up to 1. */
  readonly matches: Map<number, number>;
}

export interface Query {
  readonly terms: Term[];
  /** The words of each quoted phrase, which a hit must hold in order. */
  readonly phrases: string[][];
}

const partsOf = (text: string): string[] => runsOf(text).flatMap((run) => wordsOf(run).parts);

export function parseQuery(text: string, vocabulary: Vocabulary): Query {
  const terms = new Map<string, Term>();
  const add = (word: string, weight: number, isBonus: boolean): void => {
    if (weight === 0 || terms.has(stemOf(word)) || terms.size >= MAX_TERMS) return;
    const exact = vocabulary.idOf(word);
    const matches = new Map(vocabulary.formsOf(word).map((id) => [id, id === exact ? 1 : STAND_INS.otherForm]));
    terms.set(stemOf(word), { word, weight, isBonus, matches });
  };
  const runs = runsOf(text).map(wordsOf);
  const parts = runs.flatMap((words) => words.parts);
  const onlyStopWords = parts.every((word) => worthOf(word) === 0);
  for (const word of parts) add(word, onlyStopWords ? 1 : worthOf(word), false);
  for (const word of runs.flatMap((words) => words.compounds)) add(word, 1, true);
  for (const [index, word] of parts.entries()) {
    const next = parts[index + 1];
    if (next && worthOf(word) === 1 && worthOf(next) === 1) add(word + next, STAND_INS.joined, true);
  }
  const phrases = [...text.matchAll(/["“「]([^"“”「」]+)["”」]/g)].map(([, phrase]) => partsOf(phrase ?? ""));
  return {
    terms: [...terms.values()],
    phrases: phrases.filter((words) => words.length > 0 && !(words.length === 1 && words[0]?.length === 1)),
  };
}

function isTransposition(a: string, b: string): boolean {
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  return a.length === b.length && a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}

function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && isTransposition(a, b) ? 1 : edits;
}

/** The words in use that are within `most` edits, nearest first and then commonest first. */
export function similarWords(
  word: string,
  most: number,
  vocabulary: Vocabulary,
  uses: Uint32Array,
): { word: string; edits: number }[] {
  const found: { word: string; edits: number; uses: number }[] = [];
  for (const [id, other] of vocabulary.words.entries()) {
    if (!uses[id] || Math.abs(other.length - word.length) > most || other.charCodeAt(0) > 0x2e7f) continue;
    const edits = editsBetween(word, other);
    if (edits <= most) found.push({ word: other, edits, uses: uses[id] });
  }
  return found.sort((a, b) => a.edits - b.edits || b.uses - a.uses || compareText(a.word, b.word));
}

/**
 * Lets a term that no document holds match the words that it is a slip for, or a part of.
 * Gives the word that it was read as, where it was a slip.
 */
export function loosen({ word, matches }: Term, vocabulary: Vocabulary, uses: Uint32Array): string | undefined {
  if (word.length >= 3 || (word.length === 1 && isUnspaced(word))) {
    for (const [id, other] of vocabulary.words.entries()) {
      if (uses[id] && other.includes(word))
        matches.set(id, other.startsWith(word) ? STAND_INS.prefix : STAND_INS.infix);
    }
  }
  if (word.length < 4 || /\d/.test(word) || [...matches.keys()].some((id) => uses[id])) return undefined;
  // A word that the project merely never uses is often one letter from another: slips keep the first letter,
  // and are not made in the words that hold a sentence together.
  const similar = similarWords(word, word.length >= 9 ? 2 : 1, vocabulary, uses).filter(
    (other) => worthOf(other.word) > 0 && (other.word[0] === word[0] || word.length >= 7),
  );
  const nearest = similar.filter(({ edits }) => edits === similar[0]?.edits).slice(0, 3);
  for (const [rank, other] of nearest.entries()) {
    for (const id of vocabulary.formsOf(other.word))
      if (!matches.has(id)) matches.set(id, rank === 0 ? STAND_INS.slip : STAND_INS.otherSlip);
  }
  return nearest[0]?.word;
}
