import { argument } from "../base/calls.js";
import { SpecbriefError } from "../base/errors.js";
import { shortHash } from "../base/text.js";

/** A position, and a check of what it is a position in. */
export function makeCursor(position: readonly number[], basis: string): string {
  return [...position, shortHash(basis, position.join()).slice(0, 6)].join("_");
}

/** `basisAt` gives the text that the cursor must have been made from. */
export function readCursor(cursor: string, basisAt: (position: number[]) => string): number[] {
  const position = /^(?:\d{1,9}_){1,3}[0-9a-f]{6}$/.test(cursor)
    ? cursor.split("_").slice(0, -1).map(Number)
    : undefined;
  if (position && makeCursor(position, basisAt(position)) === cursor) return position;
  const cause = position
    ? "belongs to other arguments, or the files have changed since"
    : "is not one that a reply gave";
  throw new SpecbriefError("INVALID_ARGUMENT", `${argument("cursor")} ${cause}. Call again without it.`);
}

/** Pages a list. A cursor holds as long as the items before it stay the same, so none is skipped or given twice. */
export class Pager<T> {
  readonly offset: number;

  constructor(
    private readonly items: readonly T[],
    private readonly idOf: (item: T) => string,
    cursor: string | undefined,
  ) {
    this.offset = cursor === undefined ? 0 : (readCursor(cursor, ([offset = 0]) => this.basis(offset))[0] ?? 0);
  }

  page(limit: number): T[] {
    return this.items.slice(this.offset, this.offset + limit);
  }

  cursorAfter(shown: number): string | undefined {
    const next = this.offset + shown;
    return next < this.items.length ? makeCursor([next], this.basis(next)) : undefined;
  }

  private basis(offset: number): string {
    return this.items.slice(0, offset).map(this.idOf).join("\n");
  }
}
