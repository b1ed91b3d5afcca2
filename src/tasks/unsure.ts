// Some tools tick nothing, or keep a record beside the marks. There an open box does not prove open work.

import { withoutGit } from "../git/process.js";
import type { Evidence, Unsure } from "../model/conventions.js";
import { type Scope, taskListOf } from "../model/spec.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { specsNamedBy } from "./branches.js";
import { isRequired } from "./next.js";

/** Those of these whose tasks may be further along than their marks say. */
export function unsureAmong(project: ProjectSnapshot, scopes: readonly Scope[]): Map<Scope, Unsure> {
  const evidence: Evidence = {
    extract: (ref, extractor) => project.extract(ref, extractor),
    exists: (path) => project.workspace.stat(path) !== undefined,
  };
  const unsure = new Map<Scope, Unsure>();
  for (const scope of scopes) {
    const tasks = project.tasks(scope);
    if (tasks.length > 0 && !tasks.some(isRequired)) continue;
    const found = scope.layout.conventions.mayBeDone(taskListOf(scope), tasks, evidence);
    if (found) unsure.set(scope, found);
  }
  return unsure;
}

/** Those that look over, but for any that the git branch names. */
export async function overAmong(project: ProjectSnapshot, unsure: ReadonlyMap<Scope, Unsure>): Promise<Scope[]> {
  const over = [...unsure].flatMap(([scope, { looksOver }]) => (looksOver ? scope : []));
  const branch = over.length > 0 && (await project.git?.branch().catch((error) => project.warn(withoutGit(error))));
  const named: readonly Scope[] = branch ? specsNamedBy(project.inventory, branch) : [];
  return over.filter((scope) => !named.includes(scope));
}
