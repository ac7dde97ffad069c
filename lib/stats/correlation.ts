import { mean, type Numbers, sum, sumOfSquaredDeviations } from "./moments";
import { averageRanks, toOrdering } from "./ranks";
import { twoSidedP } from "./significance";
import { weightedKendall } from "./weighted-correlation";

export const FEWEST_PAIRS = 3;

/** Pearson's r. Null for fewer than three pairs or a constant input. */
export function pearson(x: Numbers, y: Numbers): number | null {
  if (x.length < FEWEST_PAIRS || isConstant(x) || isConstant(y)) return null;
  const [meanX, meanY] = [mean(x), mean(y)];
  let products = 0;
  for (let i = 0; i < x.length; i++) products += (x[i]! - meanX) * (y[i]! - meanY);
  return Math.max(
    -1,
    Math.min(1, products / Math.sqrt(sumOfSquaredDeviations(x) * sumOfSquaredDeviations(y))),
  );
}

/** Spearman's rho: Pearson's r of the average ranks. */
export function spearman(x: Numbers, y: Numbers): number | null {
  return pearson(averageRanks(x), averageRanks(y));
}

/** The two-sided p-value of a correlation over `n` pairs, from Student's t with n - 2 degrees of freedom. */
export function correlationP(r: number, n: number): number {
  return twoSidedP(r * Math.sqrt((n - 2) / ((1 + r) * (1 - r))), n - 2);
}

/** Kendall's tau-b. */
export function kendall(x: Numbers, y: Numbers): number | null {
  if (x.length < FEWEST_PAIRS || isConstant(x) || isConstant(y)) return null;
  return weightedKendall(x, [y])(new Int32Array(x.length).fill(1))[0]!;
}

/** The two-sided p-value of tau-b, from the normal approximation with Kendall's variance for ties. */
export function kendallP(tau: number, x: Numbers, y: Numbers): number {
  const [all, tiedX, tiedY] = [tieTerms([x.length]), tieTerms(tieSizes(x)), tieTerms(tieSizes(y))];
  const balance = (tau * Math.sqrt((all.pairs - tiedX.pairs) * (all.pairs - tiedY.pairs))) / 2;
  const variance =
    (all.spread - tiedX.spread - tiedY.spread) / 18 +
    (tiedX.pairs * tiedY.pairs) / (2 * all.pairs) +
    (tiedX.triples * tiedY.triples) / (9 * all.triples);
  // With so many degrees of freedom, Student's t is the normal distribution.
  return twoSidedP(balance / Math.sqrt(variance), 1e8);
}

function tieSizes(values: Numbers): number[] {
  return Array.from(toOrdering(values).tieEnds).map((end, tie, ends) => end - (ends[tie - 1] ?? 0));
}

/** Pairs and triples are ordered ones. */
function tieTerms(sizes: number[]): { pairs: number; triples: number; spread: number } {
  const over = (factor: (size: number) => number): number => sum(sizes.map((t) => t * (t - 1) * factor(t)));
  return { pairs: over(() => 1), triples: over((t) => t - 2), spread: over((t) => 2 * t + 5) };
}

function isConstant(values: Numbers): boolean {
  for (let i = 1; i < values.length; i++) if (values[i] !== values[0]) return false;
  return true;
}
