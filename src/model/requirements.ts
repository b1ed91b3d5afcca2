import { getOrAdd, groupBy, unique } from "../base/collections.js";
import type { LineRange } from "../base/ranges.js";
import { withoutPadding } from "../base/text.js";
import type { Block } from "../markdown/blocks.js";
import type { MarkdownDocument } from "../markdown/document.js";
import { ancestry, type Section } from "../markdown/outline.js";
import { anyWord, hasWord } from "./words.js";

/** A requirement, a user story, or one acceptance criterion of either. */
export interface Requirement extends LineRange {
  /** `2`, `2.3`, `US1`, `FR-004`, or the name of a named requirement. */
  readonly id: string;
  readonly document: MarkdownDocument;
  readonly kind: "numbered" | "story" | "literal" | "named" | "quality";
  readonly parent?: Requirement;
  readonly criteria: Requirement[];
  /** Its statement or story, which stands before its criteria. */
  readonly statement?: LineRange;
  /** The line of a criterion whose number an earlier one has. */
  readonly repeatedAt?: number;
  /** The number of its section, where its heading has both: the `2.1` of `2.1 Requirement 1`. */
  readonly sectionNumber?: string;
  /** Another requirement, whose section has the number of this one or of a criterion of it. */
  readonly rival?: Requirement;
}

export interface RequirementIndex {
  readonly requirements: readonly Requirement[];
  /** The smallest units, in file order: criteria, and requirements that have none. */
  readonly criteria: readonly Requirement[];
  readonly byId: ReadonlyMap<string, Requirement>;
  readonly byName: ReadonlyMap<string, Requirement>;
  readonly kinds: ReadonlySet<Requirement["kind"]>;
}

const LEAD = String.raw`^[^\p{L}\p{N}]{0,6}`;
const NUMBERED = new RegExp(String.raw`${LEAD}(?:${anyWord("requirement")}|R) ?#?(\d+(?:\.\d+)*)(?![\w-]?\d)`, "iu");
const STORY = new RegExp(String.raw`${LEAD}${anyWord("story")} ?(\d+)`, "iu");
/** `WORD N`, in any language. */
const SHAPED = new RegExp(
  String.raw`${LEAD}(\p{L}[\p{L}\p{M}]*(?:[ '’][\p{L}\p{M}]+){0,3})\.? ?[#№]?(\d{1,4})(?![\w-]|\.\d)`,
  "u",
);
const NAMED = new RegExp(`^${anyWord("requirement")} ?[:：] ?(.+)`, "iu");
const BARE_NUMBER = /^(\d+(?:\.\d+)*)\.? /;
const IN_SECTION = new RegExp(
  String.raw`^\d+(?:\.\d+)*\.? ${anyWord("requirement")} ?#?(\d{1,3}(?:\.\d+)*)(?![\w-]?\d)`,
  "iu",
);
const LITERAL =
  /^([A-Z][A-Z\d]{0,15}(?:-[A-Z][A-Z\d]{0,15})?-\d+(?:\.\d+)*[a-z]?|(?:N?FR|US|AC|TR|SC|REQ)\d+(?:\.\d+)*)(?![\w-])/;
const LINE_LEAD = /^(?:\| ?|(?:[-*+]|\d+[.)]) +(?:\[[ xX~-]\] )?)?(?:\*\*|~~|`)*/;

export const idKey = (id: string): string =>
  withoutPadding(id.toLowerCase())
    .replace(/(?<=[a-z])[- ](?=\d)/, "")
    .trim();

const indentAt = (document: MarkdownDocument, line: number): number => document.line(line).search(/\S|$/);

/** The outermost list items among these blocks, each with what is nested under it. */
function listItems(document: MarkdownDocument, blocks: readonly Block[], pattern: RegExp): LineRange[] {
  const items: { start: number; end: number }[] = [];
  let indent = Number.POSITIVE_INFINITY;
  let isOpen = false;
  for (const { kind, start, end } of blocks) {
    const last = items.at(-1);
    const own = indentAt(document, start);
    if (kind === "item" && own <= indent && pattern.test(document.line(start).trimStart())) {
      items.push({ start, end });
      [indent, isOpen] = [own, true];
    } else if (last && isOpen && own > indent) last.end = end;
    else isOpen = false;
  }
  return items;
}

function criteriaRanges(document: MarkdownDocument, range: LineRange): LineRange[] {
  const blocks = document.blocksIn(range).slice(1);
  const marker = blocks.findIndex(
    ({ kind, start }) =>
      kind !== "item" &&
      kind !== "fence" &&
      document.line(start).length < 80 &&
      hasWord(document.line(start), "acceptance"),
  );
  const candidates = blocks.slice(Math.max(0, marker));
  const numbered = listItems(document, candidates, /^\d/);
  return numbered.length > 0 ? numbered : listItems(document, candidates, /^[-*+] (?!\*\*(?:As an?|I want|So that)\b)/);
}

/** Criteria that are written out as `2.1 …`, in a list or not. */
function labelledCriteria(document: MarkdownDocument, range: LineRange, id: string): LineRange[] {
  return document.blocksIn(range).flatMap(({ kind, start, end }) => {
    const starts: number[] = [];
    for (let line = start; line <= end && (kind === "text" || kind === "item"); line++) {
      const text = document.line(line).trimStart().slice(0, 80).replaceAll("\\", "").replace(LINE_LEAD, "");
      if (text.startsWith(`${id}.`) && /^\d+(?:\*\*)?[.:]?(?:\*\*)? /.test(text.slice(id.length + 1)))
        starts.push(line);
    }
    return starts.map((line, index) => ({ start: line, end: (starts[index + 1] ?? end + 1) - 1 }));
  });
}

function withCriteria(
  document: MarkdownDocument,
  range: LineRange,
  id: string,
  kind: Requirement["kind"],
): Requirement {
  const labelled = labelledCriteria(document, range, id);
  const ranges = labelled.length > 0 ? labelled : criteriaRanges(document, range);
  const statement = document
    .blocksIn({ start: range.start + 1, end: (ranges[0]?.start ?? range.end + 1) - 1 })
    .find((block) => block.kind === "text" && document.length(block) > 40);
  const written = ranges.map(({ start }) =>
    Number(/^\W{0,12}(?:[\d.]+\.(?=\d))?(\d+)/.exec(document.line(start).slice(0, 40))?.[1]),
  );
  // A list may skip a withdrawn number. One numbered "1." throughout, or anew halfway, counts by position.
  const isWritten =
    (labelled.length > 0 || /^\s*\d/.test(document.line(ranges[0]?.start ?? 0))) && unique(written).length > 1;
  const ascending =
    (isWritten || labelled.length > 0) && written.every((number, index) => number >= (written[index - 1] ?? 0));
  const seen = new Set<number>();
  const repeat = isWritten ? written.findIndex((number) => seen.size === seen.add(number).size) : -1;
  const requirement: Requirement = {
    ...document.trim(range),
    id,
    document,
    kind,
    criteria: [],
    statement,
    repeatedAt: ranges[repeat]?.start,
  };
  for (const [index, each] of ranges.entries()) {
    const number = ascending ? written[index] : index + 1;
    requirement.criteria.push({ ...each, id: `${id}.${number}`, document, kind, parent: requirement, criteria: [] });
  }
  return requirement;
}

function withScenarios(
  document: MarkdownDocument,
  section: Section,
  name: string,
  inner: readonly Section[],
): Requirement {
  const statement = document.trim({ start: section.start + 1, end: (inner[0]?.start ?? section.end + 1) - 1 });
  const requirement: Requirement = {
    ...document.trim(section),
    id: name,
    document,
    kind: "named",
    criteria: [],
    statement: statement.start <= statement.end ? statement : undefined,
  };
  for (const scenario of inner) {
    requirement.criteria.push({
      ...document.trim(scenario),
      id: scenario.title,
      document,
      kind: "named",
      parent: requirement,
      criteria: [],
    });
  }
  return requirement;
}

/** A story has a priority, or scenarios of the form **Given** … **When** … **Then**. */
function isStory(document: MarkdownDocument, section: Section): boolean {
  const [first] = criteriaRanges(document, section);
  return (
    /\bP\d\b/.test(section.title) ||
    (first !== undefined && /^\s*\d+\W+\*\*(?:[^*]{1,12}\*\*[^*]+\*\*){2}/.test(document.text(first).slice(0, 2_000)))
  );
}

/** Headings `WORD N` over numbered lists, in a language that the table of words lacks. Of each kind the commonest word counts. */
function byShape(document: MarkdownDocument): Map<Section, { number: string; kind: "numbered" | "story" }> {
  const shaped = document.sections.flatMap((section) => {
    const [, word, number] = SHAPED.exec(section.title.slice(0, 100)) ?? [];
    const isOther =
      !word ||
      !number ||
      section === document.title ||
      LITERAL.test(section.title) ||
      hasWord(word, "phase", "stage", "task");
    return isOther ? [] : { section, word: `${section.level} ${word.toLowerCase()}`, number };
  });
  const isOverList = (section: Section): boolean =>
    /^\W{0,12}\d/.test(document.line(criteriaRanges(document, section)[0]?.start ?? 0));
  const families = [...groupBy(shaped, ({ word }) => word).values()]
    .filter((family) => family.filter(({ section }) => isOverList(section)).length * 2 >= family.length)
    .sort((a, b) => b.length - a.length);
  const byKind = groupBy(families, (family) =>
    family.some(({ section }) => isStory(document, section)) ? "story" : "numbered",
  );
  return new Map(
    [...byKind].flatMap(([kind, [family = []]]) => family.map(({ section, number }) => [section, { number, kind }])),
  );
}

const wordedNumber = ({ title }: Section): string | undefined => (NUMBERED.exec(title) ?? IN_SECTION.exec(title))?.[1];

/** "Requirement 1" and its criteria own their numbers. A section that merely has such a number gives way. */
function withoutMereSections(document: MarkdownDocument, found: readonly Requirement[]): Requirement[] {
  const ownerOf = ({ start }: Requirement): Section | undefined =>
    ancestry(document.sectionAt(start)).findLast(wordedNumber);
  const isWorded = (each: Requirement): boolean => ownerOf(each)?.start === each.start;
  const worded = found.filter(isWorded);
  const idsOf = ({ id, criteria }: Requirement): string[] => [id, ...criteria.map((each) => each.id)];
  const taken = new Set(worded.flatMap(idsOf));
  const bySection = new Map(worded.map((each) => [each.sectionNumber, each]));
  return found.flatMap((each) => {
    if (isWorded(each)) {
      const rival = idsOf(each)
        .map((id) => bySection.get(id))
        .find((other) => other && other !== each);
      return rival ? Object.assign(each, { rival }) : each;
    }
    const owner = ownerOf(each);
    const isPart = owner && each.id.startsWith(`${wordedNumber(owner)}.`);
    return each.kind === "numbered" && !isPart && taken.has(each.id) ? [] : each;
  });
}

function fromHeadings(document: MarkdownDocument): Requirement[] {
  const { sections } = document;
  const children = new Map<Section, Section[]>();
  for (const section of sections) if (section.parent) getOrAdd(children, section.parent, () => []).push(section);
  // `# Requirements: Billing` names the document.
  const nameOf = (section: Section): string | undefined =>
    section === document.title && section.level === 1 ? undefined : NAMED.exec(section.title)?.[1];
  const worded = sections.filter((each) => wordedNumber(each) || STORY.test(each.title) || nameOf(each));
  const shaped = worded.length === 0 ? byShape(document) : undefined;
  const levels = new Set([...worded, ...(shaped?.keys() ?? [])].map(({ level }) => level));
  return sections.flatMap((section) => {
    const { title } = section;
    const name = nameOf(section);
    const story = STORY.exec(title)?.[1];
    const literal = LITERAL.exec(title)?.[1];
    const bare = BARE_NUMBER.exec(title)?.[1];
    const number =
      wordedNumber(section) ??
      (levels.size === 0 || levels.has(section.level) || bare?.includes(".") ? bare : undefined);
    const like = shaped?.get(section);
    if (like)
      return withCriteria(document, section, like.kind === "story" ? `US${like.number}` : like.number, like.kind);
    if (name) return withScenarios(document, section, name, children.get(section) ?? []);
    if (story) return withCriteria(document, section, `US${story}`, "story");
    if (literal) return withCriteria(document, section, literal, "literal");
    if (number)
      return Object.assign(
        withCriteria(document, section, number, "numbered"),
        IN_SECTION.test(title) && { sectionNumber: bare },
      );
    if (/^RENAMED Requirements/i.test(title))
      return { ...document.trim(section), id: title, document, kind: "named" as const, criteria: [] };
    const isQuality = !children.has(section) && ancestry(section).some((each) => hasWord(each.title, "quality"));
    return isQuality ? withCriteria(document, section, title, "quality") : [];
  });
}

/** Lines that open with an id: `- **FR-004**: …`, `**AC-3.1.1: …**` over a list, a table row, or `2.3 …`. */
function fromLabels(document: MarkdownDocument): Requirement[] {
  const found: Requirement[] = [];
  const idAt = (line: number): string | undefined => {
    const text = document.line(line).trimStart().slice(0, 80).replaceAll("\\", "").replace(LINE_LEAD, "");
    return LITERAL.exec(text)?.[1] ?? /^(\d+(?:\.\d+)+)(?:\*\*)?[.:]?(?:\*\*)? /.exec(text)?.[1];
  };
  const { blocks } = document;
  for (const [index, block] of blocks.entries()) {
    if (block.kind !== "item" && block.kind !== "text" && block.kind !== "table") continue;
    const labelled: { id: string; start: number }[] = [];
    for (let line = block.start; line <= block.end; line++) {
      const id = idAt(line);
      if (id) labelled.push({ id, start: line });
    }
    for (const [at, { id, start }] of labelled.entries()) {
      const end = block.kind === "table" ? start : (labelled[at + 1]?.start ?? block.end + 1) - 1;
      if (block.kind !== "text" || end < block.end) {
        found.push({ id, start, end, document, kind: "literal", criteria: [] });
        continue;
      }
      let last = index;
      while (
        blocks[last + 1] &&
        !["heading", "rule", "tag"].includes(blocks[last + 1]?.kind ?? "") &&
        !holdsLabel(blocks[last + 1], idAt)
      )
        last++;
      found.push(withCriteria(document, { start, end: blocks[last]?.end ?? end }, id, "literal"));
    }
  }
  // A traceability table repeats ids, so a row defines one only where nothing else does.
  const isRow = (requirement: Requirement): number => Number(document.blockAt(requirement.start)?.kind === "table");
  return found.sort((a, b) => isRow(a) - isRow(b));
}

function holdsLabel(block: Block | undefined, idAt: (line: number) => string | undefined): boolean {
  for (let line = block?.start ?? 1; line <= (block?.end ?? 0); line++) if (idAt(line)) return true;
  return false;
}

/** Every requirement that a document defines, repeated ids included. */
export function requirementsIn(document: MarkdownDocument): Requirement[] {
  return [...withoutMereSections(document, fromHeadings(document)), ...fromLabels(document)];
}

function indexOf(documents: readonly MarkdownDocument[]): RequirementIndex {
  const byId = new Map<string, Requirement>();
  const byName = new Map<string, Requirement>();
  const requirements: Requirement[] = [];
  const all = documents.flatMap((document) => document.derive(requirementsIn));
  for (const requirement of all) {
    const isNamed = requirement.kind === "named" || requirement.kind === "quality";
    const names = isNamed ? byName : byId;
    const key = idKey(requirement.id);
    const isNew = !names.has(key);
    if (isNew) names.set(key, requirement);
    if (isNew || isNamed) requirements.push(requirement);
  }
  // An id that is written out wins over a position.
  for (const { criteria, kind } of requirements) {
    if (kind === "named" || kind === "quality") continue;
    for (const criterion of criteria) if (!byId.has(idKey(criterion.id))) byId.set(idKey(criterion.id), criterion);
  }
  for (const each of requirements)
    if (each.sectionNumber && !byId.has(idKey(each.sectionNumber))) byId.set(idKey(each.sectionNumber), each);
  const order = new Map(documents.map((document, index) => [document, index]));
  const inOrder = (a: Requirement, b: Requirement): number =>
    (order.get(a.document) ?? 0) - (order.get(b.document) ?? 0) || a.start - b.start || a.end - b.end;
  // A numbered section that only holds other requirements is not itself a criterion.
  const leaves = requirements.flatMap(leavesOf).sort(inOrder);
  const criteria = leaves.filter(({ document, start, end }, index) => {
    const next = leaves[index + 1];
    return !(next?.document === document && next.start > start && next.start <= end);
  });
  const distinct = criteria.filter(
    (each, index) => each.document !== criteria[index - 1]?.document || each.start !== criteria[index - 1]?.start,
  );
  return {
    requirements: requirements.sort(inOrder),
    criteria: distinct,
    byId,
    byName,
    kinds: new Set(requirements.map(({ kind }) => kind)),
  };
}

const indexOfOne = (document: MarkdownDocument): RequirementIndex => indexOf([document]);

export function indexRequirements(documents: readonly MarkdownDocument[]): RequirementIndex {
  return documents.length === 1 && documents[0] ? documents[0].derive(indexOfOne) : indexOf(documents);
}

export function leavesOf(requirement: Requirement): Requirement[] {
  return requirement.criteria.length > 0 ? requirement.criteria : [requirement];
}

const places = new WeakMap<Requirement, string>();

/** Identifies a requirement by its place, as a position and a written id can name the same lines. */
export const placeOf = (requirement: Requirement): string =>
  getOrAdd(places, requirement, () => `${requirement.document.path}:${requirement.start}`);
