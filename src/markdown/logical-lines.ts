import { type LineRange, lastStartingBy } from "../base/ranges.js";
import { HEADING, ITEM } from "./blocks.js";
import type { MarkdownDocument } from "./document.js";

/** A line as it was typed, before a formatter wrapped or escaped it. */
export interface LogicalLine extends LineRange {
  readonly indent: number;
  /** Without its indentation. */
  readonly text: string;
  /** Where in `text` each further line of the file begins. */
  readonly breaks: readonly number[];
  /** Set for a heading, whose `text` is then without its marks. */
  readonly level?: number;
}

const ESCAPE = /`[^`]*`|\\([!-/:-@[-`{-~])|&#x([\da-f]{1,5});/gi;
/** What is never the rest of the line above: a box with or without a bullet, a quotation, a table row or a tag. */
const OPENS_LINE = /^(?:[-*+]?\\?\[[^\]]{0,3}\\?\](?![(:[])(?:\\?\*)?\s(?!$)|[>|☐☑☒]|<\/?\w+>$)/;
const PLAIN_BOX = /^[-*+]|^\\?\[[ xX~-]/;
const MAX_JOINED = 400;

/** Without backslashes and character references. Code spans have neither. */
export function unescaped(text: string): string {
  if (!text.includes("\\") && !text.includes("&#")) return text;
  return text.replace(
    ESCAPE,
    (span, mark?: string, code?: string) => mark ?? (code ? String.fromCodePoint(Number.parseInt(code, 16)) : span),
  );
}

/** Text that stays text in markdown, on one line. */
export function escaped(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/(?<!`)`[^`]+`(?!`)|[\\`*<[~]|&(?=#)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, (found) =>
      found.length > 1 ? found : `\\${found}`,
    );
}

function continues(above: string, text: string): boolean {
  if (OPENS_LINE.test(text) && (PLAIN_BOX.test(text) || !text.includes("["))) return false;
  // In `(depends on` and `3) …` the number is no list item.
  return !ITEM.test(text) || (/^\d+\)/.test(text) && above.lastIndexOf("(") > above.lastIndexOf(")"));
}

/** The prose of a document: no code, comments or front matter. */
export function logicalLinesOf(document: MarkdownDocument): LogicalLine[] {
  const lines: { start: number; end: number; indent: number; text: string; breaks: number[]; level?: number }[] = [];
  let isOpen = false;
  for (const { kind, start, end } of document.blocks) {
    if (kind === "heading") {
      const [, hashes, title] = HEADING.exec(document.line(start)) ?? [];
      const level = hashes?.length ?? (document.line(end).includes("=") ? 1 : 2);
      lines.push({ start, end, indent: 0, text: unescaped((title ?? document.line(start)).trim()), breaks: [], level });
    }
    const wraps = kind === "item" || kind === "text";
    for (let number = start; number <= end && (wraps || kind === "table"); number++) {
      const raw = document.line(number);
      const text = raw.trim();
      const last = lines.at(-1);
      const joins = last && isOpen && last.end === number - 1 && last.breaks.length < MAX_JOINED;
      if (joins && continues(document.line(number - 1), text)) {
        last.breaks.push(last.text.length + 1);
        last.text += ` ${unescaped(text)}`;
        last.end = number;
      } else {
        const indent = raw.slice(0, raw.search(/\S/)).replaceAll("\t", "    ").length;
        lines.push({ start: number, end: number, indent, text: unescaped(text), breaks: [] });
      }
      isOpen = wraps;
    }
    isOpen &&= wraps;
  }
  return lines;
}

export function logicalLinesIn(document: MarkdownDocument, { start, end }: LineRange): LogicalLine[] {
  const lines = document.derive(logicalLinesOf);
  return lines.slice(lastStartingBy(lines, start - 1) + 1, lastStartingBy(lines, end) + 1);
}
