import { type LineRange, lastStartingBy, mergeRanges } from "../../../base/ranges.js";
import type { Block } from "../../../markdown/blocks.js";
import type { MarkdownDocument } from "../../../markdown/document.js";
import { ancestry } from "../../../markdown/outline.js";
import { draftsOf } from "./drafts.js";

/** The labels with which the tools' templates open a task file, and lines that only date or count it. */
const BOOKKEEPING =
  /^[-*>\s]*\**(?:input|prerequisites|organi[sz]ation|(?:feature )?branch|date|created|updated|last updated|generated|status|feature|spec|specification|plan|design|total[\w ]*|progress|version|author|estimate[\w ]*|format|legend)\**\s?[:：]/i;
const RULES =
  /\b(?:constraints?|rules?|guidelines?|ground rules|important|principles?|before you|conventions?)\b|注意|制約|约束|제약/i;
/** These stand in every file that the template made. */
const STOCK = /^(?:path conventions|task generation rules)/i;
const BINDS = /\b(?:must|never|always|do not|don't|only|shall|important|critical|note)\b|⚠/i;

const taskLines = (document: MarkdownDocument): LineRange[] => document.derive(draftsOf).map(({ line }) => line);

/** What stands under a heading before its first task or subheading. */
function leadOf(document: MarkdownDocument, section: LineRange, firstTask: number): Block[] {
  const blocks = document.blocksIn({ start: section.start, end: Math.min(section.end, firstTask - 1) });
  const end = blocks.findIndex(({ kind }, index) => index > 0 && kind === "heading");
  const isContent = ({ kind, start }: Block): boolean =>
    (kind === "text" || kind === "item") && !/^\s*(?:[-*+] )?\[.\]/.test(document.line(start));
  return blocks.slice(0, end < 0 ? undefined : end).filter(isContent);
}

/** Labelled lines often stand in one paragraph, so they are judged one by one. */
function withoutBookkeeping(document: MarkdownDocument, { start, end }: LineRange): LineRange[] {
  const kept: LineRange[] = [];
  let isKept = true;
  for (let line = start; line <= end; line++) {
    if (line === start || /^[-*>\s]*\*\*/.test(document.line(line)))
      isKept = !BOOKKEEPING.test(document.line(line).slice(0, 80));
    if (isKept) kept.push({ start: line, end: line });
  }
  return mergeRanges(kept);
}

/** What the file says to all its tasks: its opening words where they lay down a rule, and sections of rules. */
function preambleOf(document: MarkdownDocument): LineRange[] {
  const starts = document.derive(taskLines);
  const firstTask = starts[0]?.start ?? 1;
  const opening = leadOf(document, document.title ?? document.whole, firstTask).flatMap((block) =>
    withoutBookkeeping(document, block),
  );
  // Where the words of a rule are not known, the opening is kept.
  const isRule = (range: LineRange): boolean =>
    BINDS.test(document.text(range)) || !/\b(?:the|and|of|for|this)\b/i.test(document.text(range));
  const rules = document.sections.filter(
    (section) =>
      section !== document.title && section.end < firstTask && RULES.test(section.title) && !STOCK.test(section.title),
  );
  return [
    ...(document.title || document.blocks[0]?.kind !== "heading" ? opening.filter(isRule) : []),
    ...rules.map((section) => document.trim(section)),
  ];
}

/** The goals and notes of the groups that a task is in, nearest first, and then the file's preamble. */
export function bindingOf(document: MarkdownDocument, line: number): LineRange[] {
  const starts = document.derive(taskLines);
  const groups = ancestry(document.sectionAt(line)).filter(
    (section) => section !== document.title && section.start !== line,
  );
  const leads = groups.reverse().flatMap((section) => {
    const firstTask = starts[lastStartingBy(starts, section.start) + 1]?.start ?? line;
    return leadOf(document, section, firstTask).flatMap((block) => withoutBookkeeping(document, block));
  });
  return [...leads, ...document.derive(preambleOf)];
}
