import * as z from "zod";
import { present } from "../base/collections.js";
import { SpecbriefError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { clip, count, listSome } from "../base/text.js";
import { findTask } from "../context/find-task.js";
import type { Budget } from "../context/reply/budget.js";
import { headerOf, type Passage, plainPassage } from "../context/reply/passage.js";
import { snippetOf } from "../context/snippets.js";
import type { View } from "../context/view.js";
import { type Found, type Indexed, search } from "../search/search.js";
import { baseName } from "../workspace/paths.js";
import { maxTokens, passage, projectPath } from "./schemas.js";
import { defineTool } from "./tool.js";

const USUAL_TOKENS = 1_200;
const USUAL_LIMIT = 5;
/** The budget is a ceiling. A hit needs only enough lines to answer, or to show where to read. */
const FIRST_HIT_SHARE = 0.17;
const LATER_HIT_SHARE = 0.09;
const TRAIL_TOKENS = 25;
const MIN_SNIPPET_TOKENS = 15;

const hitSchema = passage.extend({
  spec: z.string().optional(),
  archived: z.boolean(),
  score: z.number(),
  copies: z.array(z.string()),
});
type ShownHit = z.infer<typeof hitSchema>;

function renderHit(hit: ShownHit): string {
  const copies = hit.copies.length > 0 ? ` [also in ${listSome(hit.copies, 1)}]` : "";
  return `${headerOf(hit)}${hit.archived ? " [archived]" : ""}${copies}\n${hit.text}`;
}

function show(view: View, found: Found, budget: Budget): { hit: ShownHit; passage: Passage }[] {
  const shown: { hit: ShownHit; passage: Passage }[] = [];
  for (const [rank, each] of found.hits.entries()) {
    const document = view.read(each.ref);
    if (!document) continue;
    const header = budget.cost(document.path) + TRAIL_TOKENS;
    const wanted = Math.max(60, budget.total * (rank === 0 ? FIRST_HIT_SHARE : LATER_HIT_SHARE));
    const fair = budget.left / Math.min(found.hits.length - rank, Math.max(1, Math.floor(budget.left / 70))) - header;
    const room = Math.min(wanted, rank === 0 ? fair * 1.4 : fair, budget.left - header);
    if (room < MIN_SNIPPET_TOKENS && rank > 0) break;
    const snippet = snippetOf(document, each, found, Math.max(room, MIN_SNIPPET_TOKENS));
    const spec = view.inventory.owners.get(each.ref);
    const copies = each.copies.map((ref) => {
      const owner = view.inventory.owners.get(ref);
      return owner && owner !== spec && owner.listed !== false ? owner.name : baseName(ref.path);
    });
    const hit = {
      ...plainPassage(snippet),
      spec: spec?.listed === false ? undefined : spec?.name,
      archived: each.ref.archived ?? false,
      score: Number(each.score.toFixed(2)),
      copies,
    };
    if (!budget.offer(renderHit(hit)) && rank > 0) break;
    shown.push({ hit, passage: snippet });
  }
  return shown;
}

export const searchSpecs = defineTool({
  name: "search_specs",
  description:
    'Best passages of specs, steering and tasks for keywords, a question, an identifier or a "phrase". Use instead of grep.',
  input: z.object({
    query: z.string(),
    spec: z.string().optional(),
    limit: z.number().int().min(1).max(50).optional(),
    maxTokens,
    projectPath,
  }),
  result: z.object({
    query: z.string(),
    hits: z.array(hitSchema),
    /** Hits that the budget had no room for. */
    omitted: z.number(),
    corrections: z.array(z.object({ typed: z.string(), read: z.string() })),
    /** Words of the query that no document holds. */
    missing: z.array(z.string()),
    suggestions: z.array(z.string()),
  }),
  async run({ query, spec, limit = USUAL_LIMIT, maxTokens: asked }, call) {
    if (query.length > LIMITS.queryCharacters) {
      throw new SpecbriefError("TOO_LARGE", "query is over the limit of 1,000 characters. Keep its main words.");
    }
    if (!/[\p{L}\p{N}]/u.test(query))
      throw new SpecbriefError("INVALID_ARGUMENT", "query holds no letter or digit. Give a word to look for.");
    const view = await call.project(spec);
    const task = /^[^\s#]+#\S+$/.test(query) ? await findTask(view, query).catch(() => undefined) : undefined;
    const refs = task ? [task.ref] : spec === undefined ? view.inventory.documents : view.spec(spec).documents;
    const { vocabulary, segments } = view.catalogue.index;
    const known = await view.prepare(refs, segments);
    if (refs === view.inventory.documents) view.catalogue.noteIndexed();
    const index = refs
      .map((ref, at) => ({ ref, segment: known[at] }))
      .filter((each): each is Indexed => each.segment !== undefined);
    const found = search(index, vocabulary, task ? `${task.localId} ${task.entry.title}` : query, task ? 1 : limit);

    const budget = call.budget(asked, USUAL_TOKENS, "search", Math.max(0, limit - USUAL_LIMIT) * 150);
    budget.left -= 12 * (1 + found.corrections.length) + 4 * Math.min(5, found.missing.length);
    const shown = show(view, found, budget);
    call.serve(shown.map(({ passage: each }) => each));
    const { corrections, missing, suggestions } = found;
    return {
      query,
      hits: shown.map(({ hit }) => hit),
      omitted: found.hits.length - shown.length,
      corrections,
      missing,
      suggestions,
    };
  },
  render({ query, hits, omitted, corrections, missing, suggestions }) {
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
  },
});
