import { FIELDS } from "./weights.js";

// A token is a word's id in the vocabulary, marked with where it stands. Token 0 is a line end.

/** Set on a whole identifier, which follows its parts and takes no position of its own. */
export const COMPOUND = 1 << 27;
export const WORD_MASK = COMPOUND - 1;
export const FIELD_SHIFT = 28;
export const Field = { body: 0, heading: 1, context: 2, boilerplate: 3 } as const;

/** What an occurrence counts for, by its field. */
export const fieldWeights = (): number[] => [1, FIELDS.heading, FIELDS.context, FIELDS.boilerplate];
