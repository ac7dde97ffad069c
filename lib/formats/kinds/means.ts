import { describeOption } from "@/lib/option-names";
import { couldBePartOf } from "@/lib/semantics/spelling";
import { quoted } from "@/lib/wording";
import { type MeanSet, refuse } from "../bundle";
import { LANGUAGE_FIELDS } from "../language-column";
import { isNumber, readNonNegative, readRating } from "../numbers";
import type { Reading } from "../reading";
import { namesAttentionCheck } from "../survey-tools/non-items";
import type { Column, Table } from "../table";
import {
  ASPECT_FIELDS,
  bareTarget,
  COMPOUND_FIELDS,
  field,
  fieldsPerTarget,
  headerKey,
  holdsNumbers,
  MEAN,
  measured,
  named,
  QUALITY,
  RATING,
  SCALE_FIELDS,
  SD,
  type Target,
} from "./column-names";
import { ATTENTION_CHECK, type RowRule, countedRows, STATUS_FIELD } from "./counted-rows";
import { FACT_FIELDS, readFacts } from "./compounds";
import type { Kind } from "./kind";
import { NamedCompounds } from "./named-compounds";
import {
  COMPOSITIONALITY_SCALE,
  noteIfPhraseAssumed,
  readName,
  requireOneScale,
  scaleOf,
  scoreColumns,
} from "./score-columns";
import { namesCompounds } from "./words";

const COUNT =
  "n|count|(n|num|number)(of)?(raters|ratings|annot(ators|ations)?|judge?ments)|raters|annotators";
const NUMBERED: Partial<Record<Target, string>> = { word1: "1", word2: "2" };

/** Adds the short forms `mean1` and `sd2`, but not `meanS1`, which is about a first sentence or session. */
const measure = (names: string, target?: Target): string =>
  measured(names, target) + (target && NUMBERED[target] ? `|(?!means)(${names})${NUMBERED[target]}` : "");

export const means: Kind = {
  name: "means",
  synonyms: ["gold", "mean-ratings"],
  label: "Mean ratings",
  needs: "a compound and a mean",
  fields: {
    ...COMPOUND_FIELDS,
    ...LANGUAGE_FIELDS,
    ...ASPECT_FIELDS,
    ...fieldsPerTarget("mean", "Mean", (target) => [
      measure(`${MEAN}|m`, target),
      named(measured(RATING, target), holdsNumbers),
      ...(target === "phrase" ? [named(`(${QUALITY})type|trans?|semantictransparency`, holdsNumbers)] : []),
      named(measured("scores?|value", target), holdsNumbers),
      ...bareTarget(target),
    ]),
    ...fieldsPerTarget("sd", "Standard deviation", (target) => [measure(SD, target)]),
    ...fieldsPerTarget("n", "Number of raters", (target) => [named(measured(COUNT, target), holdsNumbers)]),
    // Here a status is as likely to be a class of compound, and a numeric `excluded` a count of raters.
    status: {
      ...STATUS_FIELD,
      signs: [
        named("correctparse"),
        named("(is)?excluded?", (sample) => sample.every((cell) => /^(x|yes|no|true|false)$/i.test(cell))),
      ],
    },
    simulated: field("Simulated raters", "simulated"),
    scoring: field("Adjusted or model-assisted", "scoring"),
    ...SCALE_FIELDS,
    ...FACT_FIELDS,
  },
  settings: ["name", "aspect"],
  usualScale: COMPOSITIONALITY_SCALE,
  turn: 1,

  markColumns(columns) {
    const has = (name: string): boolean => columns.some(({ field }) => field === name);
    // In a long table, facts could be about the row's word as well as its compound.
    const unsure =
      has("aspect") || has("constituent") ? Object.keys(FACT_FIELDS) : has("phrase-mean") ? ["mean"] : [];
    for (const column of columns)
      if (unsure.includes(column.field ?? "") && !column.isMapped) column.field = null;

    // A compound has two words, so beside a `mean3` the numbers count something else.
    const isNumbered = ({ name }: Column, digits: string): boolean =>
      named(`(${MEAN}|m|${SD})[${digits}]`).name.test(headerKey(name));
    if (columns.some((column) => isNumbered(column, "3")))
      for (const column of columns) if (isNumbered(column, "12") && !column.isMapped) column.field = null;
  },
  canRead: (table) => namesCompounds(table) && scoreColumns(table, "mean").length > 0,
  withoutHeader: (rows) =>
    rows.every(
      ({ cells: [whole = "", word = "", value = "", ...rest] }) =>
        /\p{L}/u.test(word) && couldBePartOf(word, whole) && isNumber(value) && rest.length === 0,
    )
      ? ["compound", "constituent", "mean"]
      : null,

  read(tables, reading) {
    for (const table of tables) readMeans(table, reading);
  },
};

function readMeans(table: Table, reading: Reading): void {
  const [columns, compounds] = [scoreColumns(table, "mean"), new NamedCompounds(reading)];
  const excludeCheck: RowRule = (row) => {
    const compound = table.cell(row, "compound");
    const isCheck =
      table.cell(row, "head") === "" && namesAttentionCheck(compound) && !reading.catalogue.find(compound);
    return isCheck ? ATTENTION_CHECK : null;
  };
  const rows = [...countedRows(table, reading, { rulesBefore: [excludeCheck] })];
  const [first] = rows;
  if (!first) refuse(table.name, "none of the file's rows counts.");
  if (columns.length === 1) refuseHeadPositions(table, table.columns[columns[0]!.index]!);
  reading.forEachRow(table, rows, (row) => compounds.mention(table, row));
  compounds.settle(true);
  if (table.has(...Object.keys(FACT_FIELDS))) {
    const facts = readFacts(table, rows, reading, (row) => compounds.compoundOf(table, row)!);
    reading.addCompounds(facts.map((record) => ({ ...record, isRestated: true })));
  }
  // Beside the means of a modifier and a head, a bare one is plainly the phrase's.
  if (columns.length === 1) noteIfPhraseAssumed(table, columns, compounds, reading);
  if (!table.columns.some(({ field }) => /(^|-)(sd|n)$/.test(field ?? "")))
    reading.note(
      `${table.name}: read as people's mean ratings. If these are a model's scores, import them as predictions (${describeOption("as", "predictions")}).`,
    );

  const set: MeanSet = {
    name: table.options.name ?? readName(table.grid.title, table.name),
    isNamed: table.options.name !== undefined,
    scale: scaleOf(table, first, COMPOSITIONALITY_SCALE),
    isSimulated: rows.some((row) => /^(true|yes|1)$/i.test(table.cell(row, "simulated"))),
    // One model-assisted row is enough to mark them all.
    scoring: (["assisted", "adjusted"] as const).find((mark) =>
      rows.some((row) => table.cell(row, "scoring").toLowerCase().includes(mark)),
    ),
    means: [],
  };
  for (const row of rows) requireOneScale(scaleOf(table, row, COMPOSITIONALITY_SCALE), set.scale, row.at);
  reading.forEachRow(table, rows, (row) => {
    const { at } = row;
    const { compound } = compounds.compoundOf(table, row)!;
    for (const { index, target } of columns) {
      const mean = readRating(row.cells[index] ?? "", set.scale, "mean", at, table.options);
      if (mean === null) {
        reading.skipBlank("rating");
        continue;
      }
      const aspect = compounds.aspectOf(table, row, target);
      const own = (name: string): string => table.cell(row, `${target ?? aspect}-${name}`);
      // One count can serve every aspect of a wide row, and one deviation cannot.
      const sd = readNonNegative(
        own("sd") || (!target || columns.length === 1 ? table.cell(row, "sd") : ""),
        "standard deviation",
        at,
      );
      const n = readNonNegative(own("n") || table.cell(row, "n"), "number of raters", at);
      if (sd !== null && sd < 0) refuse(at, `the standard deviation ${sd} is below 0.`);
      if (n !== null && !(Number.isInteger(n) && n > 0 && n < 2 ** 31))
        refuse(at, `the number of raters ${quoted(String(n))} is not a whole number of 1 or more.`);
      set.means.push({ at, compound, aspect, mean, sd, n });
    }
  });
  if (set.means.length > 0) reading.bundle.meanSets.push(set);
}

/** A lone column `head` of ones and twos more likely says where the head stands than how it was rated. */
function refuseHeadPositions(table: Table, { name, sample, isMapped }: Column): void {
  if (
    isMapped ||
    table.options.as ||
    headerKey(name) !== "head" ||
    !sample.every((cell) => /^[12]$/.test(cell))
  )
    return;
  refuse(
    table.header!.at,
    `${quoted(name)} could hold the head's position or its rating. Write the head word itself, or say that these are ratings (${describeOption("as", "means")}).`,
  );
}
