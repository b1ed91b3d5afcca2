import { getOrAdd, groupBy, largest, unique } from "../../base/collections.js";
import { nameKey } from "../../code/source-tree.js";
import { symbolsIn } from "../../markdown/code-names.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { resolveCitations, splitCitations } from "../../model/citations.js";
import type { Conventions } from "../../model/conventions.js";
import { leavesOf, placeOf, type Requirement, type RequirementIndex } from "../../model/requirements.js";
import type { Budget } from "../../reply/budget.js";
import { headerFor, joinRanges, type Passage, quote } from "../../reply/passage.js";
import { relevanceOf } from "../../search/relevance.js";
import { type Unit, unitsOf } from "../../search/units.js";
import type { TaskTopic } from "./topic.js";
import { DESIGN, DESIGN_FALL_OFF } from "./weights.js";

/** How many passages may fail to fit before the search for one that does is given up. */
const MAX_LEFT = 8;

export interface DesignSource {
  readonly document: MarkdownDocument;
  /** Up to 1: how much this kind of document governs the work. */
  readonly weight: number;
}

export interface DesignQuery extends TaskTopic {
  readonly designFrom: Conventions["designFrom"];
  readonly criteria: readonly Requirement[];
  readonly index: RequirementIndex;
}

export interface ChosenDesign {
  readonly passages: Passage[];
  /** Relevant too, but over the budget. */
  readonly left: Unit[];
}

interface Features {
  /** The names that its heading holds, and those that its code declares. */
  readonly titled: ReadonlySet<string>;
  readonly isGeneral: boolean;
  readonly isAboutTests: boolean;
  readonly declared: ReadonlySet<string>;
  readonly refersTo: readonly string[];
  readonly citations: readonly string[];
  readonly isDiagram: boolean;
}

interface Candidate {
  readonly unit: Unit;
  readonly features: Features;
  score: number;
}

const CITING =
  /(?:Requirements?|Validates|Satisfies|Implements|需求|要件)\**\s?[:：|]?\**\s?(?:Requirements? )?(\d[\d.,、 –-]{0,200})|\b((?:N?FR|US|SC|REQ)-?\d+)\b/gi;

const features = new WeakMap<Unit, Features>();

/** Sections on the spec as a whole. They name every component, and govern none. */
const GENERAL =
  /^(?:[\d.]+ )?(?:overview|summary|introduction|context|background|why|impact|goals|technical context|constitution check|steering document alignment|project structure|references|sources|概要|概述|背景|参考)|traceability/i;
const TESTS = /\btest(?:s|ing)?\b|テスト|测试/i;

function namesIn(heading: string): string[] {
  const words = heading.replace(/^(?:Component|Model|Entity)?\s?[\d.]*:?\s/i, "").split(/[(（:：—]/)[0] ?? "";
  const files = heading.match(/[\w-]+(?=\.[a-z]{1,5}\b)/g) ?? [];
  return [words, words.replace(/ (?:Component|Class|Model|Interface|Module)$/i, ""), ...symbolsIn(heading), ...files]
    .map(nameKey)
    .filter((key) => key.length > 3);
}

function featuresOf(unit: Unit): Features {
  return getOrAdd(features, unit, () => {
    const text = unit.document.text(unit).slice(0, 8_000);
    const above = unit.document.trailAt(unit.start).slice(-3, -1);
    return {
      titled: new Set(namesIn(unit.heading)),
      isGeneral: [...above, unit.heading].some((title) => GENERAL.test(title)) || unit.heading === "",
      isAboutTests: [...above, unit.heading].some((title) => TESTS.test(title)),
      declared: new Set(unit.declares.map(nameKey)),
      refersTo: unique((text.match(/\b[A-Z][A-Za-z\d]{3,60}\b/g) ?? []).map(nameKey)),
      citations: [...text.matchAll(CITING)].flatMap(([, list, id]) => id ?? splitCitations(list ?? "")),
      isDiagram: /^\s*```mermaid|[├└]──|-->/m.test(text),
    };
  });
}

function scoreUnits(
  sources: readonly DesignSource[],
  { topic, names, title, criteria, index }: DesignQuery,
): Candidate[] {
  const units = sources.flatMap(({ document, weight }) =>
    document
      .derive(unitsOf)
      .filter(({ start }) => document.blockAt(start)?.kind !== "front matter")
      .map((unit) => ({ unit, weight })),
  );
  const scores = relevanceOf(
    units.map(({ unit }) => unit.terms),
    topic,
  );
  const top = largest(scores, (score) => score);
  const wantsTests = TESTS.test(title);
  const keys = names.map(nameKey);
  const wanted = new Set(criteria.map(placeOf));
  return units.map(({ unit, weight }, at) => {
    const found = featuresOf(unit);
    const cited =
      wanted.size > 0 && found.citations.length > 0
        ? resolveCitations(index, found.citations).found.flatMap(leavesOf)
        : [];
    // A coverage table cites everything, and so says little about any one task.
    const agreement = Math.sqrt(cited.filter((each) => wanted.has(placeOf(each))).length / Math.max(1, cited.length));
    const evidence =
      Math.max(
        keys.some((key) => found.titled.has(key)) ? DESIGN.namedInHeading : 0,
        keys.some((key) => found.declared.has(key)) ? DESIGN.declared : 0,
      ) +
      DESIGN.sameRequirement * agreement;
    const discount =
      (found.isGeneral ? DESIGN.general : 1) *
      (found.isAboutTests && !wantsTests ? DESIGN.tests : 1) *
      (found.isDiagram ? DESIGN.diagram : 1);
    const score = ((scores[at] ?? 0) + Math.max(top, DESIGN.minBestMatch) * evidence) * weight * discount;
    const brevity = DESIGN.usualTokens / Math.max(DESIGN.shortTokens, unit.document.tokens(unit));
    return { unit, features: found, score: score * brevity ** DESIGN.sizeEffect };
  });
}

/** The design passages that govern a task, best first until relevance falls off or `room` is used. */
export function chooseDesign(
  budget: Budget,
  sources: readonly DesignSource[],
  query: DesignQuery,
  room: number,
): ChosenDesign {
  const scored = scoreUnits(sources, query);
  const top = largest(scored, ({ score }) => score);
  const floor = Math.max(DESIGN.minScore, top * DESIGN_FALL_OFF[query.designFrom]);
  const pool = scored.filter(({ score }) => score >= floor - top * DESIGN.referredTo);
  const chosen: Unit[] = [];
  const left: Unit[] = [];
  const boosted = new Set<Candidate>();
  const sectionOf = ({ document, start }: Unit): unknown => document.sectionAt(start) ?? document;
  let spent = 0;
  while (left.length < MAX_LEFT) {
    const next = pool.sort((a, b) => b.score - a.score).shift();
    if (!next || next.score < floor) break;
    const { unit } = next;
    const { document } = unit;
    const header = chosen.some((each) => sectionOf(each) === sectionOf(unit))
      ? 2
      : budget.cost(headerFor(document, unit));
    const cost =
      header +
      budget.costOfLines(document, unit) +
      (document.isProse(unit.end) && document.isProse(unit.start) ? 0 : 5);
    if (spent + cost > room) {
      left.push(unit);
      continue;
    }
    spent += cost;
    chosen.push(unit);
    // The types that a passage uses are needed to read it.
    for (const other of chosen.length <= DESIGN.leadingPassages ? pool : []) {
      const isUsed = next.features.refersTo.some(
        (key) => other.features.declared.has(key) || other.features.titled.has(key),
      );
      if (!isUsed || boosted.has(other)) continue;
      boosted.add(other);
      other.score += next.score * DESIGN.referredTo;
    }
  }
  budget.spend(spent);
  return { passages: toPassages(sources, chosen), left };
}

/** In file order. Units of one section share a passage, as do sections that follow each other. */
function toPassages(sources: readonly DesignSource[], units: readonly Unit[]): Passage[] {
  const byDocument = groupBy(units, ({ document }) => document);
  return sources.flatMap(({ document }) => {
    const groups: Unit[][] = [];
    for (const unit of (byDocument.get(document) ?? []).sort((a, b) => a.start - b.start)) {
      const last = groups.at(-1)?.at(-1);
      const joins =
        last &&
        (document.sectionAt(last.start) === document.sectionAt(unit.start) ||
          joinRanges(document, [last, unit]).length === 1);
      if (joins) groups.at(-1)?.push(unit);
      else groups.push([unit]);
    }
    return groups.map((group) => quote(document, group));
  });
}
