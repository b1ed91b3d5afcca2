import { unique } from "../../../base/collections.js";
import { detached } from "../../../base/text.js";
import { type Dependency, taskKey } from "../../../model/task.js";
import { anyWord, isWord } from "../../../model/words.js";
import { isRemark, type TaskLine, valuesOf } from "./labels.js";

const INLINE = new RegExp(
  String.raw`(?:^|[(（,;.—–]|\s-|(?= depends on| blocked by))\s*${anyWord("dependsOn")}[:：]?\s*([^)）]{1,300})`,
  "iu",
);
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

function idsIn(list: string): string[] {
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

/** `(depends on T009)` in its text, or a `Dependencies:` line. Prose that names no task gives nothing. */
export function dependenciesOf(lines: readonly TaskLine[]): Dependency[] {
  const inline = lines.flatMap(({ fields }) =>
    fields.flatMap(({ label, value }) =>
      isRemark(label) || label === "dependencies" || !/\d/.test(value)
        ? []
        : (INLINE.exec(value.slice(0, 4_000))?.[1] ?? []),
    ),
  );
  const lists = [...valuesOf(lines, "dependencies"), ...inline]
    .filter((list) => !isWord(/\p{L}+/u.exec(list)?.[0] ?? "", "none"))
    .map((list) => list.slice(0, 1_000).split(/\b(?:blocks|unblocks|enables|before|in parallel)\b/i)[0] ?? "");
  return unique(lists.flatMap(idsIn)).map((id) => ({ text: detached(id), key: detached(taskKey(id)) }));
}
