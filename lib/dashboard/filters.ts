import type { ListedCompound } from "@/lib/datasets/list-compounds";
import type { GoldScore } from "@/lib/evaluation/load-gold-scores";
import type { EvaluationInputs } from "@/lib/evaluation/load-inputs";
import { groupBy } from "@/lib/group-by";
import type { Control } from "@/lib/reports/report";
import { spellingKey } from "@/lib/semantics/spelling";
import { CATEGORIES, COMPOUND_ASPECTS } from "@/lib/semantics/vocabulary";
import { MEASURES } from "@/lib/stats/measures";
import { median } from "@/lib/stats/moments";
import { formatCount } from "@/lib/wording";
import type { View } from "./view";

const MOST_HEADS_OFFERED = 200;

function ratedCompounds({ compounds, goldScores }: EvaluationInputs): ListedCompound[] {
  const rated = new Set(goldScores.map(({ compoundId }) => compoundId));
  return compounds.filter(({ id }) => rated.has(id));
}

/** The highest frequency of the lowest and of the middle third. Null where none is known. */
function frequencyEdges(compounds: ListedCompound[]): [number, number] | null {
  const sorted = Float64Array.from(compounds.flatMap(({ frequency }) => frequency ?? [])).sort();
  const edge = (thirds: number): number => sorted[Math.ceil((thirds * sorted.length) / 3) - 1]!;
  return sorted.length === 0 ? null : [edge(1), edge(2)];
}

/** The gold's scores that the view's filters let through. Each filter's edges come from the whole gold. */
export function filterScores(inputs: EvaluationInputs, view: View): GoldScore[] {
  const rated = ratedCompounds(inputs);
  const edges = frequencyEdges(rated);
  const bandOf = (frequency: number | null): View["frequency"] =>
    frequency === null || !edges
      ? undefined
      : frequency <= edges[0]
        ? "low"
        : frequency <= edges[1]
          ? "middle"
          : "high";
  const chosen = new Set(
    rated
      .filter(
        ({ category, head, frequency }) =>
          (!view.category || category === view.category) &&
          (!view.head || spellingKey(head) === spellingKey(view.head)) &&
          (!view.frequency || bandOf(frequency) === view.frequency),
      )
      .map(({ id }) => id),
  );

  return COMPOUND_ASPECTS.flatMap((aspect) => {
    const scores = inputs.goldScores.filter((score) => score.aspect === aspect);
    const middle = median(scores.flatMap(({ sd }) => sd ?? []));
    const runs = inputs.runs.map((run) => run.scores[aspect]).filter(({ size }) => size > 0);
    return scores.filter(
      ({ compoundId, sd }) =>
        chosen.has(compoundId) &&
        (!view.disagreement || (sd !== null && sd > middle! === (view.disagreement === "high"))) &&
        (!view.coverage || runs.every((run) => run.has(compoundId))),
    );
  });
}

export function measureControl(view: View): Control {
  const options = Object.entries(MEASURES).map(([value, { title }]) => ({ value, title }));
  return { name: "measure", label: "Measure", value: view.measure, options };
}

/** The filters that this gold has something to filter by, and any that is set. */
export function filterControls(inputs: EvaluationInputs, view: View): Control[] {
  const rated = ratedCompounds(inputs);
  const edges = frequencyEdges(rated)?.map(formatCount);
  const heads = [...groupBy(rated, ({ head }) => head)]
    .filter(([, family]) => family.length > 1)
    .sort((a, b) => b[1].length - a[1].length || a[0].localeCompare(b[0]))
    .slice(0, MOST_HEADS_OFFERED);

  function filter(name: keyof View, label: string, choices: string[][] | false | undefined): Control[] {
    const value = view[name] ?? "";
    const options = (choices || []).map(([value, title]) => ({ value: value!, title: title ?? value! }));
    if (value && !options.some((option) => option.value === value)) options.push({ value, title: value });
    return options.length === 0
      ? []
      : [{ name, label, value, options: [{ value: "", title: "All" }, ...options] }];
  }
  return [
    measureControl(view),
    ...filter(
      "category",
      "Category",
      CATEGORIES.filter((name) => rated.some(({ category }) => category === name)).map((name) => [name]),
    ),
    ...filter(
      "head",
      "Head family",
      heads.map(([head, family]) => [head, `${head} (${family.length})`]),
    ),
    ...filter(
      "frequency",
      "Frequency",
      edges && [
        ["low", `Up to ${edges[0]}`],
        ["middle", "Middle third"],
        ["high", `Over ${edges[1]}`],
      ],
    ),
    ...filter(
      "disagreement",
      "Disagreement",
      inputs.goldScores.some(({ sd }) => sd !== null) && [
        ["low", "Lower half"],
        ["high", "Upper half"],
      ],
    ),
    ...filter("coverage", "Scored by", inputs.runs.length > 1 && [["common", "Every method"]]),
  ];
}
