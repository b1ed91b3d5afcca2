import { present } from "../../base/collections.js";
import { clip, count, listSome } from "../../base/text.js";
import { headerOf, type Passage } from "../../reply/passage.js";
import type { Found } from "../../search/search.js";

export interface ShownHit extends Omit<Passage, "served"> {
  readonly spec?: string | undefined;
  readonly archived: boolean;
  /** Whether the text is all of its range. */
  readonly whole: boolean;
  readonly score: number;
  readonly copies: string[];
}

export interface SearchResult extends Pick<Found, "corrections" | "missing" | "suggestions"> {
  readonly query: string;
  readonly hits: readonly ShownHit[];
  readonly omitted: number;
}

export function renderHit(hit: ShownHit): string {
  const copies = hit.copies.length > 0 ? ` [also in ${listSome(hit.copies, 1)}]` : "";
  return `${headerOf(hit)}${hit.whole ? "" : " [excerpt]"}${hit.archived ? " [archived]" : ""}${copies}\n${hit.text}`;
}

export function renderSearch({ query, hits, omitted, corrections, missing, suggestions }: SearchResult): string {
  if (hits.length === 0) {
    const hint = suggestions.length > 0 ? ` The project does use: ${suggestions.join(", ")}.` : "";
    return `No passage matches ${clip(query, 80)}.${hint}`;
  }
  const notes = present([
    corrections.length > 0 &&
      `Read ${corrections.map(({ typed, read }) => `${clip(typed, 30)} as ${read}`).join(", ")}.`,
    missing.length > 0 &&
      `Found nowhere: ${listSome(
        missing.map((word) => clip(word, 30)),
        5,
      )}.`,
  ]);
  return present([
    notes.join(" "),
    ...hits.map(renderHit),
    omitted > 0 && `${count(omitted, "more hit")} did not fit: raise maxTokens.`,
  ]).join("\n\n");
}
