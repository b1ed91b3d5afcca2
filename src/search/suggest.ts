import { unique } from "../base/collections.js";
import { compareText } from "../base/text.js";
import { type Query, similarWords } from "./query.js";
import type { Segment } from "./segment.js";
import { FIELD_SHIFT, Field, WORD_MASK } from "./token.js";
import { worthOf } from "./tokenizer.js";
import type { Vocabulary } from "./vocabulary.js";
import { WORDS } from "./weights.js";

const MOST = 8;
/** The words that the headings of any project's specs use. */
const SCAFFOLDING =
  /^(?:requirements?|design|tasks?|specs?|specification|acceptance|criteria|overview|introduction|document|plan|phase|scenario|summary|implementation|user|story|\d.*)$/;

/** The words that head the most passages, which are what the project is about. */
function subjects(segments: readonly Segment[], { words }: Vocabulary, uses: Uint32Array): string[] {
  const headed = new Set<number>();
  for (const { tokens } of segments)
    for (const token of tokens) if (token >>> FIELD_SHIFT === Field.heading) headed.add(token & WORD_MASK);
  return [...headed]
    .map((id) => ({ word: words[id] ?? "", uses: uses[id] ?? 0 }))
    .filter(
      ({ word }) => (word.length > 3 || worthOf(word) === WORDS.pair) && worthOf(word) > 0 && !SCAFFOLDING.test(word),
    )
    .sort((a, b) => b.uses - a.uses || compareText(a.word, b.word))
    .slice(0, MOST)
    .map(({ word }) => word);
}

/** For a query with no hit: words in use that resemble its own, and then the project's main subjects. */
export function suggest(
  { terms }: Query,
  segments: readonly Segment[],
  vocabulary: Vocabulary,
  uses: Uint32Array,
): string[] {
  const wanted = terms.filter(({ isBonus }) => !isBonus).slice(0, 6);
  const near = wanted.flatMap(({ word }) =>
    similarWords(word, Math.min(3, Math.floor(word.length / 3)), vocabulary, uses).slice(0, 2),
  );
  return unique([...near.map(({ word }) => word).filter(worthOf), ...subjects(segments, vocabulary, uses)]).slice(
    0,
    MOST,
  );
}
