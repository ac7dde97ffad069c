import { FEWEST_UNITS } from "@/lib/evaluation/correlate";
import { type Agreement, type Correlation, evaluate, type Evaluation } from "@/lib/evaluation/evaluate";
import { coversEnough } from "@/lib/evaluation/standings";
import { BY_FAMILY, COUNT, figure, INTERVAL } from "@/lib/reports/columns";
import { formatP } from "@/lib/reports/format-cell";
import type { DataTable, IntervalChart, Row, Rule, Section } from "@/lib/reports/report";
import { CATEGORIES, type CompoundAspect, type Subset } from "@/lib/semantics/vocabulary";
import { capitalise, formatCount, plural } from "@/lib/wording";
import { type Context, estimateCell, intervalOf, type Panel, whyUndefined } from "../context";
import { compoundByCompound } from "./compound-by-compound";

const FEW_COMPOUNDS = 20;

export const leaderboard: Panel = (context) => {
  const evaluation = context.once("evaluation", () => evaluate(context.inputs, context.measure));
  const { agreement } = evaluation;
  return [
    {
      title: "How well each method tracks the ratings",
      explanation: `${context.measure.title} is 1 for a method that follows the ratings perfectly and 0 for chance. The thick bar is its 95% interval; the thin one allows for compounds that share a head. A filled dot cannot be told apart from the best, and a ring is reliably lower. The noise ceiling is about the best that any method can score against these raters.`,
      cautions: cautionsOn(evaluation),
      isTabulated: true,
      charts: agreement
        .map((aspect) => intervalChart(context, evaluation, aspect))
        .filter(({ rows }) => rows.length > 0),
    },
    {
      title: "The leaderboard in figures",
      explanation:
        "A small p says that a correlation is unlikely to be chance. The last column is a paired test against the best method on the compounds that both score, by head family where that interval is given, with Holm's correction. Not distinguishable does not mean equal: more compounds might tell them apart.",
      tables: agreement.map((aspect) => standingsTable(context, evaluation, aspect)),
    },
    compoundByCompound(context),
    summaries(context, evaluation),
  ];
};

/** By descending correlation, with the runs that cover too few compounds to be the best after the others. */
function overall({ correlations }: Evaluation, aspect: CompoundAspect): Correlation[] {
  const rows = correlations.filter((row) => row.aspect === aspect && row.subset === "all");
  const maxCount = Math.max(...rows.map(({ n, rho }) => (rho === null ? 0 : n)));
  const getTier = ({ n, rho }: Correlation): number => Number(rho !== null && coversEnough(n, maxCount));
  return rows.sort((a, b) => getTier(b) - getTier(a) || (b.rho ?? -2) - (a.rho ?? -2));
}

/** Three compounds in the right order give 1.00 to 1.00, which looks like certainty. */
function cautionOnFew(rows: Correlation[]): string[] {
  return rows.some(({ n, rho }) => rho !== null && n < FEW_COMPOUNDS)
    ? [
        `On fewer than ${FEW_COMPOUNDS} compounds, intervals and p-values are rough, and can look far surer than they are.`,
      ]
    : [];
}

function cautionsOn(evaluation: Evaluation): string[] {
  const cautions = evaluation.agreement.flatMap(({ aspect, compounds, families }) => {
    const rows = overall(evaluation, aspect);
    return [
      rows.some(
        ({ n, againstBest }) =>
          n !== rows[0]!.n || (againstBest!.verdict !== "untested" && againstBest!.shared !== n),
      ) &&
        "These methods score different compounds, so their correlations are not directly comparable. Set “Scored by” to “Every method” to put them on the same ones.",
      ...cautionOnFew(rows),
      families > 1 &&
        families < Math.min(compounds, FEWEST_UNITS) &&
        `${families} head families are too few to resample, so compounds that share a head count as independent.`,
    ];
  });
  return [...new Set(cautions.filter((caution) => caution !== false))];
}

/** For Pearson's r it is the root of ICC(1,k). Kendall's tau has no such bound without further assumptions. */
function ceilingOf({ view }: Context, { ceiling, icc1k }: Agreement): number | null {
  if (view.measure === "spearman") return ceiling;
  return view.measure === "pearson" && icc1k !== null && icc1k > 0 ? Math.sqrt(icc1k) : null;
}

function intervalChart(context: Context, evaluation: Evaluation, agreement: Agreement): IntervalChart {
  const { aspect, compounds, judgements } = agreement;
  const rule = (label: string, value: number | null | undefined): Rule[] =>
    typeof value === "number" ? [{ label, value }] : [];
  const withCoverage = (name: string, n = compounds): string =>
    n < compounds ? `${name} (n = ${formatCount(n)})` : name;
  const baseline = evaluation.frequencyBaseline.find((row) => row.aspect === aspect);
  return {
    kind: "intervals",
    title: capitalise(aspect),
    subtitle: `${plural(compounds, "compound")} · ${judgements > 0 ? plural(judgements, "judgement") : "imported means"}`,
    x: { label: context.measure.title, domain: [lowestOf(evaluation) - 0.02, 1] },
    rows: overall(evaluation, aspect).flatMap((row) =>
      row.rho === null
        ? []
        : {
            name: withCoverage(row.method, row.n),
            value: row.rho,
            interval: intervalOf(row),
            familyInterval: row.familyInterval,
            isHollow: row.againstBest!.verdict === "lower",
          },
    ),
    rules: [
      ...rule("Noise ceiling", ceilingOf(context, agreement)),
      ...rule(withCoverage("Frequency alone", baseline?.n), baseline?.rho),
    ],
  };
}

/** Over all aspects, so that their charts share one axis. */
function lowestOf({ correlations, frequencyBaseline }: Evaluation): number {
  const drawn = correlations.filter(({ subset }) => subset === "all");
  return Math.min(
    0,
    ...drawn.flatMap(({ low, familyInterval }) => [low ?? 0, familyInterval?.low ?? 0]),
    ...frequencyBaseline.map(({ rho }) => rho ?? 0),
  );
}

const VERDICTS = { tied: "Not distinguishable", lower: "Lower", higher: "Higher" };

function describeStanding({ n, rho, againstBest }: Correlation, bestN: number): string | null {
  const { verdict, shared, p } = againstBest!;
  if (verdict === "best") return "Best";
  if (verdict === "untested") return rho === null ? null : "Too few compounds to tell";
  const where = shared === n && shared === bestN ? "" : ` on ${formatCount(shared)} shared`;
  return `${VERDICTS[verdict]}${where} (p ${p! < 0.001 ? "" : "= "}${formatP(p!)})`;
}

function standingsTable(context: Context, evaluation: Evaluation, agreement: Agreement): DataTable {
  const { aspect } = agreement;
  const rows = overall(evaluation, aspect);
  const bestN = rows.find(({ againstBest }) => againstBest!.verdict === "best")?.n ?? 0;
  const hasFamilies = rows.some(({ familyInterval }) => familyInterval);
  const rowOf = (row: Correlation, standing: string | null): Row => ({
    cells: [
      ...[row.method, row.rho, intervalOf(row) ?? whyUndefined(row.n)],
      ...(hasFamilies ? [row.familyInterval ?? null] : []),
      ...[row.p, row.n, standing],
    ],
    footnote: context.runs.find(({ label }) => label === row.method)?.caveat,
  });
  const ceiling = ceilingOf(context, agreement);
  const baseline = evaluation.frequencyBaseline.find((row) => row.aspect === aspect);
  return {
    title: `${capitalise(aspect)} correlations`,
    columns: [
      { title: "Method" },
      figure(context.measure.symbol),
      INTERVAL,
      ...(hasFamilies ? [BY_FAMILY] : []),
      { title: "p", format: "p" },
      COUNT,
      { title: "Against the best" },
    ],
    rows: [
      ...rows.map((row) => rowOf(row, describeStanding(row, bestN))),
      ...(baseline ? [rowOf({ ...baseline, method: "Frequency alone", subset: "all" }, "Baseline")] : []),
      ...(ceiling === null
        ? []
        : [
            {
              cells: [
                "Noise ceiling",
                ceiling,
                null,
                ...(hasFamilies ? [null] : []),
                null,
                agreement.compounds,
                null,
              ],
            },
          ]),
    ],
  };
}

/** Tables 1 and 2 of ComposiGen. */
function summaries({ runs, measure }: Context, { correlations, agreement }: Evaluation): Section {
  const table = (
    title: string,
    columns: { title: string; aspect: CompoundAspect; subset: Subset }[],
  ): DataTable => ({
    title,
    columns: [
      { title: "Method" },
      ...columns.map((column) => ({ title: column.title, format: "estimate" as const })),
    ],
    rows: runs.map(({ label, caveat }) => ({
      footnote: caveat,
      cells: [
        label,
        ...columns.map(({ aspect, subset }) =>
          estimateCell(
            correlations.find(
              (row) => row.method === label && row.aspect === aspect && row.subset === subset,
            ),
          ),
        ),
      ],
    })),
  });
  const categories = CATEGORIES.filter((category) => correlations.some(({ subset }) => subset === category));
  return {
    title: "By aspect and concreteness",
    explanation: `${measure.title} with its 95% interval. ${
      categories.length > 0
        ? "In a category, A is abstract and C concrete, and the modifier comes first."
        : "No rated compound has a concreteness category; import a list with a category column, or concreteness norms."
    }`,
    cautions: cautionOnFew(correlations.filter(({ subset }) => subset !== "all")),
    tables: [
      table(
        "Correlations",
        agreement.map(({ aspect }) => ({ title: capitalise(aspect), aspect, subset: "all" })),
      ),
      ...(categories.length === 0 ? [] : agreement).map(({ aspect }) =>
        table(
          `${capitalise(aspect)} by category`,
          categories.map((subset) => ({ title: subset, aspect, subset })),
        ),
      ),
    ],
  };
}
