import { present } from "../../base/collections.js";
import { clip, count, listSome } from "../../base/text.js";
import { specHolding } from "../../layouts/inventory.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import type { Budget } from "../../reply/budget.js";
import { headerOf, type Passage, plainPassage } from "../../reply/passage.js";
import type { Found } from "../../search/search.js";
import { baseName } from "../../workspace/paths.js";
import { snippetOf } from "./snippets.js";

/** The budget is a ceiling. A hit needs only enough lines to answer, or to show where to read. */
const FIRST_HIT_SHARE = 0.17;
const LATER_HIT_SHARE = 0.09;
const TRAIL_TOKENS = 25;
const MIN_SNIPPET_TOKENS = 15;

export interface ShownHit extends Omit<Passage, "served"> {
  readonly spec?: string | undefined;
  readonly archived: boolean;
  readonly score: number;
  readonly copies: string[];
}

export interface SearchResult extends Pick<Found, "corrections" | "missing" | "suggestions"> {
  readonly query: string;
  readonly hits: readonly ShownHit[];
  readonly omitted: number;
}

function renderHit(hit: ShownHit): string {
  const copies = hit.copies.length > 0 ? ` [also in ${listSome(hit.copies, 1)}]` : "";
  return `${headerOf(hit)}${hit.archived ? " [archived]" : ""}${copies}\n${hit.text}`;
}

export function showHits(
  project: ProjectSnapshot,
  found: Found,
  budget: Budget,
): { hit: ShownHit; passage: Passage }[] {
  budget.spend(12 * (1 + found.corrections.length) + 4 * Math.min(5, found.missing.length));
  const shown: { hit: ShownHit; passage: Passage }[] = [];
  for (const [rank, each] of found.hits.entries()) {
    const document = project.read(each.ref);
    if (!document) continue;
    const header = budget.cost(document.path) + TRAIL_TOKENS;
    const wanted = Math.max(60, budget.total * (rank === 0 ? FIRST_HIT_SHARE : LATER_HIT_SHARE));
    const fair = budget.left / Math.min(found.hits.length - rank, Math.max(1, Math.floor(budget.left / 70))) - header;
    const room = Math.min(wanted, rank === 0 ? fair * 1.4 : fair, budget.left - header);
    if (room < MIN_SNIPPET_TOKENS && rank > 0) break;
    const snippet = snippetOf(document, each, found, Math.max(room, MIN_SNIPPET_TOKENS));
    const spec = specHolding(project.inventory, each.ref);
    const copies = each.copies.map((ref) => {
      const owner = specHolding(project.inventory, ref);
      return owner && owner !== spec ? owner.name : baseName(ref.path);
    });
    const hit = {
      ...plainPassage(snippet),
      spec: spec?.name,
      archived: each.ref.archived ?? false,
      score: Number(each.score.toFixed(2)),
      copies,
    };
    if (!budget.offer(renderHit(hit)) && rank > 0) break;
    shown.push({ hit, passage: snippet });
  }
  return shown;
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
