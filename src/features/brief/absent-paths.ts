// Why a path that a task names is not there.

import type { Candidate } from "../../code/done-signs.js";
import type { PlacedPath } from "../../code/task-paths.js";
import { writtenPathsOf } from "../../code/written-paths.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import { type FormerPath, type FormerPaths, formerPathsAtHand } from "../checks/former-paths.js";

/** Nothing is known of one that is `unexplained`, but it need not be new. */
export type Absence = { readonly kind: "new" | "unexplained" } | ({ readonly kind: "moved" | "gone" } & FormerPath);

function absenceOf(
  project: ProjectSnapshot,
  { task, history }: Candidate,
  { path, written }: PlacedPath,
  former: FormerPaths | undefined,
): Absence {
  const { saidToBeNew, saidToGo } = writtenPathsOf(project, task);
  const isToBeNew = saidToBeNew.includes(written);
  const past = former?.find(former.held(path) ? path : written);
  // What went before the task was written is meant only if the task gives its very path, and does not create it.
  const isMeant = (each: FormerPath): boolean =>
    !(Date.parse(each.commit.time) < Date.parse(history.created)) ||
    (!isToBeNew && each.path.replace(/\/$/, "") === path);
  if (past && isMeant(past))
    return { ...past, kind: past.renamedTo && project.workspace.stat(past.renamedTo) ? "moved" : "gone" };
  const isUnread = project.git !== undefined && former === undefined;
  return { kind: !isToBeNew && (isUnread || saidToGo.includes(written)) ? "unexplained" : "new" };
}

/** For each absent path of these tasks. */
export async function absencesIn(project: ProjectSnapshot, tasks: readonly Candidate[]): Promise<Map<string, Absence>> {
  const absent = tasks.flatMap((task) =>
    task.paths.filter(({ kind }) => kind === "absent").map((placed) => ({ task, placed })),
  );
  const { git } = project;
  const paths = absent.map(({ placed }) => placed.path);
  const former = git && paths.length > 0 ? await formerPathsAtHand(project, git, paths) : undefined;
  return new Map(absent.map(({ task, placed }) => [placed.path, absenceOf(project, task, placed, former)]));
}
