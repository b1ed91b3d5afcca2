import { present } from "../../../base/collections.js";
import type { MarkdownDocument } from "../../../markdown/document.js";
import { logicalLinesIn } from "../../../markdown/logical-lines.js";
import type { Status } from "../../../model/task.js";
import type { Edit } from "../../../workspace/edits.js";
import { type Box, boxOn, markSpan, statusOfMark } from "../checklist/boxes.js";
import type { Draft } from "../checklist/drafts.js";

export const STARTED = "🚧";
/** A mark in a heading, with the space before it. */
export const HEADING_MARKS = / ?(?:[✅🚧]\uFE0F?|\[[xX]\])/gu;

const SIGNS: Record<Status, string> = { pending: "", in_progress: ` ${STARTED}`, done: " ✅" };

/** The steps to change, and the mark that they get. */
function stepsToMark(steps: readonly Box[], status: Status): { chosen: Box[]; mark: string } {
  const having = (wanted: Status): Box[] => steps.filter(({ mark }) => statusOfMark(mark) === wanted);
  if (status === "done") return { chosen: [...having("pending"), ...having("in_progress")], mark: "x" };
  if (status === "pending") return { chosen: [...having("done"), ...having("in_progress")], mark: " " };
  const inHand = having("in_progress").length > 0 ? undefined : (having("pending")[0] ?? steps.at(-1));
  return { chosen: present([inHand]), mark: "-" };
}

/** Marks a task's steps. One that has none gets a sign at the end of its heading. */
export function markHeading(document: MarkdownDocument, draft: Draft, status: Status): Edit[] {
  if (draft.status === status) return [];
  const { start, end } = draft.line;
  const boxes = present(logicalLinesIn(document, { start: end + 1, end: draft.end }).map(boxOn));
  const steps = boxes.filter(({ bullet }) => bullet !== "");
  const { chosen, mark } = stepsToMark(steps, status);
  const ticks = chosen.flatMap(({ line }): Edit[] => {
    const span = markSpan(document.line(line.start));
    return span ? [{ line: line.start, ...span, text: mark }] : [];
  });

  const heading = document.line(start).trimEnd();
  const oldSigns = [...heading.matchAll(HEADING_MARKS)].map(({ 0: sign, index }) => ({
    line: start,
    column: index,
    length: sign.length,
    text: "",
  }));
  const column = heading.replace(/ #{1,6}$/, "").length;
  const sign = steps.length === 0 && status !== "pending" && { line: start, column, length: 0, text: SIGNS[status] };
  return present([...oldSigns, sign, ...ticks]);
}
