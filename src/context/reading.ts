import { present } from "../base/collections.js";
import { clip, listSome } from "../base/text.js";
import type { DocumentRef, Excerpt, Spec } from "../layouts/model.js";
import { ambiguous, matchDocuments, matchSpecs } from "../layouts/names.js";
import { leavesOf, placeOf, type Requirement } from "../layouts/requirements.js";
import { citedBy, requirementsOf } from "../layouts/spec-requirements.js";
import { taskLine } from "./brief/surroundings.js";
import type { Budget } from "./reply/budget.js";
import { cutLine, fit, wholeDocument } from "./reply/fit.js";
import type { Passage } from "./reply/passage.js";
import type { View } from "./view.js";

const MIN_PAGE_TOKENS = 60;

/** A spec, or one document with the spec that it belongs to. */
export interface Target {
  readonly spec: Spec | undefined;
  readonly name: string;
  readonly excerpts: Excerpt[];
}

function documentNamed(view: View, name: string): DocumentRef | undefined {
  const path = view.workspace.confinedPath(name);
  const template = view.inventory.homes
    .flatMap(({ templates }) => Object.values(templates ?? {}))
    .find((each) => each === path);
  const found = template ? [{ path, role: "other" } as const] : matchDocuments(view.inventory, path);
  if (found.length > 1)
    throw ambiguous(
      name,
      found.map((ref) => ref.path),
    );
  return found[0];
}

export function targetNamed(view: View, name: string): Target {
  const isSpec =
    view.inventory.specsByName.has(name) ||
    (!/\.\w+$/.test(name.replace(/\.\d+$/, "")) && matchSpecs(view.inventory, name).length > 0);
  const ref = isSpec ? undefined : documentNamed(view, name);
  if (ref) {
    const owner = view.inventory.owners.get(ref);
    if (owner) view.focusOn(owner);
    else view.focusOutsideSpecs();
    return { spec: owner, name: ref.path, excerpts: [wholeDocument(view.require(ref))] };
  }
  const spec = view.spec(
    view.inventory.specsByName.has(name) || !/^(?:\/|[A-Za-z]:[\\/])/.test(name)
      ? name
      : view.workspace.projectPath(name),
  );
  const documents = present(spec.documents.map(view.read));
  // A spec none of which can be read is a failure, not an empty spec.
  if (documents.length === 0 && spec.documents[0]) view.require(spec.documents[0]);
  return {
    spec,
    name: spec.name,
    excerpts: [...(spec.charter?.(view.read).excerpts ?? []), ...documents.map(wholeDocument)],
  };
}

/** An excerpt's index, a line in it and a column in that line. */
export type Position = readonly [number, number, number];

export interface Page {
  readonly passages: Passage[];
  readonly rest: Excerpt[];
  readonly next: Position | undefined;
}

/** Reads on from a position for as long as `room` lasts. Each page shows something, so that paging always ends. */
export function readPage(
  budget: Budget,
  excerpts: readonly Excerpt[],
  [first, line, column]: Position,
  room: number,
): Page {
  const from = ({ document, ranges }: Excerpt, start: number): Excerpt => ({
    document,
    ranges: ranges
      .filter(({ end }) => end >= start)
      .map((range) => ({ start: Math.max(range.start, start), end: range.end })),
  });
  const passages: Passage[] = [];
  const stop = budget.left - room;
  for (let index = first; index < excerpts.length; index++) {
    let excerpt = from(excerpts[index] as Excerpt, index === first ? line : 0);
    const opening = excerpt.ranges[0]?.start;
    if (opening === undefined) continue;
    const stopAt = (rest: Excerpt, at = 0): Page => ({
      passages,
      rest: [rest, ...excerpts.slice(index + 1)],
      next: [index, rest.ranges[0]?.start ?? 0, at],
    });
    if (passages.length > 0 && budget.left - stop < MIN_PAGE_TOKENS) return stopAt(excerpt);
    const resumes = index === first && column > 0;
    const fitted = resumes ? undefined : fit(budget, excerpt, budget.left - stop);
    if (fitted && (fitted.passages.length > 0 || passages.length > 0)) {
      passages.push(...fitted.passages);
      if (fitted.omitted.ranges.length > 0) return stopAt(fitted.omitted, fitted.column);
      continue;
    }
    const cut = cutLine(budget, excerpt.document, opening, resumes ? column : 0, budget.left - stop);
    passages.push(cut.passage);
    budget.left = stop;
    if (cut.column !== undefined) return stopAt(excerpt, cut.column);
    excerpt = from(excerpt, opening + 1);
    if (excerpt.ranges.length > 0) return stopAt(excerpt);
  }
  return { passages, rest: [], next: undefined };
}

/** The tasks that cite any of these requirements, or a criterion of one. */
export function citingTasks(
  view: View,
  spec: Spec,
  requirements: readonly Requirement[],
): { ids: string[]; lines: string[] } {
  const wanted = new Set(requirements.flatMap(leavesOf).map(placeOf));
  const known = requirementsOf(view, spec);
  const tasks = view.tasks(spec).filter((task) =>
    citedBy(view, task, known)
      .found.flatMap(leavesOf)
      .some((leaf) => wanted.has(placeOf(leaf))),
  );
  const names = listSome(
    requirements.map(({ id }) => clip(id, 40)),
    4,
  );
  const lines =
    tasks.length > 0
      ? [`Tasks that cite ${names}:`, ...tasks.map((task) => taskLine(task))]
      : view.tasks(spec).length > 0
        ? [`No task cites ${names}.`]
        : [];
  return { ids: tasks.map(({ id }) => id), lines };
}
