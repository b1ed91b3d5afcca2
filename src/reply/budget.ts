import { getOrAdd } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import type { LineRange } from "../base/ranges.js";
import { tokenWeight } from "../base/tokens.js";
import type { MarkdownDocument } from "../markdown/document.js";

/** Leaves room under the character ceiling for warnings and tracking lines. */
const BODY_CHARACTERS = LIMITS.replyCharacters - 2_500;

/** What a reply may still spend. Text is charged by its tokens or by its share of the character ceiling, if more. */
export class Budget {
  private remainder: number;
  private readonly perCharacter: number;
  /** Most texts are weighed to see whether they fit, and again to pay for them. */
  private readonly costs = new Map<string, number>();

  constructor(
    readonly total: number,
    characters = BODY_CHARACTERS,
  ) {
    this.remainder = total;
    this.perCharacter = total / characters;
  }

  get left(): number {
    return this.remainder;
  }

  spend(tokens: number): void {
    this.remainder -= tokens;
  }

  /** Runs `fill` with some tokens held back, for text that is written later and must fit. */
  holding<T>(tokens: number, fill: () => T): T {
    this.remainder -= tokens;
    const filled = fill();
    this.remainder += tokens;
    return filled;
  }

  /** Runs `fill`, and takes back what it spent if it gives nothing. */
  attempt<T>(fill: () => T | undefined): T | undefined {
    const { remainder } = this;
    const filled = fill();
    if (filled === undefined) this.remainder = remainder;
    return filled;
  }

  /** The characters that `tokens` pay for. */
  characters(tokens: number): number {
    return tokens / this.perCharacter;
  }

  /** Of a text and the line end after it. */
  cost(text: string): number {
    if (text === "") return 0;
    return getOrAdd(this.costs, text, () => Math.max(tokenWeight(text) + 1, (text.length + 2) * this.perCharacter));
  }

  costOfLines(document: MarkdownDocument, range: LineRange): number {
    return Math.max(document.tokens(range), document.length(range) * this.perCharacter);
  }

  /** Charges for a text that must be sent, and gives it back. */
  charge(text: string): string {
    this.spend(this.cost(text));
    return text;
  }

  /** Charges for a text if it fits. */
  offer(text: string, keeping = 0): string | undefined {
    return this.cost(text) <= this.left - keeping ? this.charge(text) : undefined;
  }

  /** The first lines that fit, keeping some tokens free. */
  takeLines(lines: Iterable<string>, keeping = 0): string[] {
    const taken: string[] = [];
    for (const line of lines) {
      if (this.offer(line, keeping) === undefined) break;
      taken.push(line);
    }
    return taken;
  }
}
