// The status of a task that has no box of its own: from a sign in its title, the boxes under it, or a word.

import { present } from "../../../base/collections.js";
import type { MarkdownDocument } from "../../../markdown/document.js";
import { type LogicalLine, logicalLinesIn } from "../../../markdown/logical-lines.js";
import { HOLDS, type Status } from "../../../model/task.js";
import { anyWord, isWord } from "../../../model/words.js";
import { boxOn, statusOfMark } from "./boxes.js";
import type { Draft } from "./drafts.js";
import { directlyUnder } from "./labels.js";

const MAX_LINE = 2_000;
const LABELLED_BOX = /^\*\*[^*]+\*\*:?\s*`?\[([ xX~-])\]/;
const SIGN = / ?(?:[✅☑✔✓🚧]\uFE0F?|(?<!\w)\[[xX]\])|`[^`]*`|"[^"]*"/gu;
const TAG = /(?: ?\[([^[\]]{2,20})\](?![([])| ?\(([^()]{2,20})\)(?=\W*$)| [—–-] \**([\p{Lu} ]{3,20})\**(?=\W*$))/gu;
const STATUS_LABEL = new RegExp(
  String.raw`(?:^\s*(?:[-*+] +|> *)?|\s(?=[*_]))[*_]{0,3}${anyWord("status")}[*_]{0,3} ?[:：][*_\s]*`,
  "iu",
);
const STATUS_VALUE = new RegExp(
  String.raw`^(?:([\p{Extended_Pictographic}✓☐]\uFE0F?)(?: (?=\p{L}))?)?(?:(${anyWord("done", "inProgress", "pending", ...HOLDS)})(?! (?!(?:on|in|by|at|as of|until) )\p{L}))?`,
  "iu",
);

export function statusOfWord(word: string): Status | undefined {
  if (isWord(word, "done")) return "done";
  return isWord(word, "inProgress") ? "in_progress" : isWord(word, "pending") ? "pending" : undefined;
}

/** Some characters of a line that give a status. */
export interface Sign {
  readonly column: number;
  readonly length: number;
  readonly status: Status;
  /** Words stand on both sides of it, so the title may be about it. */
  readonly isInner?: boolean;
  /** The title is about it: "Show ✅ beside saved rows". */
  readonly isText?: boolean;
  readonly isTag?: boolean;
}

/** The `✅`, `🚧`, `[x]` and `[DONE]` of a title, each with the space before it. */
export function signsIn(title: string): Sign[] {
  const text = title.slice(0, MAX_LINE);
  const signs = [...text.matchAll(SIGN)].flatMap(({ 0: sign, index }): Sign[] => {
    if (/^[`"]/.test(sign)) return [];
    const next = /^[^\p{L}\d(（[—–:-]{0,8}(\p{L}+)/u.exec(text.slice(index + sign.length))?.[1];
    const isInner = next !== undefined && !isWord(next, "done") && /\p{L}/u.test(text[index - 1] ?? "");
    const status = sign.includes("🚧") ? "in_progress" : "done";
    return [{ column: index, length: sign.length, status, isInner, isText: isInner && !/^\p{Lu}/u.test(next) }];
  });
  const tags = [...text.matchAll(TAG)].flatMap(({ 0: tag, 1: square, 2: round, 3: dashed, index }): Sign[] => {
    // "Filter the orders (completed)" says which orders.
    const status = /^(?!done$|in )\p{Ll}/u.test(round ?? "")
      ? undefined
      : statusOfWord(square ?? round ?? dashed ?? "");
    return status && status !== "pending" ? [{ column: index, length: tag.length, status, isTag: true }] : [];
  });
  return [...signs, ...tags].sort((a, b) => a.column - b.column);
}

export function withoutSigns(title: string): string {
  return signsIn(title)
    .filter(({ isText }) => !isText)
    .reduceRight((text, { column, length }) => text.slice(0, column) + text.slice(column + length), title)
    .trim();
}

/** The boxes under a heading, in a list or after a label. */
export function stepsUnder(document: MarkdownDocument, heading: LogicalLine, end: number): Step[] {
  return logicalLinesIn(document, { start: heading.end + 1, end }).flatMap((line) => {
    const box = boxOn(line);
    const marks = [0, ...line.breaks].map((at) => LABELLED_BOX.exec(line.text.slice(at, at + 200))?.[1]);
    if (box?.bullet) marks[0] = box.mark;
    return marks.flatMap((mark, at) => (mark ? { line: line.start + at, status: statusOfMark(mark) } : []));
  });
}

export interface Step {
  readonly line: number;
  readonly status: Status;
}

export interface StatusLine {
  readonly line: number;
  /** Where its word is. The length is 0 where that word is not known. */
  readonly column: number;
  readonly length: number;
  /** Undefined for a hold too. */
  readonly status: Status | undefined;
  readonly value: string;
}

/** A task's own line `Status: Complete`. */
export function statusLineOf(document: MarkdownDocument, top: LogicalLine, end: number): StatusLine | undefined {
  for (const own of directlyUnder(top, logicalLinesIn(document, { start: top.end + 1, end }))) {
    for (let line = own.start; line <= own.end; line++) {
      const text = document.line(line).slice(0, MAX_LINE);
      const label = /[:：]/.test(text) ? STATUS_LABEL.exec(text) : null;
      if (!label) continue;
      const column = label.index + label[0].length;
      const value = text.slice(column);
      const [known = "", sign = "", word] = STATUS_VALUE.exec(value) ?? [];
      const isTicked = /^[✅☑✔✓]/u.test(sign);
      const status = word ? statusOfWord(word) : isTicked ? "done" : undefined;
      return { line, column, length: word ? known.length : isTicked ? sign.length : 0, status, value };
    }
  }
  return undefined;
}

function statusOfSteps(steps: readonly Step[]): Status | undefined {
  const [first] = steps;
  return first && (steps.every(({ status }) => status === first.status) ? first.status : "in_progress");
}

/** Signs and boxes count first. A word counts where there are none, and is doubted where it disagrees with them. */
export function standingOf(
  document: MarkdownDocument,
  line: LogicalLine,
  end: number,
): Pick<Draft, "status" | "doubt"> {
  const signs = signsIn(line.text);
  const ofSteps = line.level === undefined ? undefined : statusOfSteps(stepsUnder(document, line, end));
  const tick = signs.find(({ status, isText, isTag }) => status === "done" && !isText && !isTag);
  const stated = statusLineOf(document, line, end);
  const said = signs.find(({ isTag }) => isTag)?.status ?? stated?.status;
  const marked = tick ? "done" : ofSteps;
  const isStarted = said === "in_progress" || signs.some(({ status, isText }) => status === "in_progress" && !isText);
  const read = marked ?? said ?? "pending";
  const status = read === "pending" && isStarted ? "in_progress" : read;
  const isUnknown = stated?.length === 0 && /^\p{L}+(?: \p{L}+)?[*_.\s]*$/u.test(stated.value);
  const [doubt] = present([
    said &&
      (said === "done") !== (status === "done") && {
        message: `is read as ${status}, as its marks count, but its words say ${said}`,
        fix: "Make the two agree.",
      },
    tick?.isInner &&
      ofSteps &&
      ofSteps !== "done" && {
        message: "is read as done by the tick inside its title, though it has open boxes",
        fix: "Tick them, or put that sign in backticks.",
      },
    !(marked ?? said) &&
      signs.some(({ status, isText }) => isText && status === "done") && {
        message: `is read as ${status}, as the tick inside its title is taken for text`,
        fix: "Move that sign to the end if the task is done, or else put it in backticks.",
      },
    !(marked ?? said) &&
      isUnknown && {
        message: `is read as ${status}, as its status is no known word`,
        fix: "Write Pending, In progress or Done.",
      },
  ]);
  return { status, doubt };
}
