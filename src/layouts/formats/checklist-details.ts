import { unique } from "../../base/collections.js";
import { type LineRange, subtractRanges } from "../../base/ranges.js";
import { pathsIn } from "../../markdown/code-names.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { plainText } from "../../markdown/outline.js";
import { splitCitations } from "../../model/citations.js";
import { type Dependency, type TaskDetails, type TaskEntry, taskKey } from "../../model/task.js";

const KEYS = {
  citations: /^(?:requirements?|reqs?|validates|requisitos?|.{0,4}(?:需求|要件))$/i,
  files: /^(?:files?|archivos?|ファイル|文件)$/i,
  notes: /^(?:purpose|notes?|propósito|目的)$/i,
  references: /^(?:leverage|contracts?|活用|复用)$/i,
  prompt: /^(?:prompt|プロンプト|提示词)$/i,
  dependencies: /^(?:dependencies|dependency|depends(?: on)?|blocked by|依存|依赖)$/i,
} as const;

type Key = keyof typeof KEYS;

const LABELLED = /^(?:[-*+]\s+)?[\\_*]{0,4}([\p{L} ]{2,16})[_*]{0,2}[:：](?:\*\*|_(?=\s))?(.*)$/su;
const PROMPT_PART = /^(?:[-*+] )?[|_]? ?_?(?:Role|Task|Restrictions?|Success|Instructions?|Context)\b/i;
const KEPT_PART =
  /^[\s_*-]{0,8}(?:Restrictions?|Success|制約|制限|成功|限制|约束|Restricciones|Éxito)[^:：]{0,12}[:：]/i;
const STORY_TAG = /\[(US ?-?\d+(?:\s?[,/+]\s?US ?-?\d+)*)\]/gi;
const LITERAL_ID =
  /\b(?:N?FR|SC|TR|REQ|AC)-?\d+(?:\.\d+)*[a-z]?(?: ?(?:[-–]|\.\.) ?(?:(?:N?FR|SC|TR|REQ|AC)-?)?\d+)?\b/g;

function labelled(line: string): { key: Key; value: string } | undefined {
  const [, label, value] = LABELLED.exec(line.trim()) ?? [];
  if (label === undefined || value === undefined) return undefined;
  const key = (Object.keys(KEYS) as Key[]).find((each) => KEYS[each].test(label.trim()));
  return key && { key, value: withoutClosingMarks(value.trim()) };
}

/** Paths hold `_`, so only the marks that close the line's emphasis go. */
const withoutClosingMarks = (text: string): string => text.replace(/(?:\\?_|\*\*)[.。]?$|。$/, "").trim();

const indentOf = (line: string): number => line.length - line.trimStart().length;

interface OpenList {
  readonly key: Key;
  readonly value: string;
  readonly indent: number;
}

/** A list of citations may wrap after a comma, or stand in bullets under its label. */
function continuation(list: OpenList | undefined, line: string): { key: Key; value: string } | undefined {
  const text = line.trim();
  const isBullet = /^[-*+] /.test(text);
  const goesOn = isBullet
    ? list?.value === "" && indentOf(line) > list.indent
    : text !== "" && /(?:^|[,，、])$/.test(list?.value ?? "-");
  return list?.key === "citations" && goesOn
    ? { key: list.key, value: withoutClosingMarks(text.replace(/^[-*+] /, "")) }
    : undefined;
}

/** `FR-001/002` and `(FR-001, 002)` name two ids. */
function literalIds(line: string): string[] {
  return [...line.matchAll(LITERAL_ID)].flatMap((match) => {
    const [, prefix = "", digits = ""] = /^([A-Z]+-?)(\d+)/.exec(match[0]) ?? [];
    const more =
      /^(?:(?:\/|, ?)\d{2,4}\b)+/
        .exec(line.slice(match.index + match[0].length, match.index + 200))?.[0]
        .match(/\d+/g) ?? [];
    return [match[0], ...more.filter((number) => number.length === digits.length).map((number) => prefix + number)];
  });
}

/** Each `_Prompt:` with the lines that it runs on to. */
export function promptRanges(document: MarkdownDocument, range: LineRange = document.whole): LineRange[] {
  const prompts: LineRange[] = [];
  for (let start = range.start; start <= range.end; start++) {
    const line = document.line(start);
    if (!/prompt|プロンプト|提示词/i.test(line.slice(0, 40)) || labelled(line)?.key !== "prompt") continue;
    let end = start;
    for (let next = end + 1; next <= range.end; next++) {
      const text = document.line(next).trim();
      if (text === "") continue;
      const wraps = next === end + 1 && !/^(?:[-*+] |#|\d+[.)] |\[)/.test(text);
      const isNested = indentOf(document.line(next)) > indentOf(line) && !/\[[ xX~-]\]/.test(text.slice(0, 8));
      if (labelled(text)?.key === "citations" || !(wraps || isNested || PROMPT_PART.test(text))) break;
      end = next;
    }
    prompts.push({ start, end });
    start = end;
  }
  return prompts;
}

function keptOf(document: MarkdownDocument, prompts: readonly LineRange[]): TaskDetails["kept"] {
  const parts = prompts.flatMap((prompt) =>
    document.text(prompt).split(/(?:^|\s)\|\s|\n|(?<=\S )(?=Restrictions:|Success:)/),
  );
  const kept = parts.filter((part) => KEPT_PART.test(part)).map((part) => withoutClosingMarks(part.trim()));
  const first = prompts[0];
  const last = prompts.at(-1);
  if (!first || !last || kept.length === 0) return undefined;
  const text = kept.map((part) => part.replace(/^[\s_*-]+/, "")).join("\n");
  return { range: { start: first.start, end: last.end }, text };
}

/** Reads the sub-bullets and tags with which spec-workflow, Kiro and Spec Kit describe a task. */
export function checklistDetails(document: MarkdownDocument, task: TaskEntry): TaskDetails {
  const prompts = promptRanges(document, task);
  const body = subtractRanges([task], prompts).map((range) => document.trim(range));
  const values: Record<Key, string[]> = {
    citations: [],
    files: [],
    notes: [],
    references: [],
    prompt: [],
    dependencies: [],
  };
  const description: string[] = [];
  const paths: string[] = [];
  const ids: string[] = [];
  let list: OpenList | undefined;
  for (const { start, end } of body) {
    for (let number = start; number <= end; number++) {
      const line = document.line(number);
      const stated = number > task.start && document.isProse(number) ? labelled(line) : undefined;
      const meta = stated ?? continuation(list, line);
      if (stated || !meta) list = stated && { ...stated, indent: indentOf(line) };
      else if (list && !/^[-*+] /.test(line.trim())) list = { ...list, value: meta.value };
      if (meta) values[meta.key].push(meta.value);
      else if (number > task.start) description.push(document.lines[number - 1] ?? "");
      if (!document.isProse(number) || meta?.key === "citations" || meta?.key === "references") continue;
      for (const path of pathsIn(line)) paths.push(path);
      for (const id of literalIds(line)) ids.push(id);
      const inline = /[(_](?:Requirements?|Req\.?|需求|要件)[:：]? ?(\d[\d.,、 –-]{0,200})[)_]/i.exec(line)?.[1];
      if (inline) values.citations.push(inline);
    }
  }
  const stories = [...document.line(task.start).matchAll(STORY_TAG)].flatMap(
    (tag) => tag[1]?.split(/\s?[,/+]\s?/) ?? [],
  );
  return {
    body: body.filter((range) => range.start <= range.end),
    generated: prompts,
    kept: keptOf(document, prompts),
    citations: unique([...values.citations.flatMap(splitCitations), ...ids, ...stories]),
    files: unique(paths),
    description: description.join("\n").trim() || plainText(task.title),
    notes: values.notes.join("\n"),
    references: unique(values.references.flatMap(splitCitations)),
  };
}

/** `(depends on T009)` in the title, or a `Dependencies:` line. Prose that names no task gives nothing. */
export function dependenciesOf(document: MarkdownDocument, task: LineRange): Dependency[] {
  const lists: string[] = [];
  for (let number = task.start; number <= task.end; number++) {
    const line = document.line(number);
    if (!/depend|blocked by|依存|依赖/i.test(line) || !document.isProse(number)) continue;
    const meta = labelled(line);
    const list =
      meta?.key === "dependencies"
        ? meta.value
        : /(?:depends on|dependencies:|blocked by):? ([^)]{1,300})/i.exec(line)?.[1];
    if (list && !/^\W*(?:none|nothing|n\/a|no\b|なし|无)/i.test(list))
      lists.push(list.slice(0, 1_000).split(/\b(?:blocks|unblocks|enables|before|in parallel)\b/i)[0] ?? "");
  }
  return unique(lists.flatMap(idsIn)).map((id) => ({ text: id, key: taskKey(id) }));
}

function idsIn(list: string): string[] {
  const flat = [...list.matchAll(/\bT(\d{1,6})([a-z]?)(?: ?(?:[-–]|\.\.|through|to) ?T?(\d{1,6}))?\b/g)].flatMap(
    ([, from = "", letter, to]) => {
      const length = to ? Math.min(200, Math.max(1, Number(to) - Number(from) + 1)) : 1;
      return Array.from({ length }, (_, step) => `T${String(Number(from) + step).padStart(from.length, "0")}${letter}`);
    },
  );
  // A bare number counts only in a list of nothing else, as "Node 20" is no task.
  const numbered = /^(?:tasks? )?[\d.]+(?:(?:,| and|, and|、) ?(?:task )?[\d.]+)*(?![\w ])/i.exec(list)?.[0] ?? "";
  return [...flat, ...(numbered.match(/\d+(?:\.\d+)*/g) ?? [])];
}
