import { SpecbriefError } from "../base/errors.js";
import { clip, nearest, withoutPadding } from "../base/text.js";
import type { Task } from "../model/task.js";
import { ambiguous } from "../project/names.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { prepareTasks } from "./next.js";

/** `auth#2.1` gives `auth` and `2.1`. */
export function splitTaskId(id: string): { specName: string | undefined; local: string } {
  const at = id.lastIndexOf("#");
  return { specName: id.slice(0, Math.max(0, at)).trim() || undefined, local: id.slice(at + 1).trim() };
}

function matching(tasks: readonly Task[], local: string): Task[] {
  const wanted = local.toLowerCase().replace(/\.$/, "");
  const loose = withoutPadding(wanted);
  const tiers: ((task: Task) => boolean)[] = [
    (task) => task.localId.toLowerCase() === wanted,
    (task) => withoutPadding(task.localId.toLowerCase()) === loose,
    (task) => task.list.layout.conventions.answersTo(task, loose),
  ];
  for (const fits of tiers) {
    const found = tasks.filter(fits);
    const active = found.filter(({ ref }) => !ref.archived);
    if (found.length > 0) return active.length > 0 ? active : found;
  }
  return [];
}

export async function findTask(project: ProjectSnapshot, id: string): Promise<Task> {
  const { specName, local } = splitTaskId(id);
  const specs = specName ? [project.find(specName)] : project.inventory.scopes;
  if (!specName) await prepareTasks(project, specs);
  const tasks = specs.flatMap((spec) => project.tasks(spec));
  const exact = tasks.find((task) => task.id === id);
  const found = exact ? [exact] : matching(tasks, local);
  if (found.length > 1)
    throw ambiguous(
      id,
      found.map((task) => task.id),
    );
  if (found[0]) return found[0];
  // An unreadable task file is the cause, not a wrong id.
  if (specName)
    for (const ref of specs.flatMap((spec) => spec.documents))
      if (ref.taskFormat && tasks.length === 0) project.require(ref);
  const hint =
    tasks.length > 0
      ? `Nearest: ${nearest(
          id,
          tasks.map((task) => task.id),
        ).join(", ")}.`
      : `${specs.length === 1 ? specs[0]?.name : "The project"} has no tasks.`;
  throw new SpecbriefError(
    "NOT_FOUND",
    `No task is called "${clip(id, 100)}". ${hint} Ids are SPEC#ID; list_tasks shows them.`,
  );
}
