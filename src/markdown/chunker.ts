import type { LineRange } from "../base/ranges.js";
import { characterBoundary } from "../base/text.js";
import type { Block } from "./blocks.js";
import type { MarkdownDocument } from "./document.js";
import { type Frame, fenceFrame, splitByLines, tableHeader } from "./framing.js";

export const CHUNK_CHARACTERS = 2_000;
export const OVERLAP_CHARACTERS = 100;
/** Room for the overlap, and for the fence lines or table header around a part of a block. */
const PART_CHARACTERS = CHUNK_CHARACTERS - OVERLAP_CHARACTERS - 410;

export interface Chunk extends LineRange {
  readonly trail: readonly string[];
  /** The end of the chunk before, where a section was split. `text` starts with it. */
  readonly overlap: string;
  /** The chunk's own lines, or its part of one very long line. */
  readonly body: string;
  /** The overlap and the body, re-fenced or under its table header where a block was split. */
  readonly text: string;
}

/** Cuts a document at headings and rules, and between blocks where a section is too long. */
export function chunkDocument(document: MarkdownDocument): Chunk[] {
  return runsOf(document).flatMap((run) => chunkRun(document, run));
}

const isBare = (block: Block): boolean => block.kind === "heading" || block.kind === "tag" || block.kind === "rule";

/** The blocks between breaks. A heading with nothing under it joins what follows. */
function runsOf(document: MarkdownDocument): Block[][] {
  const starts = new Set(document.sections.map((section) => section.start));
  const runs: Block[][] = [];
  let hasContent = true;
  let ended = true;
  for (const block of document.blocks) {
    if (hasContent && block.kind !== "rule" && (ended || starts.has(block.start))) {
      runs.push([]);
      hasContent = false;
    } else if (runs.length === 0) runs.push([]);
    runs.at(-1)?.push(block);
    hasContent ||= !isBare(block);
    ended = block.kind === "rule" || block.kind === "front matter";
  }
  return runs;
}

function chunkRun(document: MarkdownDocument, run: readonly Block[]): Chunk[] {
  const chunks: Chunk[] = [];
  const sizeOf = (range: LineRange): number => document.length(range) - 1;
  const firstContent = (run.find((block) => !isBare(block)) ?? run[0])?.start ?? 1;
  const add = (range: LineRange, body: string, { before, after }: Frame = { before: "", after: "" }): void => {
    const own = before + body + after;
    const previous = chunks.at(-1);
    // Overlap that ends in a fence would read as the start of another.
    const repeats = previous && document.blockAt(previous.end)?.kind !== "fence" && before === "";
    const fits = own.length + OVERLAP_CHARACTERS < CHUNK_CHARACTERS;
    const overlap = repeats && fits ? tailOf(previous.body) : "";
    const trail = document.trailAt(Math.min(range.end, Math.max(range.start, firstContent)));
    chunks.push({
      start: range.start,
      end: range.end,
      trail,
      overlap,
      body,
      text: overlap ? `${overlap}\n${own}` : own,
    });
  };

  let pending: LineRange | undefined;
  const flush = (): void => {
    if (pending) add(pending, document.text(pending));
    pending = undefined;
  };
  for (const block of run) {
    const room = CHUNK_CHARACTERS - (chunks.length > 0 ? OVERLAP_CHARACTERS + 1 : 0);
    if (pending && sizeOf({ start: pending.start, end: block.end }) > room) flush();
    if (sizeOf(block) <= CHUNK_CHARACTERS) {
      pending = { start: pending?.start ?? block.start, end: block.end };
      continue;
    }
    for (const part of splitByLines(block, PART_CHARACTERS, sizeOf)) {
      const frame = frameOf(document, part);
      for (const piece of splitLongText(document.text(part))) add(part, piece, frame);
    }
  }
  flush();
  return chunks;
}

function frameOf(document: MarkdownDocument, range: LineRange): Frame {
  const header = tableHeader(document, range);
  if (header && document.length(header) <= 400) return { before: `${document.text(header)}\n`, after: "" };
  return fenceFrame(document, range);
}

function tailOf(text: string): string {
  const from = Math.max(0, text.length - OVERLAP_CHARACTERS);
  return text.slice(characterBoundary(text, from) === from ? from : from + 1);
}

function splitLongText(text: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  while (text.length - from > PART_CHARACTERS) {
    const window = text.slice(from, characterBoundary(text, from + PART_CHARACTERS));
    const space = window.lastIndexOf(" ");
    const piece = space > PART_CHARACTERS / 2 ? window.slice(0, space + 1) : window;
    pieces.push(piece);
    from += piece.length;
  }
  return [...pieces, text.slice(from)];
}
