import type * as z from "zod";
import { present, unique } from "../base/collections.js";
import { clip } from "../base/text.js";
import { flagsOf } from "../context/brief/surroundings.js";
import type { TaskHistory } from "../context/task-history.js";
import type { Task, TaskDetails } from "../layouts/model.js";
import type { taskDetails, taskSummary } from "./schemas.js";

const MAX_COMMITS = 20;
const MAX_TEXT = 8_000;

export function summaryOf(task: Task, { created, updated }: TaskHistory): z.infer<typeof taskSummary> {
  const { id, status, entry, ref } = task;
  const flags = flagsOf(task);
  return {
    id,
    title: entry.title,
    status,
    created_at: created,
    updated_at: updated,
    file: ref.path,
    line: entry.start,
    flags: flags.length > 0 ? flags : undefined,
  };
}

export function fullDetailsOf(
  details: TaskDetails | undefined,
  { branches, commits }: TaskHistory,
): z.infer<typeof taskDetails> {
  return {
    description: clip(details?.description ?? "", MAX_TEXT),
    notes: clip(present([details?.notes, details?.kept?.text]).join("\n"), MAX_TEXT),
    planning_references: unique([...(details?.citations ?? []), ...(details?.references ?? [])]).slice(0, 100),
    branches: [...branches],
    commits: commits
      .slice(0, MAX_COMMITS)
      .map(({ hash, time, subject }) => ({ hash, time, subject: clip(subject, 200) })),
  };
}
