/** Values that scripts write where a model has no score, with the factor by which each must exceed all other scores. */
const MISSING_CODES = new Map([
  [-99, 2],
  [-999, 2],
  [-9999, 2],
  [-99999, 2],
  // A count or a rank can be 999, but not among scores below 10.
  [999, 100],
  [9999, 1000],
]);

/**
 * Removes the predictions of one run whose score is a missing-value code. A run has no scale, so a code counts
 * as a real score if other scores come near it, as log probabilities do near -99.
 */
export function removeMissingCodes<T extends { score: number }>(predictions: T[]): T[] {
  let [min, max] = [0, 0];
  for (const { score } of predictions)
    if (!MISSING_CODES.has(score)) [min, max] = [Math.min(min, score), Math.max(max, score)];
  return predictions.filter(({ score }) => {
    const factor = MISSING_CODES.get(score);
    return factor === undefined || Math.abs(score < 0 ? min : max) * factor >= Math.abs(score);
  });
}
