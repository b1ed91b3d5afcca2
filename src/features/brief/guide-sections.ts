import type { Excerpt } from "../../model/documents.js";
import { bestPart } from "../../project/guidance.js";
import { headerFor, type Passage } from "../../reply/passage.js";
import { piecesOf } from "../../reply/picks.js";
import { type BriefDraft, type BriefSection, SHARES } from "./draft.js";

const MOST_DECISIONS = 3;
const DECISION_TOKENS = 250;
const MOST_RULES = 3;
/** A cut rule is quoted in a few passages, each with its place. */
const PASSAGES_A_RULE = 2;

function noteRest(draft: BriefDraft, { document, ranges }: Excerpt): void {
  const [first] = ranges;
  if (first) draft.noteCut({ document, start: first.start, end: ranges.at(-1)?.end ?? first.end });
}

/** The outcomes of the decisions in force, each from its start, where it says what was chosen. */
export function decisionPassages(draft: BriefDraft, room: number): Passage[] {
  const { decisions } = draft.material.guidance;
  const outcomes = decisions.slice(0, MOST_DECISIONS).map(({ excerpt }) => excerpt);
  const passages = draft.quoteEach(outcomes, Math.min(room, outcomes.length * DECISION_TOKENS)).flat();
  for (const { isStated, excerpt } of decisions.slice(MOST_DECISIONS)) if (isStated) noteRest(draft, excerpt);
  return passages;
}

/** A long rule is cut to the parts that are about the tasks. The Steering line names every rule, quoted or not. */
export function rulesSection(draft: BriefDraft): BriefSection {
  const { budget, material } = draft;
  return draft.section("## Rules for its files", "rules", () => {
    const picks = draft.picks(budget.left * SHARES.rules);
    const rules = material.guidance.rules.slice(0, MOST_RULES);
    for (const [index, { excerpt }] of rules.entries()) {
      const { document } = excerpt;
      const headers = budget.cost(headerFor(document, document.whole)) * PASSAGES_A_RULE;
      const part = bestPart(excerpt, material.subject, picks.left / (rules.length - index) - headers);
      const taken = piecesOf(part).filter((piece) => picks.take(piece));
      if (taken.length > 0) noteRest(draft, { document, ranges: draft.quoted.rest(excerpt) });
    }
    return picks.passages();
  });
}
