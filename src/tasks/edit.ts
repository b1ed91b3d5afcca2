import { SpecbriefError } from "../base/errors.js";
import { MarkdownDocument } from "../markdown/document.js";
import type { Status, Task, TaskEntry } from "../model/task.js";
import { rewriteFile } from "../workspace/rewrite.js";
import type { Workspace } from "../workspace/workspace.js";

/** The same task in the file as it is under the lock, where lines may have moved since it was looked up. */
function sameTask(task: Task, before: readonly Task[], now: readonly TaskEntry[]): TaskEntry | undefined {
  const isLike = (entry: TaskEntry): boolean =>
    task.entry.id === undefined ? entry.title === task.entry.title : entry.id === task.entry.id;
  const was = before.filter(({ ref, entry }) => ref === task.ref && isLike(entry));
  const is = now.filter(isLike);
  return was.length === is.length ? is[was.indexOf(task)] : undefined;
}

/** Sets a task's mark. Gives the status that it had. `siblings` are the tasks of its spec. */
export async function setStatus(
  workspace: Workspace,
  task: Task,
  siblings: readonly Task[],
  status: Status,
): Promise<Status> {
  const { path, taskFormat } = task.ref;
  let previous: Status | undefined;
  await rewriteFile(workspace, path, (text) => {
    const document = new MarkdownDocument(path, text);
    const entry = sameTask(task, siblings, taskFormat?.parse(document) ?? []);
    if (!entry || !taskFormat) {
      throw new SpecbriefError(
        "CONFLICT",
        `${task.id} was changed in ${path} by something else. Nothing was written; check it with get_task.`,
      );
    }
    const edits = taskFormat.setStatus(document, entry, status);
    previous = entry.status;
    return edits;
  });
  return previous ?? task.status;
}
