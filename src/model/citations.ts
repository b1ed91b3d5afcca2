import { present, unique } from "../base/collections.js";
import { idKey, type Requirement, type RequirementIndex } from "./requirements.js";
import { anyWord } from "./words.js";

const WORD = new RegExp(String.raw`^(?!req[-\d])(?:${anyWord("requirement")}|criteri(?:on|a))\s?`, "iu");
const STORY = new RegExp(`^${anyWord("story")} ?`, "iu");
const ID = String.raw`((?:[A-Za-z][A-Za-z\d]{0,15}-){0,2}?[A-Za-z]{0,12}[- ]??)(\d{1,6}(?:\.\d{1,6})*[a-z]?)`;
const RANGE = new RegExp(String.raw`^${ID} ?(?:[-–—~〜～]|\.{2,3}|to|through) ?${ID}(?!\w)`);
const SINGLE = new RegExp(String.raw`^${ID}(\.\\?[*x])?(?![\w])`);
const MAX_RANGE = 200;

/** Splits a list of citations at commas and the like, but not inside brackets. */
export function splitCitations(list: string): string[] {
  if (list === "") return [];
  const items =
    list
      .slice(0, 4_000)
      .replace(/^\[|\]$/g, "")
      .match(/(?:\([^()]*\)|（[^（）]*）|[^,，、;；])+/g) ?? [];
  return items
    .flatMap((item) =>
      item.split(
        /(?<=[\d)]) (?:and|und|et|[&+yeи]) (?=\S*\s?\d)|(?<=\d\.\d+) (?=\d+\.\d)|(?<=\d) ?[/|・] ?(?=[A-Z-]{0,6}\d+\.\d|[A-Z]+-?\d|\d\d?\b)/,
      ),
    )
    .map((item) =>
      item
        .replace(/[`]|\*\*/g, "")
        .trim()
        .replace(/^and |[.。]$/g, ""),
    )
    .filter((item) => item !== "" && !/^(?:none|n\/a|tbd|[-—])$/i.test(item));
}

export interface Resolution {
  readonly found: Requirement[];
  /** As written, or the members of a range that do not exist. */
  readonly unresolved: string[];
}

/** Whether a citation is an id, as against free text such as "All". */
export function isIdCitation(citation: string): boolean {
  const [, prefix = "x "] = SINGLE.exec(citation.replace(WORD, "")) ?? [];
  return !prefix.endsWith(" ");
}

export function resolveCitations(index: RequirementIndex, citations: readonly string[]): Resolution {
  const parts = citations.map((citation) => resolveOne(index, citation));
  return {
    found: unique(parts.flatMap((part) => part.found)),
    unresolved: unique(parts.flatMap((part) => part.unresolved)),
  };
}

function resolveOne(index: RequirementIndex, citation: string): Resolution {
  const text = citation.normalize("NFKC").replace(WORD, "").replace(STORY, "US");
  const nothing = { found: [], unresolved: [citation] };
  const range = RANGE.exec(text);
  const literal = index.byId.get(idKey(/^[\w.-]+/.exec(text)?.[0] ?? ""));
  if (range && (!literal || /\.\./.test(text) || !/^[\w.-]+$/.test(range[0])))
    return resolveRange(index, range) ?? nothing;

  const [written, prefix = "", number = "", wildcard] = SINGLE.exec(text) ?? [];
  if (written === undefined) {
    const named = byName(index, text);
    return named.length > 0 ? { found: named, unresolved: [] } : nothing;
  }
  const members = wildcard ? withPrefix(index, `${idKey(prefix + number)}.`) : [];
  if (members.length > 0) {
    return { found: members.filter(({ parent }) => !parent || !members.includes(parent)), unresolved: [] };
  }
  const target = literal ?? lookUp(index, prefix, number);
  if (!target) return nothing;
  // `REQ-2 (AC1, AC3)` narrows a requirement to some of its criteria.
  const picked = [...text.slice(written.length).matchAll(/\bAC[- ]?(\d+)(?:[-–](?:AC)?(\d+))?/g)].flatMap(
    ([, from, to]) => numbersBetween(Number(from), Number(to ?? from)),
  );
  if (picked.length === 0) return { found: [target], unresolved: [] };
  const criteria = picked.map((position) => target.criteria[position - 1]);
  return {
    found: criteria.filter((criterion) => criterion !== undefined),
    unresolved: picked.filter((_, at) => !criteria[at]).map((position) => `${written} (AC${position})`),
  };
}

/** A named requirement, or qualities by their headings: `NF-Security`, `Non-Functional Requirements (Speed, Safety)`. */
function byName(index: RequirementIndex, text: string): Requirement[] {
  const whole = index.byName.get(idKey(text.replace(/^[:：] ?/, "")));
  if (whole) return [whole];
  const list = text.replace(
    /^(?:NFR?|Non-?functional(?: Requirements?)?)\s?[-:( ]\s?|\)$|(?: non-?functional)? requirements?$/gi,
    "",
  );
  const qualities = index.requirements.filter(({ kind }) => kind === "quality");
  const named = list.split(/ ?[,&] ?/).map((name) => {
    const fitting = qualities.filter(({ id }) => `${idKey(id)} `.startsWith(`${idKey(name)} `));
    return fitting.length === 1 ? fitting[0] : undefined;
  });
  return named.every((each) => each !== undefined) ? named : [];
}

/** `R2` and `REQ-2` mean requirement 2 where nothing has that very id. */
function lookUp(index: RequirementIndex, prefix: string, number: string): Requirement | undefined {
  const isPositional = /^(?:R|REQ|AC)?[- ]?$/i.test(prefix) && (number.includes(".") || !/^AC/i.test(prefix));
  // Shape alone cannot always tell a story from a requirement, so each stands in for the other where a spec has but one kind.
  const lacks = (kind: Requirement["kind"]): boolean => !index.kinds.has(kind);
  const others = isPositional
    ? [number, lacks("numbered") && `US${number}`]
    : [/^US[- ]?$/i.test(prefix) && lacks("story") && number];
  return present([prefix + number, ...others])
    .map((id) => index.byId.get(idKey(id)))
    .find(Boolean);
}

function withPrefix(index: RequirementIndex, prefix: string): Requirement[] {
  return [...index.byId].filter(([key]) => key.startsWith(prefix)).map(([, requirement]) => requirement);
}

function numbersBetween(from: number, to: number): number[] {
  return Array.from({ length: Math.min(MAX_RANGE, Math.max(0, to - from + 1)) }, (_, step) => from + step);
}

function resolveRange(
  index: RequirementIndex,
  [, prefix = "", first = "", , last = ""]: RegExpExecArray,
): Resolution | undefined {
  const stem = first.slice(0, first.lastIndexOf(".") + 1);
  if (!last.includes(".") || last.slice(0, last.lastIndexOf(".") + 1) === stem) {
    const [from, to] = [first, last].map((id) => Number.parseInt(id.slice(id.lastIndexOf(".") + 1), 10));
    const numbers = numbersBetween(from ?? 0, to ?? 0).map((number) => `${stem}${number}`);
    if (numbers.length === 0) return undefined;
    return {
      found: numbers.flatMap((number) => lookUp(index, prefix, number) ?? []),
      unresolved: numbers.filter((number) => !lookUp(index, prefix, number)).map((number) => prefix + number),
    };
  }
  // `1.3-2.2` runs across requirements, in the order of the file.
  const [from = -1, to = -1] = [first, last].map((id) =>
    index.criteria.indexOf(lookUp(index, prefix, id) as Requirement),
  );
  return from >= 0 && to >= from ? { found: index.criteria.slice(from, to + 1), unresolved: [] } : undefined;
}
