import { SpecbriefError } from "../../base/errors.js";
import { clip, detached } from "../../base/text.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { asList, field } from "../../markdown/fields.js";
import { ancestry, plainText } from "../../markdown/outline.js";
import { type Status, type TaskEntry, type TaskFormat, taskKey } from "../../model/task.js";
import { checklistDetails, dependenciesOf, promptRanges } from "./checklist-details.js";

const HEAD = /^(#{1,6})\s(.*)$/s;
const BOX = /^((?:[-*+]|\d+[.)])\s+)?\[([ xX~-]) *\](\*?)\s(.*)$/s;
const ID = /^(?:\*\*|~~)?(T\d+[a-z]?|(?:[A-Z]|\d+)(?:\.\d+)+[a-z]?|\d+(?=\.))[.:]?(\*{0,2})(?:\s|$)/;
const NAMED = /^[^A-Za-z0-9]*?(?:(?:Task|Tarea|任务|タスク)\s*(\d+(?:\.\d+)*)|(T\d+[a-z]?)\b)/;
const NUMBERED = /^[^A-Za-z0-9]*?((?:[A-Z]|\d+)(?:\.\d+)+)\.?\s/;
const LABEL = /^\*\*[^*]+\*\*:?\s*`?\[([ xX~-])\]/;

const OPTIONAL = /[([（](?:optional|任意|可选|opcional)[)\]）:]|^optional:/i;
const PUT_OFF = "deferred|postponed|skipped|cancell?ed|won'?t do|延期|保留|見送り|暂缓";
const DEFERRED = new RegExp(
  `(?:[(\\[（]|\\*\\*|[—–] ?| - )(?:${PUT_OFF})(?:\\s?(?:[)\\]）:*,;.—–]|-\\s|$)| (?:to|until|for)\\b)|^(?:${PUT_OFF}):`,
  "i",
);
const OPTIONAL_GROUP = /^(?:[\d.]+ )?optional(?: tasks)?$|\(optional\)$/i;
const DEFERRED_GROUP = /^(?:[\d.]+ )?(?:deferred|postponed)(?: (?:tasks|items|work|to\b.*))?$/i;

const MARKS: Record<Status, string> = { pending: " ", in_progress: "-", done: "x" };

const statusOf = (mark: string): Status => (mark === "-" ? "in_progress" : /x/i.test(mark) ? "done" : "pending");

interface Box {
  readonly line: number;
  readonly bulleted: boolean;
  readonly mark: string;
  readonly starred: boolean;
  readonly text: string;
}

interface Heading {
  readonly line: number;
  readonly level: number;
  readonly text: string;
}

interface Lines {
  readonly boxes: Box[];
  readonly headings: Heading[];
  /** The marks of bulleted boxes and of labels such as `**Status**: [x]`, by line. */
  readonly marks: Map<number, string>;
}

function readLines(document: MarkdownDocument): Lines {
  const found: Lines = { boxes: [], headings: [], marks: new Map() };
  for (const block of document.blocks) {
    if (block.kind === "fence" || block.kind === "comment") continue;
    for (let line = block.start; line <= block.end; line++) {
      const raw = document.line(line);
      const box = BOX.exec(raw.trimStart());
      const heading = HEAD.exec(raw);
      if (heading) found.headings.push({ line, level: heading[1]?.length ?? 1, text: heading[2]?.trim() ?? "" });
      const [, bullet, mark = "", star, text = ""] = box ?? [];
      if (box) found.boxes.push({ line, bulleted: !!bullet, mark, starred: !!star, text: text.trim() });
      const counted = bullet ? mark : LABEL.exec(raw)?.[1];
      if (counted) found.marks.set(line, counted);
    }
  }
  return found;
}

const groupsAt = (document: MarkdownDocument, line: number): string[] =>
  ancestry(document.sectionAt(line)).map((section) => section.title);

interface Draft {
  readonly start: number;
  readonly end: number;
  readonly id?: string;
  readonly text: string;
  readonly status: Status;
  readonly mark?: string;
  readonly starred?: boolean;
}

function toEntry(document: MarkdownDocument, { start, end, id, text, status, mark, starred }: Draft): TaskEntry {
  const range = document.trim({ start, end });
  const groups = groupsAt(document, start);
  const opening = text.slice(0, 2_000);
  const dependsOn = dependenciesOf(document, range);
  const branches = asList(
    field(document.frontMatter.fields, "branches") ?? field(document.frontMatter.fields, "branch"),
  );
  const struck = /\]\*?\s+(?:[\w.]+ )?~~/.test(document.line(start).slice(0, 80));
  return {
    // A literal that opens with a spread is built several times more slowly.
    start: range.start,
    end: range.end,
    title: detached(clip(plainText(opening.replace(/\[P\]\s?|\(P\)\s?/, "")), 300)),
    status,
    ...(id && { id: detached(id) }),
    ...(id?.includes(".") && { parentKey: taskKey(id.slice(0, id.lastIndexOf("."))) }),
    ...(mark === "~" && { mark: "[~]" }),
    ...(dependsOn.length > 0 && { dependsOn }),
    ...(branches.length > 0 && { branches: branches.map(detached) }),
    ...((starred || OPTIONAL.test(opening) || groups.some((title) => OPTIONAL_GROUP.test(title))) && {
      optional: true,
    }),
    ...((struck ||
      DEFERRED.test(opening) ||
      /\bDEFERRED\b/.test(opening) ||
      groups.some((title) => DEFERRED_GROUP.test(title))) && { hold: "deferred" as const }),
    ...(/\[P\]|\(P\)/.test(opening) && { parallel: String(document.sectionAt(start)?.start ?? 0) }),
  };
}

/** A box's body runs to the next task or heading. */
function fromBoxes(document: MarkdownDocument, boxes: readonly Box[], headings: readonly Heading[]): Draft[] {
  let next = 0;
  return boxes.map((box, index) => {
    while ((headings[next]?.line ?? Number.POSITIVE_INFINITY) < box.line) next++;
    const stop = Math.min(
      boxes[index + 1]?.line ?? document.lines.length + 1,
      headings[next]?.line ?? document.lines.length + 1,
    );
    const [lead = "", id, stars] = ID.exec(box.text) ?? [];
    const starred = box.starred || (stars === "*" && !box.text.startsWith("*"));
    return {
      start: box.line,
      end: stop - 1,
      id,
      text: box.text.slice(lead.length),
      status: statusOf(box.mark),
      mark: box.mark,
      starred,
    };
  });
}

function boxesWithIds(document: MarkdownDocument, { boxes, headings }: Lines): Draft[] {
  const seen = new Set<string>();
  const tasks = boxes.filter((box) => {
    const id = ID.exec(box.text)?.[1];
    if (id === undefined) return false;
    const isRecap = seen.has(id) && groupsAt(document, box.line).some((title) => /checklist/i.test(title));
    seen.add(id);
    return !isRecap;
  });
  return fromBoxes(document, tasks, headings);
}

function taskHeadings(document: MarkdownDocument, { headings, marks }: Lines, pattern: RegExp): Draft[] {
  return headings.flatMap((heading, index) => {
    const match = heading.level >= 2 ? pattern.exec(heading.text.slice(0, 300)) : null;
    if (!match) return [];
    let after = index + 1;
    while ((headings[after]?.level ?? 0) > heading.level) after++;
    const end = (headings[after]?.line ?? document.lines.length + 1) - 1;
    const statuses = new Set<Status>();
    for (let line = heading.line; line <= end; line++)
      if (marks.has(line)) statuses.add(statusOf(marks.get(line) ?? ""));
    const done = /✅|\[x\]/i.test(heading.text) || (statuses.size === 1 && statuses.has("done"));
    const status = done ? "done" : statuses.has("done") || statuses.has("in_progress") ? "in_progress" : "pending";
    const text = heading.text.slice(match[0].length).replace(/^[\s:：.*—–-]+/, "");
    return [{ start: heading.line, end, id: match[1] ?? match[2], text, status }];
  });
}

function parse(document: MarkdownDocument): TaskEntry[] {
  const lines = readLines(document);
  const tiers = [
    () => boxesWithIds(document, lines),
    () => taskHeadings(document, lines, NAMED),
    () => taskHeadings(document, lines, NUMBERED),
    () =>
      fromBoxes(
        document,
        lines.boxes.filter((box) => box.bulleted),
        lines.headings,
      ),
  ];
  for (const tier of tiers) {
    const drafts = tier();
    if (drafts.length > 0) return drafts.map((draft) => toEntry(document, draft));
  }
  return [];
}

/** `tasks.md`: checkboxes with ids, else task headings, else plain checkboxes. */
export const CHECKLIST: TaskFormat = {
  id: "checklist",
  parse,
  details: checklistDetails,
  boilerplate: promptRanges,
  setStatus(document, { start, end, status: before }, status) {
    const line = document.line(start);
    if (BOX.test(line.trimStart()))
      return before === status ? [] : [{ line: start, column: line.indexOf("[") + 1, length: 1, text: MARKS[status] }];
    const remedy = `Tick the boxes under it, or add ✅ to it, in ${document.path}:${start}-${end}.`;
    throw new SpecbriefError("UNSUPPORTED", `This task is a heading, and has no mark of its own. ${remedy}`);
  },
};
