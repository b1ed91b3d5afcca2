// A token is a word's id in the vocabulary, marked with where it stands. Token 0 is a line end.

/** Set on a whole identifier, which follows its parts and takes no position of its own. */
export const COMPOUND = 1 << 27;
export const WORD_MASK = COMPOUND - 1;
export const FIELD_SHIFT = 28;
export const Field = { body: 0, heading: 1, context: 2, boilerplate: 3 } as const;

/** What an occurrence counts for in each field. `context` is the headings above a passage. */
export const FIELD_WEIGHTS: readonly number[] = [1, 2, 0.6, 0.2];
