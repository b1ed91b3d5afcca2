import { SpecbriefError } from "../../../base/errors.js";
import type { MarkdownDocument } from "../../../markdown/document.js";
import { escaped } from "../../../markdown/logical-lines.js";
import type { Status, TaskChange } from "../../../model/task.js";
import type { Edit } from "../../../workspace/edits.js";
import { markSpan } from "./boxes.js";
import type { Draft } from "./drafts.js";
import { isRemark, ownLines, type TaskLine, taskLinesOf } from "./labels.js";
import { holdOf } from "./markers.js";

/** How one layout writes the standing of a task. */
export interface Dialect {
  readonly marks: Record<Status, string>;
  /** The mark of a blocked task, where it has one. Its reason is then in italics, as that tool expects. */
  readonly blockedMark?: string;
  /** Gives a task that is a heading another status, where the layout has a way to. */
  readonly markHeading?: (document: MarkdownDocument, draft: Draft, status: Status) => Edit[];
}

const REMARKS = { note: "Note", blocked: "Blocked", skipped: "Skipped" };

export function remarkText({ hold, note = "no reason given" }: TaskChange): string {
  return `${REMARKS[hold ?? "note"]}: ${escaped(note)}`;
}

function markEdits(document: MarkdownDocument, { form, line, end, mark }: Draft, wanted: string): Edit[] {
  const span =
    form === "box" || form === "row"
      ? markSpan(document.line(line.start).replace(/\[[P\d]\]|\[(?=[^\]]{4})/g, (tag) => " ".repeat(tag.length)))
      : undefined;
  if (span) return mark?.toLowerCase() === wanted ? [] : [{ line: line.start, ...span, text: wanted }];
  const place = `${document.path}:${line.start}-${end}`;
  const message =
    form === "heading"
      ? `This task is a heading, and has no mark of its own. Tick the boxes under it, or add ✅ to it, in ${place}.`
      : `This task has no box to tick. Give every task of its file one, or add ✅ to it, in ${place}.`;
  throw new SpecbriefError("UNSUPPORTED", message);
}

/** Takes out the lines that say that it is blocked or skipped. */
function withoutHolds(lines: readonly TaskLine[]): Edit[] {
  return lines
    .slice(1)
    .flatMap(({ line, fields: [first] }) =>
      first && isRemark(first.label) && holdOf(first)
        ? [{ line: line.start, remove: line.end - line.start + 1, insert: [] }]
        : [],
    );
}

/** Adds a bullet below all that is nested under the task, but above a line that would run into it. */
export function remarkEdit(document: MarkdownDocument, draft: Draft, text: string): Edit {
  if (draft.form === "row")
    throw new SpecbriefError(
      "UNSUPPORTED",
      `This task is a row of a table, which has no place for a note. Add it to ${document.path}:${draft.line.start}.`,
    );
  const [{ line: top }, ...below] = ownLines(taskLinesOf(document, draft)) as [TaskLine, ...TaskLine[]];
  const lead = (line: number): string => /^\s*/.exec(document.lines[line - 1] ?? "")?.[0] ?? "";
  const bullet = below.find(({ line }) => /^[-*+] /.test(line.text))?.line;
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
  const wanted = hold ? "pending" : status;
  const keepsMark = draft.form !== "box" && wanted === draft.status && (hold !== undefined || draft.form === "row");
  const holds = wanted === undefined ? [] : withoutHolds(ownLines(taskLinesOf(document, draft)));
  const isUnmarkable = draft.form !== "box" && (hold !== undefined || (wanted === draft.status && holds.length > 0));
  const marks =
    wanted === undefined || keepsMark || isUnmarkable
      ? []
      : (dialect.markHeading?.(document, draft, wanted) ??
        markEdits(document, draft, ownMark ?? dialect.marks[wanted]));
  if (note === undefined && (!hold || ownMark)) return [...marks, ...holds];
  const remark = remarkText({ hold, note });
  return [...marks, ...holds, remarkEdit(document, draft, ownMark ? `_${remark}_` : remark)];
}
