import { fitGold } from "@/lib/evaluation/adjust-scores";
import { loadRatedItems, profileRaters, ratersLeftOut } from "@/lib/evaluation/raters";
import { figure } from "@/lib/reports/columns";
import type { Section } from "@/lib/reports/report";
import { pseudonymOf } from "@/lib/review/standing";
import { TRAITS_EXPLANATION } from "@/lib/review/traits";
import { formatCount } from "@/lib/wording";
import type { Context } from "../context";
import { pointChart } from "../points";

const MOST_LISTED = 1000;

export async function raterByRater({ gold }: Context): Promise<Section> {
  const title = "Rater by rater";
  if (gold.kind === "frozen")
    return {
      title,
      explanation: "This panel needs a live gold. Choose the one that this gold was frozen from.",
    };
  const items = await loadRatedItems(...gold.studyIds);
  const leftOut = gold.rule && (await ratersLeftOut(items, gold.rule, gold.studyIds));
  const model = await fitGold({ id: gold.id, priorRuns: [] }, items);
  const raters = profileRaters(items)
    .map((rater) => ({
      ...rater,
      ...model.raters.get(rater.id)!,
      name: pseudonymOf(rater.id, gold.simulated),
      isOut: leftOut?.has(rater.id),
    }))
    .sort((a, b) => (a.rho ?? 2) - (b.rho ?? 2) || a.id - b.id);
  const points = raters.flatMap(({ name, bias, rho, isOut }) =>
    rho === null ? [] : { name, x: bias, y: rho, group: isOut ? "Left out" : "Counted" },
  );
  return {
    title,
    explanation: `Over all of their ratings, whatever the filters. ${TRAITS_EXPLANATION} A low ρ with the mean of the others can be carelessness, or only a batch of similar compounds.${raters.length > MOST_LISTED ? ` The table has the lowest ${formatCount(MOST_LISTED)} of ${formatCount(raters.length)}.` : ""}`,
    charts:
      points.length === 0
        ? []
        : [
            pointChart({
              title: "Bias and agreement",
              x: { label: "Bias" },
              y: { label: "ρ with the others" },
              points,
            }),
          ],
    tables: [
      {
        title: "Raters",
        columns: [
          { title: "Rater" },
          { title: "Ratings", format: "count" },
          ...["Mean", "Bias", "Scale", "Noise", "ρ with the others"].map((name) => figure(name)),
          ...(leftOut ? [{ title: "In this gold" }] : []),
        ],
        rows: raters.slice(0, MOST_LISTED).map(({ name, ratings, mean, bias, scale, noise, rho, isOut }) => ({
          cells: [
            name,
            ratings,
            mean,
            bias,
            scale,
            noise,
            rho,
            ...(leftOut ? [isOut ? "Left out" : "Counted"] : []),
          ],
          footnote:
            rho === null
              ? "A correlation needs 10 ratings that differ, on items that two others rated."
              : null,
        })),
      },
    ],
  };
}
