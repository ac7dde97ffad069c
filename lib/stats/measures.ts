import { correlationP, kendall, kendallP, pearson, spearman } from "./correlation";
import type { Numbers } from "./moments";
import {
  weightedKendall,
  weightedPearson,
  weightedSpearman,
  type WeightedStatistics,
} from "./weighted-correlation";

export interface Measure {
  title: string;
  symbol: string;
  of: (x: Numbers, y: Numbers) => number | null;
  p: (value: number, x: Numbers, y: Numbers) => number;
  weighted: (gold: Numbers, predictors: Numbers[]) => WeightedStatistics;
}

const byStudent: Measure["p"] = (value, x) => correlationP(value, x.length);

export const MEASURES = {
  spearman: { title: "Spearman's ρ", symbol: "ρ", of: spearman, p: byStudent, weighted: weightedSpearman },
  pearson: { title: "Pearson's r", symbol: "r", of: pearson, p: byStudent, weighted: weightedPearson },
  kendall: { title: "Kendall's τ", symbol: "τ", of: kendall, p: kendallP, weighted: weightedKendall },
} satisfies Record<string, Measure>;
