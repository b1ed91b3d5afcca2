import type { LineRange } from "../base/ranges.js";
import { clip } from "../base/text.js";
import { type Block, HEADING } from "./blocks.js";

/** A heading, or an element such as `<objective>`, with all that stands under it. */
export interface Section extends LineRange {
  readonly title: string;
  /** 1 to 6 for a heading, 0 for an element. */
  readonly level: number;
  readonly depth: number;
  readonly parent: Section | undefined;
}

type OpenSection = { -readonly [K in keyof Section]: Section[K] } & { tag?: string };

const MAX_DEPTH = 12;
const HTML_TAGS = new Set(
  "a b br center code dd details div dl dt hr img li ol p picture pre source span summary table tbody td th thead tr ul".split(
    " ",
  ),
);

/** Text without emphasis marks, code ticks or link targets. */
export function plainText(markdown: string): string {
  return markdown
    .slice(0, 2_000)
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/\*\*|~~|`/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** The sections in file order. */
export function buildOutline(lines: readonly string[], blocks: readonly Block[]): Section[] {
  const sections: OpenSection[] = [];
  const open: OpenSection[] = [];
  const closeFrom = (depth: number, end: number): void => {
    for (const section of open.splice(depth)) section.end = end;
  };
  const begin = (title: string, level: number, start: number, tag?: string): void => {
    const section = { title, level, depth: open.length, parent: open.at(-1), start, end: lines.length, tag };
    sections.push(section);
    open.push(section);
  };
  const closed = new Set(
    blocks.flatMap(({ kind, end }) =>
      kind === "fence" ? [] : (/<\/([\w-]+)>\s*$/.exec(lines[end - 1] ?? "")?.[1] ?? []),
    ),
  );

  let previousEnd = 0;
  for (const block of blocks) {
    const line = lines[block.start - 1] ?? "";
    if (block.kind === "heading") {
      const [, hashes, text] = HEADING.exec(line) ?? [];
      const level = hashes?.length ?? (lines[block.end - 1]?.includes("=") ? 1 : 2);
      while ((open.at(-1)?.level ?? 0) >= level) closeFrom(open.length - 1, previousEnd);
      begin(plainText(text ?? line).replace(/ #+$/, ""), level, block.start);
    } else if (block.kind === "tag" && !line.includes("</")) {
      const tag = /<([\w-]+)/.exec(line)?.[1] ?? "";
      const same = open.findIndex((section) => section.tag === tag);
      if (same >= 0) closeFrom(same, previousEnd);
      const inTask = open.some((section) => section.tag === "task");
      if (!inTask && !HTML_TAGS.has(tag) && closed.has(tag) && open.length < MAX_DEPTH) {
        begin(tag === "task" ? taskTitle(lines, block.start) : `<${tag}>`, 0, block.start, tag);
      }
    } else if (block.kind !== "fence" && open.length > 0) {
      const tag = /<\/([\w-]+)>\s*$/.exec(lines[block.end - 1] ?? "")?.[1];
      const depth = tag === undefined ? -1 : open.findIndex((section) => section.tag === tag);
      if (depth >= 0) {
        closeFrom(depth + 1, block.kind === "tag" ? previousEnd : block.end);
        closeFrom(depth, block.end);
      }
    }
    previousEnd = block.end;
  }
  closeFrom(0, previousEnd);
  return sections;
}

function taskTitle(lines: readonly string[], start: number): string {
  const opening = lines.slice(start - 1, start + 2).map((line) => line.slice(0, 400));
  return plainText(/<(?:name|title)>([^<]*)/.exec(opening.join(" "))?.[1] ?? "<task>");
}

/** The section and those above it, outermost first. */
export function ancestry(section: Section | undefined): Section[] {
  return section ? [...ancestry(section.parent), section] : [];
}

export function formatTrail(titles: readonly string[]): string {
  return titles
    .slice(-3)
    .map((title) => clip(title.replace(/ \*\(\w+\)\*$/, ""), 70))
    .join(" > ");
}
