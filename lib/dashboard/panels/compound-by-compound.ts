import { figure } from "@/lib/reports/columns";
import type { DataTable, Section } from "@/lib/reports/report";
import { capitalise } from "@/lib/wording";
import { chosenRuns, type Context, ratingAxis, runChoice } from "../context";
import { compoundPoint, pointChart, rankCompounds, rankError } from "../points";

const MOST_LISTED = 8;

export function compoundByCompound(context: Context): Section {
  const run = chosenRuns(context)[0]!;
  const parts = context.aspects
    .filter(({ aspect }) => run.scores[aspect].size > 0)
    .map(({ aspect, rated }) => {
      const scores = run.scores[aspect];
      const ranked = rankCompounds(rated, [scores]);
      const worst = ranked
        .filter((compound) => rankError(compound) > 0)
        .sort((a, b) => rankError(b) - rankError(a))
        .slice(0, MOST_LISTED);
      const chart = pointChart({
        title: `${capitalise(aspect)} ratings and ${run.label}`,
        x: ratingAxis(context.gold),
        y: { label: run.label },
        points: ranked.map((compound) => ({
          ...compoundPoint(context, compound.compoundId, compound.mean, scores.get(compound.compoundId)!),
          isNamed: worst.includes(compound),
        })),
      });
      const table: DataTable = {
        title: `${capitalise(aspect)}: largest errors of ${run.label}`,
        columns: [
          { title: "Compound" },
          figure("Rating"),
          { title: "Rank by rating", format: "count" },
          { title: "By method", format: "count" },
        ],
        rows: worst.map(({ compoundId, mean, humanRank, ranks }) => ({
          compoundId,
          cells: [context.compounds.get(compoundId)!.compound, mean, humanRank, ranks[0]!],
        })),
      };
      return { chart, table };
    });
  return {
    title: "Compound by compound",
    explanation:
      "Each mark is a compound. The largest errors are those whose two ranks differ most; rank 1 is the most compositional.",
    controls: [runChoice("method", "Method", run, context.runs)],
    charts: parts.map(({ chart }) => chart),
    tables: parts.map(({ table }) => table),
  };
}
