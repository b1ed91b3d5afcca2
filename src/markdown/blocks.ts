import type { LineRange } from "../base/ranges.js";

export type BlockKind = "front matter" | "heading" | "tag" | "fence" | "table" | "item" | "text" | "rule" | "comment";

export interface Block extends LineRange {
  readonly kind: BlockKind;
}

const FENCE = /^\s*((?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})(.*)$/s;
const RULE = /^(?:[-*_] ?){3,200}$/;
export const ITEM = /^(?:(?:[-*+]|\d{1,9}[.)])\s|\d{1,9}[．、）](?!\d))/;
const TAG = /^<\/?([a-z][\w-]*)(?:\s[^<>]*)?>$/;
const TASK_EDGE = /^\s*<\/?tasks?[\s>]/;

export const HEADING = /^ {0,3}(#{1,6})\s(.*)$/s;

/** The backticks or tildes with which a line opens a code fence, also after a bullet. */
export function fenceOpening(line: string): string | undefined {
  const [, , marker, info] = FENCE.exec(line) ?? [];
  return info?.includes("`") ? undefined : marker;
}

export function closesFence(line: string, opening: string): boolean {
  const [, bullet, marker, rest] = FENCE.exec(line) ?? [];
  return (
    !bullet &&
    marker !== undefined &&
    marker[0] === opening[0] &&
    marker.length >= opening.length &&
    rest?.trim() === ""
  );
}

/**
 * Splits lines into blocks, in one pass. A fence opens at any indentation and an unclosed one ends with the file, as
 * the task rule demands. Inside `<task>` elements, where fences are often unbalanced, it ends with the task.
 */
export function scanBlocks(lines: readonly string[], frontMatter: LineRange | undefined): Block[] {
  const blocks: { kind: BlockKind; start: number; end: number }[] = [];
  if (frontMatter) blocks.push({ kind: "front matter", ...frontMatter });
  let itemIndent = 0;
  let inTasks = false;

  for (let index = frontMatter?.end ?? 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const text = line.trim();
    if (text === "") continue;
    const start = index + 1;
    const indent = line.length - line.trimStart().length;
    const last = blocks.at(-1);
    const follows = last?.end === index ? last.kind : undefined;
    const opening = text.includes("```") || text.includes("~~~") ? fenceOpening(line) : undefined;
    let kind: BlockKind | undefined;

    if (opening) {
      kind = "fence";
      while (index + 1 < lines.length && !(inTasks && TASK_EDGE.test(lines[index + 1] ?? ""))) {
        if (closesFence(lines[++index] ?? "", opening)) break;
      }
    } else if (text.startsWith("<!--")) {
      kind = "comment";
      while (index + 1 < lines.length && !lines[index]?.includes("-->")) index++;
    } else if (text[0] === "#" && HEADING.test(line)) kind = "heading";
    else if (text[0] === "<" && (TAG.test(text) || TASK_EDGE.test(text))) {
      kind = "tag";
      if (TASK_EDGE.test(text)) inTasks = text[1] !== "/";
    } else if (last && follows === "text" && last.start === index && isUnderline(text, lines[index - 1] ?? "")) {
      last.kind = "heading";
    } else if (RULE.test(text)) kind = "rule";
    else if (text[0] === "|") kind = follows === "table" ? undefined : "table";
    else if (ITEM.test(text)) {
      if (follows !== "item" || indent <= itemIndent) [kind, itemIndent] = ["item", indent];
    } else if (follows !== "text" && (follows !== "item" || (indent === 0 && text.startsWith("**")))) kind = "text";

    if (kind) blocks.push({ kind, start, end: index + 1 });
    else if (last) last.end = index + 1;
  }
  return blocks;
}

/** A short row of dashes under a sentence or a label is nearly always meant as a rule, not as a heading. */
function isUnderline(text: string, above: string): boolean {
  const title = above.trim();
  if (!/^-{3,}$/.test(text)) return /^={3,}$/.test(text);
  if (!/^[\p{L}\p{N}].{0,120}$/u.test(title) || /[:.。]$/.test(title)) return false;
  return (
    /^[^:.。]{0,81}$/.test(title) ||
    /^(?:\p{L}+ ?)?\d+(?:\.\d+)*[:.：]? /u.test(title) ||
    text.length >= title.length * 0.6
  );
}
