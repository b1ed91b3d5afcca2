import { getOrAdd, groupBy, sum } from "../base/collections.js";
import { type LineRange, overlap } from "../base/ranges.js";
import type { MarkdownDocument } from "../markdown/document.js";
import type { Excerpt } from "../model/documents.js";
import type { Budget } from "./budget.js";
import { remainder, startOf } from "./fit.js";
import { headerFor, joinRanges, type Passage, quote } from "./passage.js";

/** Lines of one document that are quoted whole or not at all. */
export interface Piece extends LineRange {
  readonly document: MarkdownDocument;
}

export const piecesOf = ({ document, ranges }: Excerpt): Piece[] =>
  ranges.map(({ start, end }) => ({ document, start, end }));

/** Closing and opening a code fence that is cut. */
const FRAME_TOKENS = 5;
const GAP_TOKENS = 1;

/** The lines that a reply has quoted so far, so that none is quoted twice. */
export class Quoted {
  private readonly ranges = new Map<string, LineRange[]>();

  add(passages: readonly Passage[]): Passage[] {
    for (const { path, served, source } of passages) if (source) this.note(path, served);
    return [...passages];
  }

  note(path: string, ranges: readonly LineRange[]): void {
    getOrAdd(this.ranges, path, () => []).push(...ranges);
  }

  /** What is not quoted yet, unless that is headings alone. */
  rest({ document, ranges }: Excerpt): LineRange[] {
    const known = this.ranges.get(document.path) ?? [];
    const rest: LineRange[] = [];
    for (const range of ranges) {
      const quoted = known.filter((each) => overlap(each, range) > 0);
      const left = quoted.length > 0 ? remainder({ document, ranges: [range] }, quoted) : [document.trim(range)];
      rest.push(...left.filter(({ start, end }) => start <= end));
    }
    return rest.some((range) => document.blocksIn(range).some(({ kind }) => kind !== "heading")) ? rest : [];
  }
}

/** Buys pieces for one section of a reply. Those of one heading share a passage, as do sections that follow each other. */
export class Picks {
  private readonly pieces: Piece[] = [];
  private readonly stop: number;

  constructor(
    private readonly budget: Budget,
    private readonly quoted: Quoted,
    room: number,
  ) {
    this.stop = budget.left - room;
  }

  get left(): number {
    return this.budget.left - this.stop;
  }

  /** Gives whether the piece is now quoted, here or before. */
  take(piece: Piece): boolean {
    const { budget } = this;
    const { document } = piece;
    const ranges = this.quoted.rest({ document, ranges: [piece] });
    const [first] = ranges;
    if (!first) return true;
    const lines = sum(ranges, (range) => budget.costOfLines(document, range) + GAP_TOKENS);
    if (lines > this.left) return false;
    const isOpened = this.pieces.some((other) => sharesPassage(other, { ...first, document }));
    const frames = sum(ranges, ({ start, end }) =>
      document.isProse(start) && document.isProse(end) ? 0 : FRAME_TOKENS,
    );
    const cost = (isOpened ? 0 : budget.cost(headerFor(document, first))) + frames + lines;
    if (cost > this.left) return false;
    budget.spend(cost);
    this.pieces.push(...piecesOf({ document, ranges }));
    this.quoted.note(document.path, ranges);
    return true;
  }

  /** Takes as much of a piece as fits, from its start. Gives what is left of it. */
  takeStart(piece: Piece): Piece | undefined {
    if (this.take(piece)) return undefined;
    const { document } = piece;
    const room = this.left - this.budget.cost(headerFor(document, piece)) - FRAME_TOKENS - GAP_TOKENS;
    const start = startOf(this.budget, document, piece, room, true);
    return start && this.take({ ...start, document })
      ? { ...document.trim({ start: start.end + 1, end: piece.end }), document }
      : piece;
  }

  /** By document in the order in which each was first taken, and in the order of the file within each. */
  passages(): Passage[] {
    return [...groupBy(this.pieces, ({ document }) => document)].flatMap(([document, pieces]) => {
      const groups: Piece[][] = [];
      for (const piece of pieces.sort((a, b) => a.start - b.start)) {
        const last = groups.at(-1)?.at(-1);
        if (last && sharesPassage(last, piece)) groups.at(-1)?.push(piece);
        else groups.push([piece]);
      }
      return groups.map((group) => quote(document, group));
    });
  }
}

function sharesPassage(a: Piece, b: Piece): boolean {
  const { document } = a;
  if (document !== b.document) return false;
  return document.sectionAt(a.start) === document.sectionAt(b.start) || joinRanges(document, [a, b]).length === 1;
}
