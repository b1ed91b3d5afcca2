import type { LineRange } from "../base/ranges.js";
import type { Block } from "../markdown/blocks.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { splitByLines } from "../markdown/framing.js";
import { addTerms, type Terms } from "./relevance.js";
import { RELEVANCE } from "./weights.js";

const UNIT_TOKENS = 140;
const DECLARATION =
  /^\s{0,4}(?:(?:export|public|pub|private|final|abstract|async|default|sealed|static|internal) )*(?:class|interface|struct|enum|trait|protocol|type|model|record|actor|def|fn|func|function|const|CREATE TABLE) +(\w{3,80})/;

/** A piece of a document that makes sense alone: a short section, a few blocks of a long one, or one declaration. */
export interface Unit extends LineRange {
  readonly document: MarkdownDocument;
  readonly terms: Terms;
  /** The title of the section that it is in. */
  readonly heading: string;
  /** The types and functions that its code declares. */
  readonly declares: readonly string[];
}

const isLead = (document: MarkdownDocument, { kind, start, end }: Block): boolean =>
  kind === "heading" ||
  kind === "tag" ||
  (kind === "text" && start === end && /(?:[:：]\**|^\*\*[^*]+\*\*)\s*$/.test(document.line(start).slice(0, 200)));

/** Code is cut before a line at the outermost level that follows a blank one, and other blocks between lines. */
function splitBlock(document: MarkdownDocument, block: Block): LineRange[] {
  const tokensOf = (range: LineRange): number => document.tokens(range);
  if (block.kind !== "fence") return splitByLines(block, UNIT_TOKENS, tokensOf);
  const indent = document.line(block.start + 1).search(/\S|$/);
  const pieces: LineRange[] = [];
  let start = block.start;
  for (let line = block.start + 2; line < block.end; line++) {
    const opens = document.line(line - 1).trim() === "" && document.line(line).search(/\S/) === indent;
    if (!opens || tokensOf({ start, end: line - 1 }) < UNIT_TOKENS / 5) continue;
    pieces.push({ start, end: line - 1 });
    start = line;
  }
  return [...pieces, { start, end: block.end }].flatMap((piece) =>
    tokensOf(piece) > UNIT_TOKENS * 2 ? splitByLines(piece, UNIT_TOKENS * 1.2, tokensOf) : piece,
  );
}

function unitRanges(document: MarkdownDocument): LineRange[] {
  const ranges: { start: number; end: number }[] = [];
  const starts = new Set(document.sections.map(({ start }) => start));
  let isOpen = false;
  let lead: number | undefined;
  for (const block of document.blocks) {
    if (starts.has(block.start) || block.kind === "rule" || block.kind === "comment") isOpen = false;
    if (block.kind === "rule" || block.kind === "comment") continue;
    if (isLead(document, block)) {
      // A heading or a label goes with what follows it, unless that is another section.
      if (!document.line(block.start).includes("</"))
        lead = starts.has(block.start) ? block.start : (lead ?? block.start);
      continue;
    }
    const isLong = document.tokens(block) > UNIT_TOKENS * 1.3;
    for (const [index, piece] of (isLong ? splitBlock(document, block) : [block]).entries()) {
      const last = ranges.at(-1);
      const joins =
        last && isOpen && index === 0 && document.tokens({ start: last.start, end: piece.end }) <= UNIT_TOKENS;
      if (joins) last.end = piece.end;
      else ranges.push({ start: lead ?? piece.start, end: piece.end });
      [isOpen, lead] = [!isLong && block.kind !== "front matter", undefined];
    }
  }
  return ranges;
}

export function unitsOf(document: MarkdownDocument): Unit[] {
  return unitRanges(document).map((range) => {
    const trail = document.trailAt(range.start);
    const heading = trail.at(-1) ?? "";
    const lines = document.plainLines.slice(range.start - 1, range.end).map((line) => line.slice(0, 4_000));
    const terms = addTerms(new Map(), lines.join("\n"));
    addTerms(terms, heading, RELEVANCE.heading);
    addTerms(terms, trail.at(-2) ?? "", RELEVANCE.outerHeading);
    const declares = lines.flatMap((line, index) =>
      document.isProse(range.start + index) ? [] : (DECLARATION.exec(line)?.[1] ?? []),
    );
    return { ...range, document, terms, heading, declares };
  });
}
