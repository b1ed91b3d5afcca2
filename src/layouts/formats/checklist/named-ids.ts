import { anyWord, hasWord, isWord } from "../../../model/words.js";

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

/** Whether what follows "blocked by" lies outside the plan. Tasks and phases end by themselves, and are dependencies. */
export function isObstacle(text: string): boolean {
  const start = text.slice(0, 300).trim();
  const isPlanned = idsIn(start).length > 0 || hasWord(start, "task", "phase") || /\bUS ?\d/.test(start);
  return /\p{L}/u.test(start) && !saysNone(start) && !/^default\b/i.test(start) && !isPlanned;
}
