import { SpecbriefError } from "../../base/errors.js";
import { inFigures, LIMITS } from "../../base/limits.js";
import type { DocumentRef } from "../../model/documents.js";
import { scopeOf } from "../../model/spec.js";
import { type Decision, decisionsAmong } from "../../project/decisions.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { type Found, type Indexed, search } from "../../search/search.js";
import { worthOf } from "../../search/tokenizer.js";
import { DECISIONS } from "../../search/weights.js";
import { findTask } from "../../tasks/find.js";
import { otherDocuments, type Place, placesOf } from "../read/other-documents.js";

export interface Asked {
  readonly query: string;
  readonly spec?: string | undefined;
  readonly all?: boolean | undefined;
  readonly limit: number;
}

export interface Searched extends Found {
  /** By path. */
  readonly decisions: ReadonlyMap<string, Decision>;
  /** Where little was found: the markdown that `all` would add. */
  readonly notSearched: Place[];
}

export function checkQuery(query: string): void {
  if (query.length > LIMITS.queryCharacters) {
    throw new SpecbriefError("TOO_LARGE", "query is over the limit of 1,000 characters. Keep its main words.");
  }
  if (!/[\p{L}\p{N}]/u.test(query))
    throw new SpecbriefError("INVALID_ARGUMENT", "query holds no letter or digit. Give a word to look for.");
}

async function indexOf(project: ProjectSnapshot, refs: readonly DocumentRef[]): Promise<Indexed[]> {
  const known = await project.prepare(refs, project.catalogue.index.segments);
  return refs
    .map((ref, at) => ({ ref, segment: known[at] }))
    .filter((each): each is Indexed => each.segment !== undefined);
}

/** Whether a word of the query is nowhere, or the best hit holds no more than half of them. */
function isLittle({ hits: [best], missing, words, worth }: Found): boolean {
  if (!best || missing.length > 0) return true;
  const held = new Set([...best.lines.values()].flatMap((terms) => [...terms.keys()]));
  const asked = [...words.keys()].filter((term) => (worth[term] ?? 0) > 0 && worthOf(words[term] ?? "") === 1);
  return asked.filter((term) => !held.has(term)).length * 2 >= Math.max(asked.length, 1);
}

/** A query that is a task's id finds that task. */
export async function findPassages(project: ProjectSnapshot, { query, spec, all, limit }: Asked): Promise<Searched> {
  const task = /^[^\s#]+#\S+$/.test(query) ? await findTask(project, query).catch(() => undefined) : undefined;
  if (task) project.focusOn(scopeOf(task.list));
  const own = task ? [task.ref] : spec === undefined ? undefined : project.focusOn(project.find(spec)).documents;
  // git lists the files while the specs are indexed.
  const [{ guides, rest }, ofLayouts] = await Promise.all([
    own ? { guides: [], rest: [] } : otherDocuments(project),
    indexOf(project, own ?? project.inventory.documents),
  ]);
  if (all && rest.length > LIMITS.documents) {
    const cause = `The project's other markdown is over the limit of ${inFigures(LIMITS.documents)} documents.`;
    throw new SpecbriefError("TOO_LARGE", `${cause} Search without all, or point --root at one package.`);
  }
  const further = await indexOf(project, [...guides.map(({ ref }) => ref), ...(all ? rest : [])]);
  if (!own) project.catalogue.noteIndexed();
  const records = own ? [] : decisionsAmong(project, [...project.inventory.guides, ...guides]);
  const decisions = new Map(records.map((decision) => [decision.ref.path, decision]));
  const index = [...ofLayouts, ...further].map((indexed) => {
    const decision = decisions.get(indexed.ref.path);
    return decision ? { ...indexed, weight: DECISIONS[decision.standing] } : indexed;
  });
  const text = task ? `${task.localId} ${task.entry.title}` : query;
  const found = search(index, project.catalogue.index.vocabulary, text, task ? 1 : limit);
  // Hidden folders hold tools' templates and commands, which are no reason to search again.
  const unread = !all && isLittle(found) ? rest.filter(({ path }) => !path.startsWith(".")) : [];
  return { ...found, decisions, notSearched: placesOf(unread) };
}
