import { SpecbriefError } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { scopeOf } from "../../model/spec.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { type Found, type Indexed, search } from "../../search/search.js";
import { findTask } from "../../tasks/find.js";

export function checkQuery(query: string): void {
  if (query.length > LIMITS.queryCharacters) {
    throw new SpecbriefError("TOO_LARGE", "query is over the limit of 1,000 characters. Keep its main words.");
  }
  if (!/[\p{L}\p{N}]/u.test(query))
    throw new SpecbriefError("INVALID_ARGUMENT", "query holds no letter or digit. Give a word to look for.");
}

/** A query that is a task's id finds that task. */
export async function findPassages(
  project: ProjectSnapshot,
  query: string,
  spec: string | undefined,
  limit: number,
): Promise<Found> {
  const task = /^[^\s#]+#\S+$/.test(query) ? await findTask(project, query).catch(() => undefined) : undefined;
  if (task) project.focusOn(scopeOf(task.list));
  const refs = task
    ? [task.ref]
    : spec === undefined
      ? project.inventory.documents
      : project.focusOn(project.find(spec)).documents;
  const { vocabulary, segments } = project.catalogue.index;
  const known = await project.prepare(refs, segments);
  if (refs === project.inventory.documents) project.catalogue.noteIndexed();
  const index = refs
    .map((ref, at) => ({ ref, segment: known[at] }))
    .filter((each): each is Indexed => each.segment !== undefined);
  return search(index, vocabulary, task ? `${task.localId} ${task.entry.title}` : query, task ? 1 : limit);
}
