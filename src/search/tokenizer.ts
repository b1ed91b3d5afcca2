import { stemmer } from "stemmer";
import { WORDS } from "./weights.js";

const RUN = /[\p{L}\p{N}\p{M}]{1,400}(?:(?:[_-]{1,2}|\.(?=\d))[\p{L}\p{N}\p{M}]{1,400}){0,12}/gu;
const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}ー`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const PART = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{M}]+|\p{N}+/gu;
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i" };

/** The words that only hold an English sentence together. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the and or but if then so as of in on at to for from by with into about is are was were be been being am do does
   did don doesn didn isn aren wasn weren hasn haven couldn wouldn shouldn ll ve have has had it its this that these those i we you they he she our us my me your their there s t
   what which who whom why how when while where can could should would will shall may might must not no than ourselves`.split(
    /\s+/,
  ),
);

/** The stretches of a text that hold words: `getTask`, `read_only`, `FR-2.1` and `借阅规则` are one each. */
export function runsOf(text: string): string[] {
  return text.match(RUN) ?? [];
}

export function isUnspaced(word: string): boolean {
  return UNSPACED_RUN.test(word);
}

/** Lower case, without accents. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  if (!/[^ -~]/.test(lower)) return lower;
  const bare = lower
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
  return bare.replace(/[ßøłđæœı]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

export interface Words {
  /** In order: the parts of identifiers, and overlapping pairs of characters in scripts without spaces. */
  readonly parts: string[];
  /** Each identifier whole, the same in every casing. */
  readonly compounds: string[];
}

export function wordsOf(run: string): Words {
  if (/^[A-Za-z][a-z]*$/.test(run)) return { parts: [run.toLowerCase()], compounds: [] };
  const words: Words = { parts: [], compounds: [] };
  for (const [index, piece] of run.normalize("NFKC").split(UNSPACED_RUN).entries()) {
    if (index % 2 === 1) {
      const characters = [...piece];
      if (characters.length === 1) words.parts.push(piece);
      for (let at = 1; at < characters.length; at++) words.parts.push(`${characters[at - 1]}${characters[at]}`);
      continue;
    }
    const parts = (piece.match(PART) ?? []).map(fold);
    words.parts.push(...parts);
    if (parts.length > 1) words.compounds.push(fold(piece).replace(/[_-]/g, ""));
  }
  return words;
}

export function stemOf(word: string): string {
  return word.length > 2 && word.length < 40 && /^[a-z]+$/.test(word) ? stemmer(word) : word;
}

/** How much a match on a word says. */
export function worthOf(word: string): number {
  if (STOP_WORDS.has(word)) return 0;
  if (/\p{Script=Hiragana}/u.test(word)) return WORDS.kana;
  return isUnspaced(word) ? WORDS.pair : 1;
}
