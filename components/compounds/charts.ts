import type { GoldInfo } from "@/lib/evaluation/find-gold";
import type { GoldScore } from "@/lib/evaluation/load-gold-scores";
import { ratingBars } from "@/lib/reports/rating-bars";
import type { BarChart, CurveChart, DotChart } from "@/lib/reports/report";
import { titleFor } from "@/lib/reports/simulated-title";
import { ROLES_IN_COMPOUND, VQA_SCORE } from "@/lib/semantics/vocabulary";
import type { Sweep } from "./sweeps";

export function ratingsChart(compound: string, aspect: string, ratings: number[], gold: GoldInfo): BarChart {
  return {
    ...ratingBars(ratings, gold.scale),
    title: titleFor(`“${compound}”, ${aspect}`, gold.simulated),
    y: { label: "Raters" },
  };
}

export function sweepChart(compound: string, sweeps: Sweep[]): CurveChart {
  return {
    kind: "curves",
    title: `Sweeps to “${compound}”`,
    x: { label: "Strength" },
    y: { label: "VQAScore", domain: [0, 1] },
    points: sweeps.flatMap(({ title, steps }) =>
      steps.flatMap(({ strength, scores: { [VQA_SCORE]: y } }) =>
        y === undefined ? [] : { series: title, x: strength!, y },
      ),
    ),
  };
}

/** Each compound's two ratings on one line, from the closest to the head down to the furthest. */
export function familyChart(
  head: string,
  scores: GoldScore[],
  names: Map<number, string>,
  gold: GoldInfo,
): DotChart {
  return {
    kind: "dots",
    title: titleFor(`Compounds with the head “${head}”`, gold.simulated),
    x: { label: "Mean rating", domain: [gold.scale.min, gold.scale.max] },
    series: [...ROLES_IN_COMPOUND],
    dots: scores
      .filter(({ aspect }) => aspect !== "phrase")
      .sort((a, b) => Number(b.aspect === "head") - Number(a.aspect === "head") || b.mean - a.mean)
      .map(({ compoundId, aspect, mean }) => ({ name: names.get(compoundId)!, series: aspect, value: mean })),
  };
}
