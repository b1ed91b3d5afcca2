import { argument } from "../../base/calls.js";
import { present, unique } from "../../base/collections.js";
import { SpecbriefError } from "../../base/errors.js";
import { formatRange } from "../../base/ranges.js";
import { clip, compact, nearest } from "../../base/text.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { ancestry, plainText, type Section } from "../../markdown/outline.js";
import { isIdCitation, resolveCitations, splitCitations } from "../../model/citations.js";
import type { Excerpt } from "../../model/documents.js";
import type { Requirement, RequirementIndex } from "../../model/requirements.js";
import { ambiguous } from "../../project/names.js";
import type { Budget } from "../../reply/budget.js";
import { fold } from "../../search/tokenizer.js";
import { baseName, withoutExtension } from "../../workspace/paths.js";

const MAX_SECTIONS = 6;

export interface Selection {
  readonly excerpts: Excerpt[];
  /** Set where the section named requirements. */
  readonly requirements: Requirement[];
}

const simple = (title: string): string =>
  fold(plainText(title))
    .replace(/[^\p{L}\p{N}.]+/gu, " ")
    .trim();
const unnumbered = (title: string): string => title.replace(/^[\d.]+ /, "");

function byLines(documents: readonly MarkdownDocument[], wanted: string): Excerpt[] | undefined {
  const [, file, from, to] = /^(?:(.+\.\w+)[: ])?(?:lines? |L)?(\d+)-(\d+)$/i.exec(wanted) ?? [];
  const named = file
    ? documents.filter(({ path }) => `/${path.toLowerCase()}`.endsWith(`/${file.toLowerCase()}`))
    : documents;
  const [document] = named;
  if (!from || !document || named.length > 1) return undefined;
  const range = { start: Math.max(1, Number(from)), end: Math.min(document.lines.length, Number(to)) };
  if (range.start <= range.end) return [{ document, ranges: [range] }];
  throw new SpecbriefError(
    "INVALID_ARGUMENT",
    `section ${wanted} is not within the ${document.lines.length} lines of ${document.path}.`,
  );
}

function byHeading(excerpts: readonly Excerpt[], wanted: string): { document: MarkdownDocument; section: Section }[] {
  const all = excerpts.flatMap(({ document, ranges }) =>
    document.sections
      .filter(({ start }) => ranges.some((range) => range.start <= start && start <= range.end))
      .map((section) => ({ document, section, title: simple(section.title) })),
  );
  const steps = wanted.split(" > ").map(simple);
  const last = steps.at(-1) ?? "";
  const isUnder = (section: Section): boolean =>
    steps.slice(0, -1).every((step) => ancestry(section.parent).some(({ title }) => simple(title).includes(step)));
  const tiers: ((title: string) => boolean)[] = [
    (title) => title === last,
    (title) => unnumbered(title) === last,
    (title) => unnumbered(title).startsWith(`${last} `) || title.startsWith(`${last} `),
    (title) => ` ${title} `.includes(` ${last} `) || (/[^ -~]/.test(last) && title.includes(last)),
  ];
  for (const fits of last === "" ? [] : tiers) {
    const found = all.filter(({ title, section }) => fits(title) && isUnder(section));
    if (found.length > 0) return found;
  }
  return [];
}

/** Finds a heading, a requirement id, a document's name or a range of lines. */
export function selectSection(excerpts: readonly Excerpt[], index: RequirementIndex, given: string): Selection {
  const wanted = given.trim().replace(/^#+ /, "");
  const documents = unique(excerpts.map(({ document }) => document));
  const lines = byLines(documents, wanted);
  if (lines) return { excerpts: lines, requirements: [] };

  const cited = resolveCitations(index, isIdCitation(wanted) ? splitCitations(wanted) : [wanted]);
  const ofRequirements = {
    excerpts: cited.found.map((each) => ({ document: each.document, ranges: [each] })),
    requirements: cited.found,
  };
  if (isIdCitation(wanted) && cited.found.length > 0) return ofRequirements;

  const files = excerpts.filter(({ document: { path } }) =>
    `/${path.toLowerCase()}`.endsWith(`/${wanted.toLowerCase()}`),
  );
  if (files.length > 0) return { excerpts: files, requirements: [] };
  const found = byHeading(excerpts, wanted);
  if (found.length > MAX_SECTIONS) {
    throw ambiguous(
      wanted,
      found.map(
        ({ document, section }) =>
          `${baseName(document.path)}:${formatRange(section)} (${ancestry(section)
            .slice(-2)
            .map(({ title }) => clip(title, 40))
            .join(" > ")})`,
      ),
    );
  }
  if (found.length > 0) {
    const outermost = found.filter(
      ({ section }) => !found.some((other) => ancestry(section.parent).includes(other.section)),
    );
    const requirements = index.requirements.filter(({ document, start }) =>
      outermost.some((each) => each.document === document && each.section.start === start),
    );
    return {
      excerpts: outermost.map(({ document, section }) => ({ document, ranges: [document.trim(section)] })),
      requirements,
    };
  }
  const byStem = excerpts.filter(
    ({ document }) => withoutExtension(baseName(document.path)).toLowerCase() === wanted.toLowerCase(),
  );
  if (byStem.length > 0) return { excerpts: byStem, requirements: [] };
  if (cited.found.length > 0) return ofRequirements;

  const ids = isIdCitation(wanted) ? [...index.byId.values()].map(({ id }) => id) : [];
  const names =
    ids.length > 0 ? ids : documents.flatMap(({ sections }) => sections.map(({ title }) => clip(title, 60)));
  const hint =
    names.length > 0
      ? `Nearest: ${nearest(wanted, names).join("; ")}. ${argument("outline", true)} shows all.`
      : "It has no headings.";
  throw new SpecbriefError("NOT_FOUND", `No section or requirement is called "${clip(wanted, 100)}". ${hint}`);
}

/** The headings with their lines, as deep as fits. */
export function outlineLines(budget: Budget, excerpts: readonly Excerpt[]): string[] {
  const atDepth = (most: number): string[] =>
    excerpts.flatMap(({ document, ranges }) => {
      const offset = Number(document.title !== undefined);
      const sections = document.sections.filter(
        (section) =>
          section !== document.title &&
          section.depth - offset < most &&
          ranges.some(({ start, end }) => start <= section.start && section.start <= end),
      );
      return present([
        `${document.path} (${document.lines.length} lines, ${compact(document.tokens())} tokens)`,
        ...sections.map(
          (section) =>
            `${"  ".repeat(Math.max(0, section.depth - offset))}- ${clip(section.title, 90)} ${formatRange(section)}`,
        ),
      ]);
    });
  const fitting = [6, 3, 2]
    .map(atDepth)
    .find((lines) => budget.cost(lines.join("\n")) + lines.length / 2 <= budget.left);
  return fitting ?? atDepth(1);
}
