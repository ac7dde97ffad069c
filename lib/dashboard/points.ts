import { type Rated, type Scores, SEED } from "@/lib/evaluation/correlate";
import type { Point, PointChart } from "@/lib/reports/report";
import { Random } from "@/lib/stats/random";
import { averageRanks } from "@/lib/stats/ranks";
import { formatCount } from "@/lib/wording";
import type { Context } from "./context";

const MOST_POINTS = 2000;

export function compoundPoint({ compounds }: Context, compoundId: number, x: number, y: number): Point {
  const { compound, category } = compounds.get(compoundId)!;
  return { name: compound, group: category, compoundId, x, y };
}

/** Beyond a few thousand, more points only slow the page, so a seeded sample stands for them and the chart says so. */
export function pointChart(chart: Omit<PointChart, "kind">): PointChart {
  const { points } = chart;
  if (points.length <= MOST_POINTS) return { kind: "points", ...chart };
  const rest = new Random(SEED).shuffle(points.filter(({ isNamed }) => !isNamed));
  return {
    ...{ kind: "points", ...chart },
    points: [...points.filter(({ isNamed }) => isNamed), ...rest].slice(0, MOST_POINTS),
    subtitle: `A sample of ${formatCount(MOST_POINTS)} of ${formatCount(points.length)}`,
  };
}

export interface RankedCompound extends Rated {
  /** 1 is the most compositional. */
  humanRank: number;
  /** One for each run. */
  ranks: number[];
}

/** The compounds that all of these runs score, ranked among themselves. */
export function rankCompounds(rated: Rated[], runs: Scores[]): RankedCompound[] {
  const shared = rated.filter(({ compoundId }) => runs.every((scores) => scores.has(compoundId)));
  const human = averageRanks(shared.map(({ mean }) => -mean));
  const predicted = runs.map((scores) =>
    averageRanks(shared.map(({ compoundId }) => -scores.get(compoundId)!)),
  );
  return shared.map((compound, index) => ({
    ...compound,
    humanRank: human[index]!,
    ranks: predicted.map((ranks) => ranks[index]!),
  }));
}

export function rankError({ humanRank, ranks }: RankedCompound, run = 0): number {
  return Math.abs(ranks[run]! - humanRank);
}
