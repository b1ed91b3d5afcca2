import type { LineRange } from "../base/ranges.js";
import { closesFence, fenceOpening } from "./blocks.js";
import type { MarkdownDocument } from "./document.js";

interface Frame {
  readonly before: string;
  readonly after: string;
}

const MAX_FRAME = 200;

/** What must stand around a range so that it does not start or end inside a code fence. */
export function fenceFrame(document: MarkdownDocument, { start, end }: LineRange): Frame {
  const openingAt = (line: number): { marker: string; start: number } | undefined => {
    const block = document.blockAt(line);
    const marker = block?.kind === "fence" ? fenceOpening(document.line(block.start)) : undefined;
    return block && marker ? { marker, start: block.start } : undefined;
  };
  const first = openingAt(start);
  const last = openingAt(end);
  const isOpen = last && (last.start === end || !closesFence(document.line(end), last.marker));
  return {
    before: first && first.start < start ? `${document.line(first.start).trim().slice(0, MAX_FRAME)}\n` : "",
    after: isOpen ? `\n${last.marker.slice(0, MAX_FRAME)}` : "",
  };
}

/** Splits a range into runs of whole lines, each at most `most` by `sizeOf` unless one line is more. */
export function splitByLines(range: LineRange, most: number, sizeOf: (range: LineRange) => number): LineRange[] {
  const runs: LineRange[] = [];
  let start = range.start;
  for (let end = start; end <= range.end; end++) {
    if (end === range.end || sizeOf({ start, end: end + 1 }) > most) {
      runs.push({ start, end });
      start = end + 1;
    }
  }
  return runs;
}
