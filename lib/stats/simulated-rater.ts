import type { Scale } from "@/lib/semantics/vocabulary";
import type { Random } from "./random";

/** A rater with a bias and a noise level of their own, who turns an item's true score into a point on the scale. */
export function simulateRater({ min, max }: Scale, random: Random): (trueScore: number) => number {
  const step = (max - min) / 5;
  const bias = 0.5 * step * random.normal();
  const noise = step * (0.6 + 0.6 * random.uniform());
  return (trueScore) => Math.min(max, Math.max(min, Math.round(trueScore + bias + noise * random.normal())));
}
