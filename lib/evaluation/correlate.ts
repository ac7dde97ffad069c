import { groupBy } from "@/lib/group-by";
import { type Interval, percentileInterval, resample } from "@/lib/stats/bootstrap";
import type { Measure } from "@/lib/stats/measures";
import { bootstrapP } from "@/lib/stats/significance";

export const SEED = 2026;
/** With fewer, resampling families gives intervals that are far too narrow, and a test says little. */
export const FEWEST_UNITS = 10;

export interface Rated {
  compoundId: number;
  mean: number;
  /** The head's id. Compounds that share a head are not independent. */
  family: number;
}

export type Scores = ReadonlyMap<number, number>;
export type Unit = "compound" | "family";

/** The statistics are null where they are undefined: under three compounds, or constant scores. */
export interface Estimate {
  n: number;
  /** The chosen measure, which is Spearman's rho by default. */
  rho: number | null;
  p: number | null;
  low: number | null;
  high: number | null;
}

/** One run against the gold, over the compounds that both cover. */
export interface Fit {
  scores: Scores;
  /** The same array for runs that cover the same compounds, whose resamples are then paired. */
  covered: Rated[];
  value: number | null;
  p: number | null;
  resampled: (unit: Unit) => Float64Array;
}

export function fitRuns(gold: Rated[], runs: Scores[], measure: Measure): Fit[] {
  const fits: Fit[] = [];
  const coverages = runs.map((scores, index) => ({
    index,
    scores,
    covered: gold.filter(({ compoundId }) => scores.has(compoundId)),
  }));
  for (const group of groupBy(coverages, ({ covered }) =>
    covered.map(({ compoundId }) => compoundId).join(),
  ).values()) {
    const { covered } = group[0]!;
    const human = covered.map(({ mean }) => mean);
    const predictors = group.map(({ scores }) => covered.map(({ compoundId }) => scores.get(compoundId)!));
    // Drawn when first asked for, and then for the whole group at once.
    const drawn: Partial<Record<Unit, Float64Array[]>> = {};
    const draw = (unit: Unit): Float64Array[] =>
      (drawn[unit] ??= resample(
        measure.weighted(human, predictors),
        unit === "family" ? covered.map(({ family }) => family) : covered.length,
        SEED,
      ));
    group.forEach(({ index, scores }, place) => {
      const value = measure.of(human, predictors[place]!);
      const p = value === null ? null : measure.p(value, human, predictors[place]!);
      fits[index] = { scores, covered, value, p, resampled: (unit) => draw(unit)[place]! };
    });
  }
  return fits;
}

export function estimateOf({ covered, value, p, resampled }: Fit): Estimate {
  const interval = value === null ? null : percentileInterval(resampled("compound"));
  return { n: covered.length, rho: value, p, low: interval?.low ?? null, high: interval?.high ?? null };
}

export function correlate(gold: Rated[], runs: Scores[], measure: Measure): Estimate[] {
  return fitRuns(gold, runs, measure).map(estimateOf);
}

export function countFamilies(compounds: Rated[]): number {
  return new Set(compounds.map(({ family }) => family)).size;
}

/** Families, where heads are shared and there are enough of them to resample. */
export function decidingUnit(compounds: Rated[]): Unit {
  const families = countFamilies(compounds);
  return families < compounds.length && families >= FEWEST_UNITS ? "family" : "compound";
}

export function familyIntervalOf({ covered, value, resampled }: Fit): Interval | null {
  return value !== null && decidingUnit(covered) === "family"
    ? percentileInterval(resampled("family"))
    : null;
}

/** Two runs on the compounds that both cover. */
export interface Difference {
  n: number;
  first: number | null;
  second: number | null;
  difference: number | null;
  interval: Interval | null;
  familyInterval: Interval | null;
  /** By the deciding unit, and not yet corrected. Null where there is too little to test. */
  p: number | null;
}

export function differenceBetween(a: Fit, b: Fit, measure: Measure): Difference {
  const shared = a.covered.filter(({ compoundId }) => b.scores.has(compoundId));
  const [first, second] =
    a.covered === b.covered ? [a, b] : (fitRuns(shared, [a.scores, b.scores], measure) as [Fit, Fit]);
  const n = shared.length;
  const values = { n, first: first.value, second: second.value };
  if (first.value === null || second.value === null)
    return { ...values, difference: null, interval: null, familyInterval: null, p: null };

  const difference = first.value - second.value;
  const paired = (unit: Unit): Float64Array => {
    const subtracted = second.resampled(unit);
    return first.resampled(unit).map((value, index) => value - subtracted[index]!);
  };
  const byCompound = paired("compound");
  const byFamily = decidingUnit(shared) === "family" ? paired("family") : null;
  return {
    ...values,
    difference,
    interval: percentileInterval(byCompound),
    familyInterval: byFamily && percentileInterval(byFamily),
    p:
      n < FEWEST_UNITS
        ? null
        : bootstrapP(difference, byFamily ?? byCompound, byFamily ? countFamilies(shared) : n),
  };
}
