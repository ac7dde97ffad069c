import studentCdf from "@stdlib/stats-base-dists-t-cdf";
import { sampleSd } from "./moments";

export const SIGNIFICANCE_LEVEL = 0.05;

export function twoSidedP(t: number, degreesOfFreedom: number): number {
  return 2 * studentCdf(-Math.abs(t), degreesOfFreedom);
}

/**
 * Whether an estimate differs from zero: Student's t on its bootstrap standard error. Counting the resamples beyond
 * zero could never give less than 1 in 10,000, which is too coarse once many tests are corrected for.
 */
export function bootstrapP(estimate: number, resampled: Float64Array, units: number): number {
  const error = sampleSd(resampled.filter((value) => !Number.isNaN(value)));
  return error === null || Math.abs(estimate) < 1e-12 ? 1 : twoSidedP(estimate / error, units - 1);
}

/** Holm's adjusted p-values. Where `tests` is more than were made, the others count as not significant. */
export function holm(ps: number[], tests = ps.length): number[] {
  const adjusted: number[] = [];
  let highest = 0;
  [...ps.keys()]
    .sort((a, b) => ps[a]! - ps[b]!)
    .forEach((index, smaller) => {
      adjusted[index] = highest = Math.max(highest, Math.min(1, (tests - smaller) * ps[index]!));
    });
  return adjusted;
}
