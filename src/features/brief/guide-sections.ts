import { bestPart, type GuideExcerpt } from "../../project/guidance.js";
import { headerFor, type Passage } from "../../reply/passage.js";
import { type Picks, piecesOf } from "../../reply/picks.js";
import { type BriefDraft, type BriefSection, SHARES } from "./draft.js";

const MOST_DECISIONS = 3;
const DECISION_TOKENS = 220;
const MOST_RULES = 3;
/** For gap marks, and the place of a second passage. */
const FRAME_TOKENS = 10;

/** Gives whether any of it was quoted. */
function takeBest({ budget, material }: BriefDraft, picks: Picks, excerpt: GuideExcerpt, room: number): boolean {
  const header = budget.cost(headerFor(excerpt.document, excerpt.ranges[0] ?? excerpt.document.whole));
  const pieces = piecesOf(bestPart(excerpt, material.subject, room - header - FRAME_TOKENS));
  return pieces.filter((piece) => picks.take(piece)).length > 0;
}

function noteRest(draft: BriefDraft, excerpt: GuideExcerpt): void {
  const rest = draft.quoted.rest(excerpt);
  const [first] = rest;
  if (first) draft.noteCut({ document: excerpt.document, start: first.start, end: rest.at(-1)?.end ?? first.end });
}

/** The outcomes of the decisions in force. Those that come after a few are pointed to if they are sure to apply. */
export function decisionPassages(draft: BriefDraft, room: number): Passage[] {
  const picks = draft.picks(room);
  for (const [index, { excerpt, isStated }] of draft.material.guidance.decisions.entries()) {
    if (index < MOST_DECISIONS) takeBest(draft, picks, excerpt, Math.min(picks.left, DECISION_TOKENS));
    if (index < MOST_DECISIONS || isStated) noteRest(draft, excerpt);
  }
  return picks.passages();
}

/** A long rule is cut to the parts that are about the tasks. The Steering line names those that are not quoted. */
export function rulesSection(draft: BriefDraft): BriefSection {
  return draft.section("## Rules for its files", "rules", () => {
    const picks = draft.picks(draft.budget.left * SHARES.rules);
    const rules = draft.material.guidance.rules.slice(0, MOST_RULES);
    for (const [index, { excerpt }] of rules.entries())
      if (takeBest(draft, picks, excerpt, picks.left / (rules.length - index))) noteRest(draft, excerpt);
    return picks.passages();
  });
}
