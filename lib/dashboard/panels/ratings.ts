import { SEED } from "@/lib/evaluation/correlate";
import { type Agreement, agreementOn, type RatedAspect } from "@/lib/evaluation/evaluate";
import { COUNT, figure } from "@/lib/reports/columns";
import { ratingBars } from "@/lib/reports/rating-bars";
import type { BarChart, CurveChart, DataTable, Section } from "@/lib/reports/report";
import type { Scale } from "@/lib/semantics/vocabulary";
import { effectiveRaters, spearmanBrown, splitHalf } from "@/lib/stats/agreement";
import { mean, median } from "@/lib/stats/moments";
import { capitalise, formatDecimal } from "@/lib/wording";
import { type Context, type Panel, ratingAxis } from "../context";
import { compoundPoint, pointChart } from "../points";
import { raterByRater } from "./rater-by-rater";

const MOST_LISTED = 8;
const MOST_STEPS = 8;

export const ratings: Panel = async (context) => {
  const { aspects, gold } = context;
  if (gold.kind === "means") {
    const explanation =
      "This gold holds imported means. Agreement, the noise ceiling and the raters need the raw judgements.";
    return [
      { title: "Agreement", explanation, charts: aspects.map((aspect) => distribution(aspect, gold.scale)) },
      disputes(context),
    ];
  }
  const agreement = context.once("agreement", () => aspects.map(agreementOn));
  return [
    {
      title: "Agreement",
      explanation: AGREEMENT_EXPLANATION,
      tables: [
        agreementTable(
          "Agreement",
          agreement.map((row) => [capitalise(row.aspect), row]),
        ),
      ],
      charts: aspects.map((aspect) => distribution(aspect, gold.scale)),
    },
    disputes(context),
    {
      title: "What more raters would bring",
      explanation:
        "How well the means of two separate groups of that many raters agree (Spearman's ρ). The projection follows Spearman and Brown's formula. Where the curve flattens, further raters add little.",
      charts: context.once("growth", () =>
        aspects.flatMap((aspect, index) => growth(aspect, agreement[index]!)),
      ),
    },
    ...(context.isShared ? [] : [await raterByRater(context)]),
  ];
};

const AGREEMENT_EXPLANATION =
  "Krippendorff's α is how far single raters agree: 1 is perfect and 0 is chance. The mean of many raters is far steadier: ICC(1,k) is its reliability, and split-half is how well two halves of the raters agree on the order. The noise ceiling follows from that.";

export function agreementTable(title: string, rows: [string, Agreement][]): DataTable {
  const figures = ["α interval", "α ordinal", "ICC(1,k)", "Split-half ρ", "Noise ceiling"];
  return {
    title,
    columns: [
      { title: "Ratings" },
      COUNT,
      { title: "Judgements", format: "count" },
      ...figures.map((name) => figure(name)),
    ],
    rows: rows.map(([name, row]) => ({
      cells: [
        name,
        row.compounds,
        row.judgements || null,
        row.alphaInterval,
        row.alphaOrdinal,
        row.icc1k,
        row.splitHalf,
        row.ceiling,
      ],
      footnote:
        row.alphaInterval === null
          ? "Agreement needs compounds with two or more raw judgements, and ratings that differ."
          : row.ceiling === null
            ? "Halves of the raters do not agree on an order, so no ceiling can be given."
            : null,
    })),
  };
}

function distribution({ aspect, rated }: RatedAspect, scale: Scale): BarChart {
  const hasRatings = rated.some((score) => score.ratings.length > 0);
  const values = rated.flatMap((score) => (hasRatings ? score.ratings : score.mean));
  return {
    ...ratingBars(values, scale, hasRatings ? "Rating" : "Mean rating"),
    title: `${capitalise(aspect)} ratings`,
    y: { label: hasRatings ? "Judgements" : "Compounds" },
  };
}

/** Figure 4 of ComposiGen. */
function disputes(context: Context): Section {
  const parts = context.aspects
    .map(({ aspect, rated }) => ({
      aspect,
      spread: rated.filter(({ sd }) => sd !== null).sort((a, b) => b.sd! - a.sd!),
    }))
    .filter(({ spread }) => spread.length > 0);
  const title = "Where raters disagree";
  if (parts.length === 0)
    return { title, explanation: "No compound has a standard deviation, which takes two ratings." };
  return {
    title,
    explanation:
      "The standard deviation (SD) is how far a compound's ratings scatter. It cannot be large at the ends of the scale. A high SD may mean that the compound has two readings.",
    charts: parts.map(({ aspect, spread }) => {
      const middle = median(spread.map(({ sd }) => sd!))!;
      return pointChart({
        title: `${capitalise(aspect)} means and SDs`,
        x: ratingAxis(context.gold),
        y: { label: "SD" },
        rules: [{ label: `Median SD ${formatDecimal(middle)}`, value: middle }],
        points: spread.map((score, place) => ({
          ...compoundPoint(context, score.compoundId, score.mean, score.sd!),
          isNamed: place < MOST_LISTED,
        })),
      });
    }),
    tables: parts.map(({ aspect, spread }) => ({
      title: `${capitalise(aspect)}: most disputed`,
      columns: [{ title: "Compound" }, figure("Mean"), figure("SD"), { title: "Raters", format: "count" }],
      rows: spread.slice(0, MOST_LISTED).map((score) => ({
        compoundId: score.compoundId,
        cells: [context.compounds.get(score.compoundId)!.compound, score.mean, score.sd, score.n],
      })),
    })),
  };
}

function growth({ aspect, rated }: RatedAspect, { reliability }: Agreement): CurveChart[] {
  if (reliability === null) return [];
  const items = rated.map((score) => score.ratings);
  const sizes = items.map(({ length }) => length).filter((size) => size > 1);
  const present = effectiveRaters(items);
  const upTo = (most: number, steps: number): number[] => [
    ...new Set(Array.from({ length: steps }, (_, step) => Math.round(1 + ((most - 1) * step) / (steps - 1)))),
  ];
  const measured = upTo(Math.floor(median(sizes)! / 2), MOST_STEPS).flatMap((x) => {
    const y = splitHalf(items, SEED, x);
    return y === null ? [] : { series: "Measured", x, y };
  });
  const projected = upTo(Math.round(2 * mean(sizes)), 4 * MOST_STEPS).map((x) => ({
    series: "Projected",
    x,
    y: spearmanBrown(reliability, x / present),
  }));
  return [
    {
      kind: "curves",
      title: `${capitalise(aspect)} reliability`,
      subtitle: `${formatDecimal(reliability)} with the present ${formatDecimal(present, 1)} raters a compound (harmonic mean)`,
      x: { label: "Raters a compound" },
      y: { label: "Reliability", domain: [Math.min(0, ...measured.map(({ y }) => y)), 1] },
      points: [...projected, ...measured],
    },
  ];
}
