import { clip, detached } from "../../base/text.js";
import type { Hold, Status, TaskEntry } from "../../model/task.js";

const MEANINGS: readonly (readonly [RegExp, Status, Hold?])[] = [
  [/^(?:done|completed?|implementationcomplete)$/, "done"],
  [/^cancell?ed$/, "done", "cancelled"],
  [/^(?:inprogress|contexted|(?:in|readyfor)?review)$/, "in_progress"],
  [/^blocked$/, "pending", "blocked"],
  [/^deferred$/, "pending", "deferred"],
];

export const lettersOf = (word: string): string => word.toLowerCase().replace(/\P{L}/gu, "");

/** The work is written, and needs a reviewer. */
export const isInReview = (word = ""): boolean => lettersOf(word).endsWith("review");

export type Standing = Pick<TaskEntry, "status" | "mark" | "hold">;

/** What a status that is written as a word means. A word that is not known is pending, and is shown. */
export function standingOfWord(word: string): Standing {
  const letters = lettersOf(word);
  const [, status = "pending", hold] = MEANINGS.find(([pattern]) => pattern.test(letters)) ?? [];
  const saysMore = !["", lettersOf(status), hold].includes(letters);
  return { status, hold, mark: saysMore ? detached(clip(word, 40)) : undefined };
}

/** Open work under something that is finished is nobody's to take. */
export const leftOver = <T extends TaskEntry>(entry: T, reason: string): T =>
  entry.status === "done" || entry.hold ? entry : { ...entry, hold: "deferred", reason };
