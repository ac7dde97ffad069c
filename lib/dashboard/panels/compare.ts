import { type Difference, differenceBetween, type Fit, fitRuns } from "@/lib/evaluation/correlate";
import type { ScoredRun } from "@/lib/evaluation/load-inputs";
import { BY_FAMILY, COUNT, figure, INTERVAL } from "@/lib/reports/columns";
import type { DataTable, IntervalChart, MatrixChart, Section } from "@/lib/reports/report";
import { toClosedKey } from "@/lib/semantics/search";
import { spellingKey } from "@/lib/semantics/spelling";
import { rankAmong } from "@/lib/stats/ranks";
import { holm, SIGNIFICANCE_LEVEL } from "@/lib/stats/significance";
import { capitalise, formatCount, formatDecimal, plural, quoted } from "@/lib/wording";
import { chosenRuns, type Context, type Panel, runChoice, whyUndefined } from "../context";
import { rankCompounds, type RankedCompound, rankError } from "../points";

const MOST_LISTED = 8;
const MOST_IN_MATRIX = 20;

export const compare: Panel = (context) => {
  const [first, second] = chosenRuns(context);
  if (!first || !second)
    return [
      { title: "Two methods", explanation: "Only one method has scores. Run another to compare them." },
      oneCompound(context),
    ];
  return [
    pairedDifference(context, first, second),
    wins(context, first, second),
    matrices(context),
    oneCompound(context),
  ];
};

function pairedDifference({ aspects, measure, runs }: Context, first: ScoredRun, second: ScoredRun): Section {
  const rows = aspects.map(({ aspect, rated }) => {
    const fits = fitRuns(rated, [first.scores[aspect], second.scores[aspect]], measure) as [Fit, Fit];
    return { aspect, fits, ...differenceBetween(...fits, measure) };
  });
  const tested = rows.filter(({ p }) => p !== null);
  const adjusted = holm(tested.map(({ p }) => p!));
  const hasFamilies = rows.some(({ familyInterval }) => familyInterval);
  const verdictOf = ({ difference }: Difference, p: number | null): string | null => {
    if (p === null) return difference === null ? null : "Too few compounds to tell";
    return p < SIGNIFICANCE_LEVEL
      ? `${(difference! > 0 ? first : second).label} is higher`
      : "Not distinguishable";
  };
  return {
    title: "Two methods",
    explanation:
      "The difference is measured on the compounds that both score, resampling them together. An interval that holds 0 leaves open which is better. The p-value goes by head family where that interval is given, with Holm's correction across these rows.",
    controls: [
      runChoice("method", "First", first, runs),
      runChoice(
        "other",
        "Second",
        second,
        runs.filter((run) => run !== first),
      ),
    ],
    cautions: [
      ...(rows.some(({ n, fits }) => fits.some(({ covered }) => covered.length > n))
        ? [
            "These two score different compounds. All figures here are on those that they share, and may differ from the leaderboard's.",
          ]
        : []),
      ...[first, second].flatMap(({ label, caveat }) => (caveat ? `${label}: ${caveat}` : [])),
    ],
    tables: [
      {
        title: `${first.label} less ${second.label}`,
        columns: [
          { title: "Aspect" },
          ...[`First ${measure.symbol}`, `Second ${measure.symbol}`, "Difference"].map((title) =>
            figure(title),
          ),
          ...[INTERVAL, ...(hasFamilies ? [BY_FAMILY] : [])],
          { title: "p", format: "p" },
          COUNT,
          { title: "Verdict" },
        ],
        rows: rows.map((row) => {
          const p = adjusted[tested.indexOf(row)] ?? null;
          return {
            cells: [
              ...[
                capitalise(row.aspect),
                row.first,
                row.second,
                row.difference,
                row.interval ?? whyUndefined(row.n),
              ],
              ...(hasFamilies ? [row.familyInterval] : []),
              ...[p, row.n, verdictOf(row, p)],
            ],
          };
        }),
      },
    ],
  };
}

function wins({ aspects, compounds }: Context, ...pair: [ScoredRun, ScoredRun]): Section {
  const tables = aspects.flatMap(({ aspect, rated }) => {
    const ranked = rankCompounds(
      rated,
      pair.map((run) => run.scores[aspect]),
    );
    return pair.map(({ label }, side): DataTable => {
      const lead = (compound: RankedCompound): number =>
        rankError(compound, 1 - side) - rankError(compound, side);
      const won = ranked.filter((compound) => lead(compound) > 0).sort((a, b) => lead(b) - lead(a));
      return {
        title: `${capitalise(aspect)}: ${label} wins ${formatCount(won.length)}`,
        columns: [
          { title: "Compound" },
          ...["Rank by rating", "By first", "By second"].map((title) => ({
            title,
            format: "count" as const,
          })),
        ],
        rows: won.slice(0, MOST_LISTED).map(({ compoundId, humanRank, ranks }) => ({
          compoundId,
          cells: [compounds.get(compoundId)!.compound, humanRank, ...ranks],
        })),
      };
    });
  });
  return {
    title: "Where each wins",
    explanation:
      "A method wins a compound if its rank is closer to the raters'. These are the clearest wins; rank 1 is the most compositional.",
    tables,
  };
}

function matrices({ aspects, runs, measure }: Context): Section {
  const charts = aspects.map(({ aspect, rated }): MatrixChart => {
    const scoring = runs.filter((run) => run.scores[aspect].size > 0).slice(0, MOST_IN_MATRIX);
    const sizes = new Set<number>();
    const values = scoring.map(() => Array<number | null>(scoring.length));
    scoring.forEach((a, row) =>
      scoring.slice(0, row + 1).forEach((b, column) => {
        const [x, y] = [a.scores[aspect], b.scores[aspect]];
        const shared = rated.map(({ compoundId }) => compoundId).filter((id) => x.has(id) && y.has(id));
        sizes.add(shared.length);
        values[row]![column] = values[column]![row] = measure.of(
          shared.map((id) => x.get(id)!),
          shared.map((id) => y.get(id)!),
        );
      }),
    );
    const [fewest, most] = [Math.min(...sizes), Math.max(...sizes)];
    return {
      kind: "matrix",
      title: `${capitalise(aspect)} scores, method by method`,
      subtitle:
        fewest < most
          ? `Each pair on the ${fewest} to ${most} compounds that it shares`
          : plural(most, "compound"),
      x: { label: measure.title },
      names: scoring.map(({ label }) => label),
      values,
    };
  });
  return {
    title: "How alike the methods are",
    explanation: `The correlation of one method's scores with another's${runs.length > MOST_IN_MATRIX ? `, for the best ${MOST_IN_MATRIX}` : ""}. Good methods that are unlike each other are the ones worth fusing.`,
    charts: charts.filter(({ names }) => names.length > 1),
  };
}

/** Figure 6 of ComposiGen, in percentiles, since each method has a scale of its own. */
function oneCompound({ aspects, runs, compounds, view, gold }: Context): Section {
  const first = compounds.get(aspects[0]!.rated[0]!.compoundId)!;
  const name = view.compound ?? first.compound;
  const matches = [...compounds.values()].filter(
    ({ compound }) => toClosedKey(compound) === toClosedKey(name),
  );
  const chosen = matches.find(({ compound }) => spellingKey(compound) === spellingKey(name)) ?? matches[0];
  const charts = aspects.flatMap(({ aspect, rated }): IntervalChart[] => {
    const own = rated.find(({ compoundId }) => compoundId === chosen?.id);
    if (!own) return [];
    const percentile = (value: number, all: number[]): number =>
      (100 * (rankAmong(value, all) - 0.5)) / all.length;
    const rows = runs.flatMap(({ label, scores }) => {
      const score = scores[aspect].get(own.compoundId);
      const all = rated.flatMap(({ compoundId }) => scores[aspect].get(compoundId) ?? []);
      return score === undefined
        ? []
        : { name: `${label}: ${formatDecimal(score)}`, value: percentile(score, all) };
    });
    const label = `${gold.simulated ? "Simulated raters" : "Raters"}: ${formatDecimal(own.mean)}`;
    return [
      {
        kind: "intervals",
        title: `${capitalise(aspect)} of ${chosen!.compound}`,
        x: { label: "Percentile among the compounds", domain: [0, 100] },
        rows,
        rules: [
          {
            label,
            value: percentile(
              own.mean,
              rated.map(({ mean }) => mean),
            ),
          },
        ],
      },
    ];
  });
  return {
    title: "One compound",
    explanation:
      "Each method's score, and where that puts the compound among all the others. The closer to the raters' line, the better.",
    controls: [{ name: "compound", label: "Compound", value: name }],
    cautions: charts.length === 0 ? [`${quoted(name)} is not among the rated compounds in view.`] : [],
    charts,
  };
}
