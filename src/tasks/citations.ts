import { present } from "../base/collections.js";
import { type Resolution, resolveCitations } from "../model/citations.js";
import { withRole } from "../model/documents.js";
import { indexRequirements, type RequirementIndex } from "../model/requirements.js";
import { type InheritedRequirements, inheritedBy, type Scope } from "../model/spec.js";
import { lineage, type Task, type TaskDetails } from "../model/task.js";
import type { ProjectSnapshot } from "../project/snapshot.js";

export interface SpecRequirements {
  readonly index: RequirementIndex;
  readonly inherited: InheritedRequirements | undefined;
}

export function requirementsOf(project: ProjectSnapshot, scope: Scope): SpecRequirements {
  const inherited = inheritedBy(scope, project.read);
  const own = present(withRole(scope.documents, "requirements").map(project.read));
  return { index: indexRequirements([...(inherited?.requirements ?? []), ...own]), inherited };
}

export function detailsOf(project: ProjectSnapshot, task: Task): TaskDetails | undefined {
  const document = project.read(task.ref);
  return document && task.ref.taskFormat?.details(document, task.entry);
}

export interface Cited extends Resolution {
  /** Whose citations these are, where the task has none of its own. */
  readonly from?: Task | "spec";
}

/** What a task cites. With no citation of its own it takes its parent's, or else its spec's. */
export function citedBy(project: ProjectSnapshot, task: Task, { index, inherited }: SpecRequirements): Cited {
  for (const owner of lineage(task)) {
    const citations = detailsOf(project, owner)?.citations ?? [];
    if (citations.length > 0)
      return { ...resolveCitations(index, citations), from: owner === task ? undefined : owner };
  }
  const citations = inherited?.citations ?? [];
  return { ...resolveCitations(index, citations), from: citations.length > 0 ? "spec" : undefined };
}
