/** Options for a property test. `SEED=n` gives it another seed, and shrinks a failure. */
export const runs = (numRuns) => ({ numRuns, seed: Number(process.env.SEED ?? 7), endOnFailure: !process.env.SEED });
