/**
 * The weights that pick the earlier work which bears on a phase. They were set by hand, as no labels cover them, and
 * test/ranking fails when one is broken.
 */
export const EARLIER_WORK = {
  /** How much a summary's name and labels count, against its prose. */
  labels: 2,
  /** What declared ties add, as shares of the best overlap in words. */
  dependsOnPlan: 2,
  dependsOnPhase: 1,
  saysItAffects: 0.5,
  /** Each pick makes the rest of its phase less wanted, so that one long phase does not take every place. */
  samePhase: 0.6,
  /** This many are picked if they bear on it at all, and up to `most` if they score over `minScore`. */
  fewest: 2,
  most: 4,
  minScore: 0.5,
};
