import { type LineRange, lastStartingBy } from "../base/ranges.js";
import { tokenWeight } from "../base/tokens.js";
import { type Block, scanBlocks } from "./blocks.js";
import { type FrontMatter, frontMatterRange, parseFrontMatter } from "./front-matter.js";
import { ancestry, buildOutline, type Section } from "./outline.js";

const LINE_END = /\r\n|\r|\n/;
/** Odd spaces, wide digits, and the colour codes that text pasted from a terminal brings. */
const ODD_CHARACTERS =
  /[\u00a0\u2007\u202f\u3000０-９]|(?<=[\d０-９])．(?=[\d０-９])|\p{Cc}(?<![\t\n\r])\[[\d;]{0,20}m/gu;
/** Each of those has one of these, which are many times quicker to seek. */
const ODD_SIGN = /[^\t\n\r -~\u00a1-\u2006\u2008-\u202e\u2030-\u2fff\u3001-\uff0d]/;

/**
 * Gives a file of data as markdown, line for line, so that a citation names the lines of the file. A line of a view may
 * hold line breaks, and an empty one is left out of quotations.
 */
export type View = (source: MarkdownDocument) => string[];

function linesIn(text: string): string[] {
  const lines = text.includes("\r") ? text.split(LINE_END) : text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** One version of a markdown file. Everything is worked out on first use, and kept. */
export class MarkdownDocument {
  /** As written. */
  readonly lines: readonly string[];
  /** The same with spaces and digits made ordinary, for parsers. Columns are unchanged. */
  readonly plainLines: readonly string[];
  readonly characters: number;
  /** The file as it is saved. That is this document, unless it is a view. */
  readonly source: MarkdownDocument;
  private readonly derived = new Map<unknown, unknown>();
  // A reply asks these hundreds of times.
  private blockByLine: (Block | undefined)[] | undefined = undefined;
  private sectionByLine: (Section | undefined)[] | undefined = undefined;

  constructor(
    readonly path: string,
    text: string,
    readonly hash = "",
    view?: View,
  ) {
    this.source = view ? new MarkdownDocument(path, text, hash) : this;
    const lines = view ? view(this.source) : linesIn(text);
    this.lines = lines;
    this.plainLines =
      !ODD_SIGN.test(text) || text.search(ODD_CHARACTERS) < 0
        ? lines
        : lines.map((line) =>
            line.replace(ODD_CHARACTERS, (odd) =>
              /[０-９．]/.test(odd) ? odd.normalize("NFKC") : " ".repeat(odd.length),
            ),
          );
    this.characters = text.length;
  }

  /** Runs a pure function of the document once. */
  derive<T>(compute: (document: MarkdownDocument) => T): T {
    const known = this.derived.get(compute);
    if (known !== undefined || this.derived.has(compute)) return known as T;
    const value = compute(this);
    this.derived.set(compute, value);
    return value;
  }

  get whole(): LineRange {
    return { start: 1, end: this.lines.length };
  }

  get frontMatter(): FrontMatter {
    return this.derive(frontMatterOf);
  }

  get blocks(): readonly Block[] {
    return this.derive(blocksOf);
  }

  get sections(): readonly Section[] {
    return this.derive(sectionsOf);
  }

  /** The heading that titles the whole document, if there is one. */
  get title(): Section | undefined {
    return this.derive(titleOf);
  }

  /** The line as parsers should see it. */
  line(number: number): string {
    return this.plainLines[number - 1] ?? "";
  }

  text({ start, end }: LineRange = this.whole): string {
    const lines = this.lines.slice(start - 1, end);
    return (this.source === this ? lines : lines.filter(Boolean)).join("\n");
  }

  tokens({ start, end }: LineRange = this.whole): number {
    const totals = this.derive(runningTokens);
    return Math.ceil((totals[end] ?? 0) - (totals[start - 1] ?? 0));
  }

  length({ start, end }: LineRange): number {
    const totals = this.derive(runningCharacters);
    return (totals[end] ?? 0) - (totals[start - 1] ?? 0);
  }

  isBlank({ start, end }: LineRange): boolean {
    for (let line = start; line <= end; line++) if (this.line(line).trim() !== "") return false;
    return true;
  }

  /** The range without blank lines or rules at its ends. It is empty (start after end) if nothing else is in it. */
  trim(range: LineRange): LineRange {
    const isFiller = (line: number): boolean => this.line(line).trim() === "" || this.blockAt(line)?.kind === "rule";
    let { start, end } = range;
    while (start <= end && isFiller(start)) start++;
    while (end >= start && isFiller(end)) end--;
    return { start, end };
  }

  blockAt(line: number): Block | undefined {
    this.blockByLine ??= byLine(this.blocks, this.lines.length);
    return this.blockByLine[line];
  }

  /** The blocks in a range, cut to it. */
  blocksIn({ start, end }: LineRange): Block[] {
    const from = Math.max(0, lastStartingBy(this.blocks, start));
    return this.blocks
      .slice(from, lastStartingBy(this.blocks, end) + 1)
      .filter((block) => block.end >= start)
      .map((block) => ({ kind: block.kind, start: Math.max(block.start, start), end: Math.min(block.end, end) }));
  }

  /** Whether a line is prose, rather than code, a comment or front matter. */
  isProse(line: number): boolean {
    const kind = this.blockAt(line)?.kind;
    return kind !== "fence" && kind !== "comment" && kind !== "front matter";
  }

  /** The innermost section that holds a line. */
  sectionAt(line: number): Section | undefined {
    this.sectionByLine ??= byLine(this.sections, this.lines.length);
    return this.sectionByLine[line];
  }

  /** The titles of the sections that hold a line, without the document's own title. */
  trailAt(line: number): string[] {
    return ancestry(this.sectionAt(line))
      .filter((section) => section !== this.title)
      .map((section) => section.title);
  }
}

const frontMatterOf = (document: MarkdownDocument): FrontMatter => parseFrontMatter(document.plainLines);
const blocksOf = ({ plainLines }: MarkdownDocument): Block[] => scanBlocks(plainLines, frontMatterRange(plainLines));
const sectionsOf = (document: MarkdownDocument): Section[] => buildOutline(document.plainLines, document.blocks);

function titleOf({ sections }: MarkdownDocument): Section | undefined {
  const titles = sections.filter((section) => section.level === 1 && section.depth === 0);
  return titles.length === 1 && titles[0] === sections[0] ? titles[0] : undefined;
}

/** For each line, the last of these ranges that holds it. */
function byLine<T extends LineRange>(ranges: readonly T[], lines: number): (T | undefined)[] {
  const holders = new Array<T | undefined>(lines + 1).fill(undefined);
  for (const range of ranges) holders.fill(range, range.start, range.end + 1);
  return holders;
}

function runningTotals(lines: readonly string[], amountOf: (line: string, index: number) => number): Float64Array {
  const totals = new Float64Array(lines.length + 1);
  for (let index = 0; index < lines.length; index++) {
    totals[index + 1] = (totals[index] ?? 0) + amountOf(lines[index] ?? "", index);
  }
  return totals;
}

// An empty line shares a token with the line end before it.
const runningTokens = ({ lines }: MarkdownDocument): Float64Array =>
  runningTotals(lines, (line, index) => (line !== "" ? tokenWeight(`${line}\n`) : lines[index - 1] === "" ? 0.2 : 0));

const runningCharacters = ({ lines }: MarkdownDocument): Float64Array =>
  runningTotals(lines, (line) => line.length + 1);
