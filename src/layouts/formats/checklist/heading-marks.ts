import { present } from "../../../base/collections.js";
import type { MarkdownDocument } from "../../../markdown/document.js";
import type { Status } from "../../../model/task.js";
import type { Edit } from "../../../workspace/edits.js";
import { markSpan } from "./boxes.js";
import type { Draft } from "./drafts.js";
import { type Step, signsIn, statusLineOf, stepsUnder } from "./standing.js";

const SIGNS: Record<Status, string> = { pending: "", in_progress: " 🚧", done: " ✅" };
const WORDS: Record<Status, string> = { pending: "Pending", in_progress: "In progress", done: "Done" };

/** The steps to change, and the mark that they get. */
function stepsToMark(steps: readonly Step[], status: Status): { chosen: Step[]; mark: string } {
  const having = (wanted: Status): Step[] => steps.filter((step) => step.status === wanted);
  if (status === "done") return { chosen: [...having("pending"), ...having("in_progress")], mark: "x" };
  if (status === "pending") return { chosen: [...having("done"), ...having("in_progress")], mark: " " };
  const inHand = having("in_progress").length > 0 ? undefined : (having("pending")[0] ?? steps.at(-1));
  return { chosen: present([inHand]), mark: "-" };
}

/** Marks a task's steps and its `Status:` line. One that has neither gets a sign at the end of its heading. */
export function markHeading(document: MarkdownDocument, draft: Draft, status: Status): Edit[] {
  const stated = statusLineOf(document, draft.line, draft.end);
  const hasWord = stated !== undefined && stated.length > 0;
  const word = hasWord &&
    stated.status !== status && {
      line: stated.line,
      column: stated.column,
      length: stated.length,
      text: WORDS[status],
    };
  if (draft.status === status) return present([word]);
  const steps = stepsUnder(document, draft.line, draft.end);
  const { chosen, mark } = stepsToMark(steps, status);
  const ticks = chosen.flatMap(({ line }): Edit[] => {
    const span = markSpan(document.line(line));
    return span ? [{ line, ...span, text: mark }] : [];
  });

  const line = draft.line.start;
  const heading = document
    .line(line)
    .trimEnd()
    .replace(/ #{1,6}$/, "");
  const oldSigns = signsIn(heading).flatMap(({ column, length, isText }) =>
    isText ? [] : { line, column, length, text: "" },
  );
  const needsSign = steps.length === 0 && !hasWord && status !== "pending";
  const sign = needsSign && { line, column: heading.length, length: 0, text: SIGNS[status] };
  return present([...oldSigns, sign, word, ...ticks]);
}
