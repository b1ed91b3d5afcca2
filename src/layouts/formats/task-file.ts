import { present, unique } from "../../base/collections.js";
import { SpecbriefError } from "../../base/errors.js";
import { type LineRange, subtractRanges } from "../../base/ranges.js";
import { clip, detached, withoutPadding } from "../../base/text.js";
import { isoTime } from "../../git/output.js";
import { pathsIn } from "../../markdown/code-names.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { asList, asText, field } from "../../markdown/fields.js";
import type { Status, TaskDetails, TaskEntry, TaskFormat } from "../../model/task.js";
import type { Edit } from "../../workspace/edits.js";
import { baseName } from "../../workspace/paths.js";

export const TASK_FILE_NAME = /^[A-Za-z]+-\d+(?:\.\d+)*/;

const BODY_STATUS = /^(\s{0,8}(?:- )?\*\*Status(?::\*\*|\*\*:)\s*)(.*)/is;
const FIELD_STATUS = /^(["']?status["']?\s?:\s*["']?)([^"'#]*)/i;
const USUAL_WORDS: Record<Status, string> = { pending: "To Do", in_progress: "In Progress", done: "Done" };

export function statusOfWord(word: string): Status {
  const letters = word.toLowerCase().replace(/[^a-z]/g, "");
  return letters === "done" || letters === "wontfix" ? "done" : letters === "inprogress" ? "in_progress" : "pending";
}

/** Ids match by number, because a project's prefix can be renamed. */
const numberOf = (id: string): string => `number ${withoutPadding(/\d+(?:\.\d+)*/.exec(id)?.[0] ?? id)}`;

function timeOf(written: string): string | undefined {
  const [, day, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?)[.\d]*(Z|[+-]\d\d:\d\d)?)?/.exec(written) ?? [];
  const milliseconds = Date.parse(`${day}T${time}${zone}`);
  return Number.isNaN(milliseconds) ? undefined : isoTime(milliseconds);
}

function parse(document: MarkdownDocument): TaskEntry[] {
  const value = (...names: string[]): string =>
    detached(present(names.map((name) => asText(field(document.frontMatter.fields, name))))[0] ?? "");
  const list = (name: string): string[] => asList(field(document.frontMatter.fields, name)).map(detached);
  const name = baseName(document.path);
  const id = value("id") || (TASK_FILE_NAME.exec(name)?.[0] ?? name);
  const word =
    value("status") ||
    (BODY_STATUS.exec(document.plainLines.find((line) => BODY_STATUS.test(line)) ?? "")?.[2]?.trim() ?? "");
  const status = statusOfWord(word);
  const fromName = name
    .replace(TASK_FILE_NAME, "")
    .replace(/^[ -]+|\.md$/gi, "")
    .replaceAll("-", " ");
  const parent = value("parent_task_id", "parent") || /^(.+)\.\d+$/.exec(id)?.[1];
  const isDraft = /(^|\/)drafts\/[^/]+$/i.test(document.path);
  return [
    {
      start: 1,
      end: Math.max(1, document.lines.length),
      id: clip(id, 80),
      title: detached(clip((value("title") || document.title?.title || fromName).replace(/\s+/g, " "), 300)),
      status,
      mark: word && word.toLowerCase() !== USUAL_WORDS[status].toLowerCase() ? detached(clip(word, 40)) : undefined,
      // Drafts have a numbering of their own.
      keys: isDraft ? [] : [numberOf(id)],
      parentKey: parent && !isDraft ? numberOf(parent) : undefined,
      dependsOn: list("dependencies").map((text) => ({ text, key: numberOf(text) })),
      hold: isDraft || /^(?:deferred|postponed|on hold|blocked|cancell?ed)$/i.test(word) ? "deferred" : undefined,
      created: timeOf(value("created_date", "created_at", "created")),
      updated: timeOf(value("updated_date", "updated_at", "updated")),
      branches: [...list("branch"), ...list("branches")],
    },
  ];
}

function details(document: MarkdownDocument, { title }: TaskEntry): TaskDetails {
  const sections = (pattern: RegExp): LineRange[] => document.sections.filter(({ title }) => pattern.test(title));
  const noise = document.blocks.filter(({ kind }) => kind === "comment" || kind === "front matter");
  const clean = (ranges: readonly LineRange[]): LineRange[] =>
    subtractRanges(ranges, noise)
      .map((range) => document.trim(range))
      .filter((range) => document.blocksIn(range).some(({ kind }) => kind !== "heading"));
  const textOf = (ranges: readonly LineRange[]): string =>
    clean(ranges)
      .map((range) => document.text(range))
      .join("\n");

  const criteria = sections(/^(?:acceptance criteria|definition of done)/i);
  const design = sections(/^implementation plan/i);
  const notes = sections(/^(?:implementation notes|final summary|notes|comments)/i);
  const body = subtractRanges([document.whole], [...criteria, ...design, ...notes]);
  const list = (name: string): string[] => asList(field(document.frontMatter.fields, name));
  const files = unique([
    ...list("modified_files"),
    ...textOf([...body, ...design])
      .split("\n")
      .flatMap(pathsIn),
  ]);
  const references = [...list("references"), ...list("documentation")];
  return {
    body: clean(body),
    log: clean(notes),
    fields: { title, files, references },
    citations: [],
    files,
    criteria: clean(criteria),
    design: clean(design),
    description: textOf(body).replace(/^#+ Description\s+/i, ""),
    notes: textOf(notes),
    references,
  };
}

function statusEdit(document: MarkdownDocument, word: string): Edit[] {
  const [first] = document.blocks;
  const fieldsEnd = first?.kind === "front matter" ? first.end : 0;
  for (const [index, line] of document.plainLines.entries()) {
    const [, lead, old = ""] = (index < fieldsEnd ? FIELD_STATUS : BODY_STATUS).exec(line) ?? [];
    if (lead === undefined) continue;
    const text = (lead.endsWith(":") ? " " : "") + word + (old === "" && line[lead.length] === "#" ? " " : "");
    if (/^[>|&*![{]/.test(old) && index < fieldsEnd) break;
    return [{ line: index + 1, column: lead.length, length: old.trimEnd().length, text }];
  }
  const remedy = `Add the line "status: ${word}" to its front matter.`;
  throw new SpecbriefError("UNSUPPORTED", `${document.path} has no plain status value to change. ${remedy}`);
}

/** A Backlog.md task: one file, with its status in the front matter. `statuses` are the project's own words. */
export function taskFileFormat(statuses: readonly string[]): TaskFormat {
  return {
    id: "task-file",
    parse,
    details,
    setStatus(document, task, status) {
      if (task.status === status && !task.hold) return [];
      const own = statuses.filter((word) => statusOfWord(word) === status && !/won.?t|^draft$/i.test(word));
      if (statuses.length > 0 && own.length === 0) {
        const remedy = `Set the status in ${document.path} yourself, or add "${USUAL_WORDS[status]}" to them.`;
        throw new SpecbriefError(
          "UNSUPPORTED",
          `None of the project's statuses (${statuses.join(", ")}) is known to mean ${status}. ${remedy}`,
        );
      }
      return statusEdit(document, own.find((word) => /^to ?do$/i.test(word)) ?? own[0] ?? USUAL_WORDS[status]);
    },
  };
}
