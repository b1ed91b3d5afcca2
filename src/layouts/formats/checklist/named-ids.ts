import { present } from "../../../base/collections.js";
import type { MarkdownDocument } from "../../../markdown/document.js";
import { plainText } from "../../../markdown/outline.js";
import { anyWord, hasWord, isWord } from "../../../model/words.js";
import { draftsOf } from "./drafts.js";
import { titleFields } from "./labels.js";

const T_ID = /\bT(\d{1,6})([a-z]?)(?: ?(?:[-–]|\.\.|through|to) ?T?(\d{1,6}))?\b/g;
const NUMBER = new RegExp(
  String.raw`^(${anyWord("task")} ?)?#?(\d+(?:\.\d+)*)(?: ?(?:[-–~〜]|\.\.|to|through) ?(\d+(?:\.\d+)*))?\.?(.*)`,
  "isu",
);
const MAX_RANGE = 200;

const numbersFrom = (from: number, to: number): number[] =>
  Array.from({ length: Math.min(MAX_RANGE, Math.max(1, to - from + 1)) }, (_, step) => from + step);

function dottedRange(from: string, to: string): string[] {
  const stem = from.slice(0, from.lastIndexOf(".") + 1);
  if (to.slice(0, to.lastIndexOf(".") + 1) !== stem) return [from, to];
  return numbersFrom(Number(from.slice(stem.length)), Number(to.slice(stem.length))).map((number) => stem + number);
}

/** The task ids in a list such as `T003-T005, 2.1`. */
export function idsIn(list: string): string[] {
  const ids = [...list.matchAll(T_ID)].flatMap(([, from = "", letter, to]) =>
    numbersFrom(Number(from), Number(to ?? from)).map(
      (number) => `T${String(number).padStart(from.length, "0")}${letter}`,
    ),
  );
  // A bare number counts only in a list of nothing else, as "Node 20" and "2 days" are no tasks.
  for (const item of list
    .replace(/[(（][^()（）]*[)）]|[`*]/g, "")
    .split(/\s*[,，、;/&+]\s*(?:and )?|(?<=\d) \p{L}{1,3} /u)) {
    const [, word, from, to, rest = ""] = NUMBER.exec(item.trim()) ?? [];
    if (from === undefined || /^\w/.test(rest) || (!word && /^\s*\p{L}/u.test(rest) && !from.includes("."))) break;
    ids.push(...(to ? dottedRange(from, to) : [from]));
  }
  return ids;
}

export const saysNone = (list: string): boolean => isWord(/[\p{L}/]+/u.exec(list)?.[0] ?? "", "none");

const nameOf = (text: string): string =>
  plainText(text.slice(0, 300).replace(/[(（[][^()（）[\]]*[)）\]]/g, ""))
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();

function idsByName(document: MarkdownDocument): Map<string, string> {
  return new Map(
    document.derive(draftsOf).flatMap((draft, index): [string, string][] => {
      const id = draft.id ?? String(index + 1);
      return [nameOf(`step ${id}`), nameOf(titleFields(draft)[0])].map((name) => [name, id]);
    }),
  );
}

/** For each item of a list such as `Models, Step 3`, the id of the task that it names. A sentence may run on from one. */
function namedIn(document: MarkdownDocument, list: string): (string | undefined)[] {
  const idOf = (item: string): string | undefined =>
    [...item.matchAll(/ (?=\p{Lu})|$/gu)]
      .map(({ index }) => document.derive(idsByName).get(nameOf(item.slice(0, index)) || " "))
      .findLast(Boolean);
  const text = list.slice(0, 300);
  const whole = /[,;&]| and /.test(text) ? document.derive(idsByName).get(nameOf(text)) : undefined;
  return whole ? [whole] : text.split(/[,;&]| and /).map(idOf);
}

/** The tasks that follow "blocked by", by id or by title. */
export const blockersIn = (document: MarkdownDocument, list: string): string[] => [
  ...idsIn(list),
  ...present(namedIn(document, list)),
];

/** Whether what follows "blocked by" lies outside the plan. Tasks and phases end by themselves, and are dependencies. */
export function isObstacle(document: MarkdownDocument, text: string): boolean {
  const start = text.slice(0, 300).trim();
  if (!/\p{L}/u.test(start) || saysNone(start) || /^default\b/i.test(start)) return false;
  const isPlanned = idsIn(start).length > 0 || hasWord(start, "task", "phase") || /\b(?:US|[Ss]tep) ?\d/.test(start);
  return !isPlanned && !namedIn(document, start).every(Boolean);
}
