import type { Measure } from "@/lib/stats/measures";
import { holm, SIGNIFICANCE_LEVEL } from "@/lib/stats/significance";
import { differenceBetween, type Fit } from "./correlate";

export interface Standing {
  /** `tied` is "not distinguishable from the best", which is no proof of being as good. */
  verdict: "best" | "tied" | "lower" | "higher" | "untested";
  /** How many compounds this run and the best both cover. */
  shared: number;
  /** Corrected for the whole table. */
  p: number | null;
}

/** A run that scores a handful of compounds can be first by luck, and nothing could be told apart from it. */
export function coversEnough(compounds: number, widest: number): boolean {
  return 2 * compounds >= widest;
}

/** Sets each run against the best one. */
export function rankAgainstBest(fits: Fit[], measure: Measure): Standing[] {
  const defined = fits.filter(({ value }) => value !== null);
  const widest = Math.max(...defined.map(({ covered }) => covered.length));
  const [best] = defined
    .filter(({ covered }) => coversEnough(covered.length, widest))
    .sort((a, b) => b.value! - a.value!);
  const differences = fits.map((fit) =>
    best && fit !== best ? differenceBetween(fit, best, measure) : null,
  );
  // The best was picked on these same ratings, so every pair counts as a test, not only the pairs that it is in.
  const tested = differences.filter((difference) => difference && difference.p !== null);
  const adjusted = holm(
    tested.map((difference) => difference!.p!),
    (defined.length * (defined.length - 1)) / 2,
  );
  return fits.map((fit, index): Standing => {
    const difference = differences[index];
    if (fit === best) return { verdict: "best", shared: fit.covered.length, p: null };
    if (!difference || difference.p === null)
      return { verdict: "untested", shared: difference?.n ?? 0, p: null };
    const p = adjusted[tested.indexOf(difference)]!;
    const side = difference.difference! < 0 ? "lower" : "higher";
    return { verdict: p < SIGNIFICANCE_LEVEL ? side : "tied", shared: difference.n, p };
  });
}
