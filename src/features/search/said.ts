import type { LineRange } from "../../base/ranges.js";
import type { MarkdownDocument } from "../../markdown/document.js";

/** Fence lines, lone tags, comments and lines without a word. */
const NO_CONTENT = /^\s*(?:```|~~~|<\/?[\w-]+>\s*$|<!--)|^[\s|:*_=─-]*$/;
/** A shorter line, such as a label or a closing brace, means something else in each place. */
const OWN_MEANING_CHARACTERS = 40;

/** Whether a line says something, rather than heads or frames what does. */
export function isBody(document: MarkdownDocument, line: number): boolean {
  return !NO_CONTENT.test(document.line(line).slice(0, 200)) && document.blockAt(line)?.kind !== "heading";
}

export function bodyLines(document: MarkdownDocument, { start, end }: LineRange): number[] {
  const lines: number[] = [];
  for (let line = start; line <= end; line++) if (isBody(document, line)) lines.push(line);
  return lines;
}

function keyOf(document: MarkdownDocument, line: number): string {
  const text = document.line(line).trim();
  return text.length >= OWN_MEANING_CHARACTERS ? text : `${document.path}\n${line}`;
}

/** The lines that a reply has quoted so far, each with the hit that quoted it. */
export class Said<Quoter> {
  private readonly quoters = new Map<string, Quoter>();

  add(document: MarkdownDocument, ranges: readonly LineRange[], quoter: Quoter): void {
    for (const range of ranges)
      for (const line of bodyLines(document, range)) this.quoters.set(keyOf(document, line), quoter);
  }

  /** The hit that quoted this line, or the same text in another place. */
  by(document: MarkdownDocument, line: number): Quoter | undefined {
    return this.quoters.get(keyOf(document, line));
  }
}
