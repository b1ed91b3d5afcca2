import { callTo } from "../base/calls.js";
import { sum } from "../base/collections.js";
import { formatRange, type LineRange, lastStartingBy } from "../base/ranges.js";
import { clip, compact, count } from "../base/text.js";
import type { MarkdownDocument } from "../markdown/document.js";
import type { Excerpt } from "../model/documents.js";
import { baseName } from "../workspace/paths.js";
import type { Budget } from "./budget.js";

const howToGet = (): string => `${callTo("get_spec", { name: "PATH", section: "HEADING" })} or FROM-TO`;

/** A range as the sections that start in it, down to a depth. */
function byHeading(document: MarkdownDocument, range: LineRange, depth: number): string[] {
  const { sections, title } = document;
  const inside = sections
    .slice(lastStartingBy(sections, range.start - 1) + 1, lastStartingBy(sections, range.end) + 1)
    .filter((section) => section.start === range.start || section.depth - Number(title !== undefined) < depth);
  const starts = inside.map(({ title, start }) => ({ title, start }));
  if (starts[0]?.start !== range.start)
    starts.unshift({ title: document.sectionAt(range.start)?.title ?? "", start: range.start });
  return starts.map(({ title, start }, index) => {
    const end = (starts[index + 1]?.start ?? range.end + 1) - 1;
    return `${clip(title, 50)} ${formatRange({ start, end })}`.trim();
  });
}

/** From the fullest description of a document's missing lines to the shortest. */
const FORMS: readonly ((excerpt: Excerpt) => string)[] = [
  ...[2, 1].map(
    (depth) =>
      ({ document, ranges }: Excerpt) =>
        ranges.flatMap((range) => byHeading(document, range, depth)).join("; "),
  ),
  ({ ranges }) => `lines ${ranges.map(formatRange).join(", ")}`,
  ({ ranges }) => `${ranges.length > 1 ? "parts of " : ""}lines ${ranges[0]?.start}-${ranges.at(-1)?.end}`,
];

/** Lists what was left out, by heading and line range, as fully as `room` allows. It charges the budget. */
export function listOmitted(
  budget: Budget,
  omitted: readonly Excerpt[],
  room: number,
  lead = `Not shown (${howToGet()}):`,
): string {
  const excerpts = omitted.filter(({ ranges }) => ranges.length > 0);
  if (excerpts.length === 0) return "";
  const lineFor = (excerpt: Excerpt, form: (typeof FORMS)[number]): string => {
    const tokens = sum(excerpt.ranges, (range) => excerpt.document.tokens(range));
    return `- ${excerpt.document.path} (${compact(tokens)} tokens): ${form(excerpt)}`;
  };
  const shortest = FORMS.at(-1) as (typeof FORMS)[number];
  const lines = excerpts.map((excerpt) => lineFor(excerpt, shortest));
  let spare = room - budget.cost(lead) - sum(lines, (line) => budget.cost(line));
  if (spare < 0) return budget.charge(collapsed(budget, excerpts, room));
  for (const [index, excerpt] of excerpts.entries()) {
    const paid = budget.cost(lines[index] ?? "");
    const share = spare / Math.min(2, excerpts.length - index) + paid;
    for (const form of FORMS) {
      const line = lineFor(excerpt, form);
      if (line.length > share * 8 || budget.cost(line) > share) continue;
      spare -= budget.cost(line) - paid;
      lines[index] = line;
      break;
    }
  }
  return budget.charge([lead, ...lines].join("\n"));
}

function collapsed(budget: Budget, excerpts: readonly Excerpt[], room: number): string {
  const names = excerpts.map(
    ({ document, ranges }) => `${baseName(document.path)} ${ranges[0]?.start}-${ranges.at(-1)?.end}`,
  );
  for (let shown = Math.min(names.length, Math.floor(room / 6)); shown > 0; shown--) {
    const rest = shown < names.length ? ` and ${names.length - shown} more` : "";
    const text = `Not shown (${callTo("get_spec")}): ${names.slice(0, shown).join(", ")}${rest}`;
    if (budget.cost(text) <= room) return text;
  }
  return `Not shown: ${count(names.length, "document")} (${callTo("get_spec")}).`;
}
