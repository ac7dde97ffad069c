import { groupBy } from "@/lib/group-by";
import { describeOption } from "@/lib/option-names";
import { looseKey } from "@/lib/semantics/spelling";
import { quoted } from "@/lib/wording";
import { type PredictionRecord, type PredictionSet, refuse } from "../bundle";
import { LANGUAGE_FIELDS } from "../language-column";
import { removeMissingCodes } from "../missing-scores";
import { readDecimal } from "../numbers";
import type { Column, Table } from "../table";
import {
  ASPECT_FIELDS,
  bareTarget,
  COMPOUND_FIELDS,
  field,
  fieldsPerTarget,
  headerKey,
  holdsNumbers,
  markNumberColumns,
  measured,
  named,
  RATING,
} from "./column-names";
import type { Kind } from "./kind";
import { NamedCompounds } from "./named-compounds";
import { noteIfPhraseAssumed, readName, type ScoreColumn, scoreColumns } from "./score-columns";
import { namesCompounds } from "./words";

const PREDICTED = "predictions?|pred|predicted|sim|similarity|cos|cosine|cossim|cosinesimilarity";
const SAYS_PREDICTED = new RegExp(PREDICTED);
const SAYS_HUMAN = new RegExp(`${RATING}|mean|avg|average|human|gold`);

/** Without the `comp` of `compound_score`. */
const NAMES_GOLD = new RegExp(`(${SAYS_HUMAN.source})(?!ound|onent)`);

const columnsOf = (table: Table): ScoreColumn[] => scoreColumns(table, "score", "one-method");

const hasSpread = ({ columns }: Table): boolean =>
  columns.some(({ name }) => /^(n|sd|std.*)$|(sd|std|stdev)$/.test(headerKey(name)));

export const predictions: Kind = {
  name: "predictions",
  synonyms: ["run"],
  label: "Predictions",
  needs: "a compound and a score, or a column for each method",
  fields: {
    ...COMPOUND_FIELDS,
    ...LANGUAGE_FIELDS,
    ...ASPECT_FIELDS,
    method: field("Method", "method|model|system", "run|approach"),
    ...fieldsPerTarget("score", "Score", (target) => [
      measured(PREDICTED, target),
      named(measured("scores?|value", target), holdsNumbers),
      named(measured(`means?|avg|average|${RATING}`, target), holdsNumbers),
      ...bareTarget(target),
    ]),
    "one-method": { ...field("One method's scores"), repeats: true },
  },
  settings: ["name", "aspect"],
  turn: 4,

  markColumns(columns, { isAsked }) {
    // Results often keep the gold beside the model's scores. Stored as predictions, it would correlate perfectly.
    const scores = columns.filter(({ field }) => field?.endsWith("score"));
    const says = (pattern: RegExp, { name }: Column): boolean => pattern.test(headerKey(name));
    if (scores.some((column) => says(SAYS_PREDICTED, column)))
      for (const column of scores)
        if (!column.isMapped && says(NAMES_GOLD, column) && !says(SAYS_PREDICTED, column))
          column.field = null;
    if (isAsked && !columns.some(({ field }) => /score$|^one-method$/.test(field ?? "")))
      markNumberColumns(columns, "one-method");
  },
  canRead: (table) => namesCompounds(table) && columnsOf(table).length > 0,
  claims(table) {
    const names = columnsOf(table).map(({ index }) => headerKey(table.columns[index]!.name));
    return (
      table.has("method") ||
      names.some((name) => SAYS_PREDICTED.test(name)) ||
      (!hasSpread(table) && names.every((name) => name.includes("score") && !SAYS_HUMAN.test(name)))
    );
  },

  read(tables, reading) {
    // Scores for a few more compounds than people rated should not make the dataset longer.
    const mayAdd = reading.catalogue.size === 0;
    const runs = new Map<string, PredictionSet>();
    const reversed = new Set<PredictionRecord>();
    for (const table of tables) {
      const [columns, compounds] = [columnsOf(table), new NamedCompounds(reading)];
      const isSimilarity = columns.every(({ index }) =>
        /^sim(ilarity)?$/.test(headerKey(table.columns[index]!.name)),
      );
      if (isSimilarity && hasSpread(table) && !table.options.as && !table.has("method"))
        refuse(
          table.name,
          `a similarity with a deviation or a count could be people's mean or a model's score. Say which (${describeOption("as", "predictions")}, or ${describeOption("as", "means")} with ${describeOption("map", "similarity=mean")}).`,
        );
      const isSure =
        table.options.as !== undefined ||
        table.has("method") ||
        columns.some(({ index }) => SAYS_PREDICTED.test(headerKey(table.columns[index]!.name)));
      if (!isSure && mayAdd)
        refuse(
          table.name,
          `these scores could be people's or a model's. Say which (${describeOption("as", "means")} or ${describeOption("as", "predictions")}).`,
        );
      if (!isSure)
        reading.note(
          `${table.name}: read as a model's predictions. If people gave these scores, import them as means (${describeOption("as", "means")}).`,
        );

      reading.forEachRow(table, table.rows(), (row) => compounds.mention(table, row));
      compounds.settle(mayAdd);
      noteIfPhraseAssumed(table, columns, compounds, reading);
      let matched = 0;
      reading.forEachRow(table, table.rows(), (row) => {
        const { at } = row;
        const compound = compounds.compoundOf(table, row)?.compound;
        if (compound === undefined) {
          reading.leaveOut(
            "row",
            "with predictions for compounds that the dataset lacks",
            table.cell(row, "compound") || row.cells.join(" "),
          );
          return;
        }
        matched++;
        for (const { index, target, owner } of columns) {
          const score = readDecimal(row.cells[index] ?? "", "score", at);
          if (score === null) {
            reading.skipBlank("score");
            continue;
          }
          const label =
            owner ??
            table.options.name ??
            (table.has("method")
              ? table.cell(row, "method") || refuse(at, "the row names no method.")
              : table.grid.title);
          const run = runs.get(label) ?? {
            label: readName(label, at),
            source: table.name,
            origin: { fitted: table.options.fitted, llm: table.options.llm },
            predictions: [],
          };
          run.predictions.push({ at, compound, aspect: compounds.aspectOf(table, row, target), score });
          if (table.options.reverseScale) reversed.add(run.predictions.at(-1)!);
          runs.set(label, run);
        }
      });
      if (matched === 0)
        refuse(table.name, "the file holds no predictions for any of this dataset's compounds.");
    }
    for (const [label, run] of runs) {
      const scored = new Set(removeMissingCodes(run.predictions));
      for (const { score } of run.predictions.filter((prediction) => !scored.has(prediction)))
        reading.tally(
          "missing-value code",
          String(score),
          (counted, codes) => `Read ${counted("score")} of ${codes} as missing.`,
        );
      // A run has no scale, so reversing negates it, as for a distance. `0 - score` avoids -0.
      run.predictions = [...scored].map((record) =>
        reversed.has(record) ? { ...record, score: 0 - record.score } : record,
      );
      if (scored.size === 0) runs.delete(label);
    }
    refuseMistypedLabels([...runs.values()]);
    reading.bundle.predictionSets.push(...runs.values());
  },
};

/** `GloVe` and `glove` are two runs only if both score the same item. */
function refuseMistypedLabels(runs: PredictionSet[]): void {
  const itemsOf = ({ predictions }: PredictionSet): string[] =>
    predictions.map(({ compound, aspect }) => `${aspect} ${compound}`);
  for (const [first, second] of groupBy(runs, ({ label }) => looseKey(label)).values()) {
    if (!first || !second) continue;
    const items = new Set(itemsOf(first));
    if (!itemsOf(second).some((item) => items.has(item)))
      refuse(
        second.predictions[0]!.at,
        `the method is ${quoted(second.label)} here, but ${quoted(first.label)} at ${first.predictions[0]!.at}. Spell one method one way.`,
      );
  }
}
