import { SpecbriefError } from "../../../base/errors.js";
import type { MarkdownDocument } from "../../../markdown/document.js";
import { escaped, type LogicalLine } from "../../../markdown/logical-lines.js";
import type { Status, TaskChange } from "../../../model/task.js";
import type { Edit } from "../../../workspace/edits.js";
import { markSpan } from "./boxes.js";
import type { Draft } from "./drafts.js";
import { markHeading } from "./heading-marks.js";
import { directLines, isRemark, ownLines, type TaskLine, taskLinesOf } from "./labels.js";
import { holdOf } from "./markers.js";

/** How one layout writes the standing of a task. */
export interface Dialect {
  readonly marks: Record<Status, string>;
  /** The mark of a blocked task, where it has one. Its reason is then in italics, as that tool expects. */
  readonly blockedMark?: string;
}

const REMARKS = { note: "Note", blocked: "Blocked", skipped: "Skipped" };

export function remarkText({ hold, note = "no reason given" }: TaskChange): string {
  return `${REMARKS[hold ?? "note"]}: ${escaped(note)}`;
}

function markEdits(document: MarkdownDocument, { form, line, end, mark, cell }: Draft, wanted: string): Edit[] {
  const blank = (text: string): string => " ".repeat(text.length);
  const text = document.line(line.start).replace(/\[[P\d]\]|\[(?=[^\]]{4})/g, blank);
  const inCell = (): string =>
    text
      .split("|")
      .map((each, at) => (at - 1 === cell ? each : blank(each)))
      .join("|");
  const span = form === "item" ? undefined : markSpan(form === "row" ? inCell() : text);
  if (span) return mark?.toLowerCase() === wanted ? [] : [{ line: line.start, ...span, text: wanted }];
  throw new SpecbriefError(
    "UNSUPPORTED",
    `This task has no box to tick. Give every task of its file one, or add ✅ to it, in ${document.path}:${line.start}-${end}.`,
  );
}

/** Whether more than a reason hangs on a line: something nested under it, or a labelled line that runs on from it. */
function carriesMore(document: MarkdownDocument, { start, end }: LogicalLine, taskEnd: number): boolean {
  const below = document.trim({ start: end + 1, end: taskEnd });
  const indentOf = (line: number): number => document.line(line).replaceAll("\t", "    ").search(/\S/);
  return (
    (below.start <= below.end && indentOf(below.start) > indentOf(start) + 1) ||
    document.plainLines.slice(start, end).some((line) => /^\s*[_*]{1,3}\p{L}[^:：]{0,26}[:：]/u.test(line))
  );
}

/** Takes out the lines that say that it is blocked or skipped. One that carries more stays, as a note. */
function withoutHolds(document: MarkdownDocument, draft: Draft): Edit[] {
  return directLines(taskLinesOf(document, draft))
    .slice(1)
    .flatMap(({ line, fields: [first, second] }): Edit[] => {
      const hold = first && holdOf(first)?.hold;
      // A heading keeps its `Status:` line, which gets another word.
      const isOwnLine = isRemark(first?.label) || (first?.label === "status" && !second && draft.form !== "heading");
      if (!isOwnLine || (hold !== "blocked" && hold !== "skipped")) return [];
      if (!carriesMore(document, line, draft.end))
        return [{ line: line.start, remove: line.end - line.start + 1, insert: [] }];
      const column = /^\s*(?:[-*+]\s+|>\s*)?/.exec(document.line(line.start))?.[0].length ?? 0;
      return [{ line: line.start, column, length: 0, text: `${REMARKS.note}: was ` }];
    });
}

/** Adds a bullet below all that is nested under the task, but above a line that would run into it. */
export function remarkEdit(document: MarkdownDocument, draft: Draft, text: string): Edit {
  if (draft.form === "row")
    throw new SpecbriefError(
      "UNSUPPORTED",
      `This task is a row of a table, which has no place for a note. Add it to ${document.path}:${draft.line.start}.`,
    );
  const lines = taskLinesOf(document, draft);
  const [{ line: top }, ...below] = ownLines(lines) as [TaskLine, ...TaskLine[]];
  const lead = (line: number): string => /^\s*/.exec(document.lines[line - 1] ?? "")?.[0] ?? "";
  const bullet = directLines(lines)
    .slice(1)
    .findLast(({ line }) => /^[-*+] /.test(line.text))?.line;
  const nested =
    top.level === undefined ? lead(top.start) + " ".repeat(/^\d+[.)] /.exec(top.text)?.[0].length ?? 2) : "";
  const isHeading = top.level !== undefined;
  const start = bullet && !isHeading ? `${lead(bullet.start)}${bullet.text[0]}` : `${nested}-`;
  let last = (below.at(-1)?.line ?? top).end;
  // A code sample that is nested under its last line stays with that line.
  for (const block of document.blocksIn({ start: last + 1, end: draft.end })) {
    if (block.kind !== "fence" || (!isHeading && lead(block.start).length <= lead(top.start).length)) break;
    last = block.end;
  }
  const needsGap = isHeading && document.blockAt(last)?.kind !== "item";
  return { line: last + 1, remove: 0, insert: [...(needsGap ? [""] : []), `${start} ${text}`] };
}

export function changeEdits(
  document: MarkdownDocument,
  draft: Draft,
  { status, hold, note }: TaskChange,
  dialect: Dialect,
): Edit[] {
  const ownMark = hold === "blocked" ? dialect.blockedMark : undefined;
  const isHeld = (): boolean =>
    directLines(taskLinesOf(document, draft))
      .slice(1)
      .some(({ fields }) => fields.some(holdOf));
  // Unblocking a heading must not untick the steps that are finished.
  const resumes = status === "pending" && draft.form === "heading" && draft.status === "in_progress" && isHeld();
  const wanted = hold ? "pending" : resumes ? draft.status : status;
  const keepsMark = draft.form !== "box" && wanted === draft.status && (hold !== undefined || draft.form === "row");
  const holds = wanted === undefined ? [] : withoutHolds(document, draft);
  const isUnmarkable =
    draft.form !== "box" && (hold !== undefined || (draft.form === "item" && wanted === draft.status));
  const marks =
    wanted === undefined || keepsMark || isUnmarkable
      ? []
      : draft.form === "heading"
        ? markHeading(document, draft, wanted)
        : markEdits(document, draft, ownMark ?? dialect.marks[wanted]);
  if (note === undefined && (!hold || ownMark)) return [...marks, ...holds];
  const remark = remarkText({ hold, note });
  return [...marks, ...holds, remarkEdit(document, draft, ownMark ? `_${remark}_` : remark)];
}
