import { present } from "../base/collections.js";
import { type Resolution, resolveCitations } from "./citations.js";
import type { Charter, Spec, Task, TaskDetails } from "./model.js";
import type { ProjectView } from "./project-view.js";
import { indexRequirements, type RequirementIndex } from "./requirements.js";
import { lineage } from "./tasks/resolve.js";

export interface SpecRequirements {
  readonly index: RequirementIndex;
  readonly charter: Charter | undefined;
}

export function requirementsOf(view: ProjectView, spec: Spec): SpecRequirements {
  const charter = spec.charter?.(view.read);
  const own = present(spec.documents.filter((ref) => ref.role === "requirements").map(view.read));
  return { index: indexRequirements([...(charter?.requirements ?? []), ...own]), charter };
}

export function detailsOf(view: ProjectView, task: Task): TaskDetails | undefined {
  const document = view.read(task.ref);
  return document && task.ref.taskFormat?.details(document, task.entry);
}

export interface Cited extends Resolution {
  /** Whose citations these are, where the task has none of its own. */
  readonly from?: Task | "roadmap";
}

/** What a task cites. With no citation of its own it takes its parent's, or else its spec's. */
export function citedBy(view: ProjectView, task: Task, { index, charter }: SpecRequirements): Cited {
  for (const owner of lineage(task)) {
    const citations = detailsOf(view, owner)?.citations ?? [];
    if (citations.length > 0)
      return { ...resolveCitations(index, citations), from: owner === task ? undefined : owner };
  }
  const citations = charter?.citations ?? [];
  return { ...resolveCitations(index, citations), from: citations.length > 0 ? "roadmap" : undefined };
}
