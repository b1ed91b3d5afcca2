import type { LineRange } from "../base/ranges.js";
import { characterBoundary } from "../base/text.js";
import type { Block } from "./blocks.js";
import type { MarkdownDocument } from "./document.js";
import { splitByLines } from "./framing.js";

export const CHUNK_CHARACTERS = 2_000;
const OVERLAP_CHARACTERS = 100;
/** The size of the parts into which a block is split that is too long for one chunk. */
const PART_CHARACTERS = 1_490;

export interface Chunk extends LineRange {
  readonly trail: readonly string[];
  /** The end of the chunk before, where a section was split. */
  readonly overlap: string;
  /** The chunk's own lines, or its part of one very long line. */
  readonly body: string;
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
  const add = (range: LineRange, body: string): void => {
    const previous = chunks.at(-1);
    const fits = body.length + OVERLAP_CHARACTERS < CHUNK_CHARACTERS;
    const overlap = previous && fits && readsOn(document, previous, range) ? tailOf(previous.body) : "";
    const trail = document.trailAt(Math.min(range.end, Math.max(range.start, firstContent)));
    chunks.push({ start: range.start, end: range.end, trail, overlap, body });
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
      for (const piece of splitLongText(document.text(part))) add(part, piece);
    }
  }
  flush();
  return chunks;
}

/** Code, and the rows above in a table, are no context for what follows. */
function readsOn(document: MarkdownDocument, previous: LineRange, { start }: LineRange): boolean {
  const block = document.blockAt(start);
  return document.blockAt(previous.end)?.kind !== "fence" && !(block?.kind === "table" && start > block.start);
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
