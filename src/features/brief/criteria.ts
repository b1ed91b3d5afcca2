import { getOrAdd, groupBy, largest, unique } from "../../base/collections.js";
import type { LineRange } from "../../base/ranges.js";
import { leavesOf, placeOf, type Requirement, type RequirementIndex } from "../../model/requirements.js";
import type { Budget } from "../../reply/budget.js";
import { headerFor, type Passage, quote } from "../../reply/passage.js";
import { addTerms, rankBy, type Terms, termsOf } from "../../search/relevance.js";
import type { TaskTopic } from "./topic.js";
import { CRITERIA } from "./weights.js";

/** A requirement that is cited whole brings its story, if that is no longer than this. */
const STORY_TOKENS = 90;

const terms = new WeakMap<Requirement, Terms>();

/** A criterion's words, and more faintly those of the requirement that it is under. */
function termsFor(criterion: Requirement): Terms {
  return getOrAdd(terms, criterion, () => {
    const { document, parent } = criterion;
    const own = addTerms(new Map(), document.text(criterion).slice(0, 8_000));
    if (parent) addTerms(own, document.line(parent.start).slice(0, 400));
    return parent?.statement ? addTerms(own, document.text(parent.statement).slice(0, 2_000), CRITERIA.story) : own;
  });
}

/** All of a spec's criteria by how well they match a topic. */
export function scoreCriteria(index: RequirementIndex, topic: Terms): Map<string, number> {
  const ranked = rankBy(index.criteria, termsFor, topic);
  return new Map(
    ranked.map(({ item, score }) => [placeOf(item), score * (item.kind === "quality" ? CRITERIA.quality : 1)]),
  );
}

export function bestFirst(criteria: readonly Requirement[], scores: ReadonlyMap<string, number>): Requirement[] {
  return criteria.toSorted((a, b) => (scores.get(placeOf(b)) ?? 0) - (scores.get(placeOf(a)) ?? 0));
}

/** The candidates that match well, best first. Where none does, none is given. */
export function inferCriteria(
  candidates: readonly Requirement[],
  scores: ReadonlyMap<string, number>,
  most = CRITERIA.maxInferred,
): Requirement[] {
  const scoreOf = (criterion: Requirement | undefined): number => (criterion && scores.get(placeOf(criterion))) ?? 0;
  const ranked = bestFirst(candidates, scores);
  const floor = Math.max(
    CRITERIA.minScore * Math.min(1, scores.size / CRITERIA.fewCriteria),
    scoreOf(ranked[0]) * CRITERIA.fallOff,
  );
  const chosen = ranked.filter((criterion) => scoreOf(criterion) >= floor).slice(0, most);
  // The scenarios of one requirement are met together, and its main one may share no word with the task.
  const isMostlyChosen = (parent: Requirement | undefined): boolean => {
    const taken = chosen.filter((each) => each.parent === parent).length;
    return parent?.kind === "named" && taken > 1 && taken * 2 >= leavesOf(parent).length;
  };
  return unique([...chosen, ...ranked.filter(({ parent }) => isMostlyChosen(parent))]);
}

export interface Rivalry {
  readonly cited: Requirement;
  readonly fitting: Requirement;
}

const withoutIds = (text: string): string[] => [...termsOf(text.replace(/\b[A-Z]+-?\d+\b/g, "")).keys()];

const ownWords = new WeakMap<Requirement, string[]>();

const wordsOf = (criterion: Requirement): string[] =>
  getOrAdd(ownWords, criterion, () => withoutIds(criterion.document.text(criterion).slice(0, 8_000)));

/** Where nothing that a task cites shares a word with it, and an uncited criterion says what its title does. */
export function rivalOf(
  index: RequirementIndex,
  cited: readonly Requirement[],
  { title, topic }: TaskTopic,
): Rivalry | undefined {
  const isForeign = (each: Requirement): boolean =>
    leavesOf(each).every((leaf) => !wordsOf(leaf).some((term) => topic.has(term)));
  const foreign = cited.find(isForeign);
  if (!foreign) return undefined;
  const words = withoutIds(title);
  const shared = (criterion: Requirement): number => words.filter((word) => termsFor(criterion).has(word)).length;
  const least = Math.max(
    CRITERIA.rivalWords,
    words.length * CRITERIA.rivalShare,
    largest(cited.flatMap(leavesOf), shared) + 1,
  );
  const [fitting] = index.criteria.filter((each) => shared(each) >= least).sort((a, b) => shared(b) - shared(a));
  return fitting && { cited: foreign, fitting };
}

export function distinctLeaves(requirements: readonly Requirement[]): Requirement[] {
  return [...new Map(requirements.flatMap(leavesOf).map((leaf) => [placeOf(leaf), leaf])).values()];
}

export interface QuotedCriteria {
  readonly passages: Passage[];
  readonly shown: Requirement[];
  readonly left: Requirement[];
}

/** A scenario means little without the sentence that it illustrates, and a labelled list without its label. */
function contextOf({ parent, document }: Requirement, whole: readonly Requirement[]): LineRange | undefined {
  const tellsStory =
    parent?.statement &&
    whole.includes(parent) &&
    whole.filter(({ statement }) => statement).length <= 2 &&
    document.tokens(parent.statement) <= STORY_TOKENS;
  if (parent?.kind === "named" || tellsStory) return parent.statement;
  return parent && document.blockAt(parent.start)?.kind === "text"
    ? { start: parent.start, end: parent.start }
    : undefined;
}

/** Quotes the criteria that fit in `room`, taken in the order given, as one passage for each requirement or list. */
export function quoteCriteria(
  budget: Budget,
  criteria: readonly Requirement[],
  room: number,
  whole: readonly Requirement[] = [],
): QuotedCriteria {
  const groupOf = (each: Requirement): unknown =>
    each.parent ?? each.document.sectionAt(each.start)?.parent ?? each.document;
  const groups = new Set<unknown>();
  const shown: Requirement[] = [];
  const left: Requirement[] = [];
  let spent = 0;
  for (const criterion of criteria) {
    const { document } = criterion;
    const context = contextOf(criterion, whole);
    const opening = groups.has(groupOf(criterion))
      ? 0
      : budget.cost(headerFor(document, criterion)) + (context ? budget.costOfLines(document, context) + 2 : 0);
    const cost = opening + budget.costOfLines(document, criterion) + 1;
    if (spent + cost > room) left.push(criterion);
    else {
      spent += cost;
      shown.push(criterion);
      groups.add(groupOf(criterion));
    }
  }
  budget.spend(spent);
  const documents = unique(shown.map(({ document }) => document));
  const inOrder = shown.toSorted(
    (a, b) => documents.indexOf(a.document) - documents.indexOf(b.document) || a.start - b.start,
  );
  const passages = [...groupBy(inOrder, groupOf).values()].map((members) => {
    const first = members[0] as Requirement;
    const context = contextOf(first, whole);
    return quote(first.document, context ? [context, ...members] : members);
  });
  return { passages, shown, left };
}
