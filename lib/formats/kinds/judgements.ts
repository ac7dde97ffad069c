import { spellingKey } from "@/lib/semantics/spelling";
import { quoted } from "@/lib/wording";
import { type JudgementRecord, type RatingSet, refuse, type Subject } from "../bundle";
import type { Row } from "../containers/grid";
import { LANGUAGE_FIELDS } from "../language-column";
import { refuseOverCount } from "../limits";
import { isMissing, isNumber, readRating } from "../numbers";
import type { Reading } from "../reading";
import { describeExport } from "../survey-tools/describe-export";
import { isMarkedExcluded, listJudgementRows } from "../survey-tools/judgement-rows";
import { getPersonId } from "../survey-tools/respondents";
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
  SCALE_FIELDS,
  splitTarget,
} from "./column-names";
import { isStatus, markStatusColumns, STATUS_FIELD } from "./counted-rows";
import type { Field, Fields, Kind } from "./kind";
import { NamedCompounds } from "./named-compounds";
import {
  ALIGNMENT_SCALE,
  COMPOSITIONALITY_SCALE,
  noteIfPhraseAssumed,
  readName,
  requireOneScale,
  scaleOf,
  type ScoreColumn,
  scoreColumns,
} from "./score-columns";
import { namesCompounds, readTerm } from "./words";

const PERSON = "annotator|rater|participant|worker|judge|subject|subj|respondent|coder|turker";
const ONE_RATER = new RegExp(`^((${PERSON}|ann|ratings?|judge?ments?|[rpaj])?\\d+|(${PERSON})[a-z])$`);

const RATER_FIELD: Field = field(
  "Rater",
  `(${PERSON})(id|no|nr|number|code|name)?`,
  "prolific(p?id)|pid|user(id|name)?",
  // As in `anonymized_annotator_id`, `mturk_worker_id` or `rater_hash`.
  `.*(${PERSON})(id|uid|hash|pseudonym)|(anon|pseudo|hashed)\\w*(${PERSON})`,
  // As in "Please enter your Prolific ID".
  ".+prolificp?id(here|below)?",
);

/** The first of these that a row fills identifies its rater. */
export const RATER_FIELDS: Fields = {
  rater: RATER_FIELD,
  email: field("Email address"),
  "response-id": field("Response id", "responseid"),
};

export const METADATA_FIELD: Field = { ...field("Metadata (not stored)"), repeats: true };

const ratingColumns = (table: Table): ScoreColumn[] =>
  scoreColumns(table, "rating", "one-rater").filter(({ owner = "" }) => !isMarkedExcluded(owner));

export const judgements: Kind = {
  name: "judgements",
  synonyms: ["judgments", "ratings", "raw"],
  label: "Raw judgements",
  needs: "a compound and a rating, or a column for each rater",
  fields: {
    ...COMPOUND_FIELDS,
    ...ASPECT_FIELDS,
    ...RATER_FIELDS,
    ...fieldsPerTarget("rating", "Rating", (target) => [
      measured(RATING, target),
      named(measured("scores?|value|response|answer", target), holdsNumbers),
      ...bareTarget(target),
    ]),
    "one-rater": { ...field("One rater's ratings"), repeats: true },
    status: STATUS_FIELD,
    batch: field("Batch", "batch|form|questionnaire"),
    study: field("Study", "study"),
    source: field(
      "Source of the raters",
      named("source", (sample) => sample.every((cell) => /^(recruited|imported|simulated)$/.test(cell))),
    ),
    image: field("Rated picture", "image|picture"),
    ...SCALE_FIELDS,
    ...LANGUAGE_FIELDS,
    metadata: METADATA_FIELD,
  },
  settings: ["name", "aspect"],
  usualScale: COMPOSITIONALITY_SCALE,
  turn: 2,

  markColumns(columns, { isAsked }) {
    markStatusColumns(columns);
    if (columns.some(({ field }) => field === "one-rater" || (field ?? "") in RATER_FIELDS)) return;
    const candidates = columns.filter(
      ({ field, name }) => !field && ONE_RATER.test(headerKey(splitTarget(name).rest)),
    );
    // Beside other raters, a column that is mostly text has invalid ratings, which are reported.
    const hasRaters = candidates.filter(({ sample }) => holdsNumbers(sample)).length > 1;
    const numbered = candidates.filter(
      ({ sample }) => holdsNumbers(sample) || (hasRaters && sample.some(isNumber)),
    );
    // Two columns `rating1` and `rating2` could as well be about the two words.
    const isOpen =
      numbered.length === 2 &&
      numbered.every(({ name }) => /^(ratings?|judge?ments?)?[12]$/.test(headerKey(name)));
    if (numbered.length > 1 && (isAsked || !isOpen))
      for (const column of numbered) column.field = "one-rater";
    else if (isAsked && !columns.some(isRating)) markNumberColumns(columns, "one-rater");
  },
  canRead: (table) => namesCompounds(table) && ratingColumns(table).length > 0,
  claims: (table) => table.has("one-rater", ...Object.keys(RATER_FIELDS)),

  withoutHeader(rows) {
    const all = (index: number, test: (cell: string, row: Row) => boolean): boolean =>
      rows.every((row) => test(row.cells[index] ?? "", row));
    const isRatingAt = (index: number): boolean => all(index, (cell) => isNumber(cell) || isMissing(cell));
    const namesPart = all(
      1,
      (cell, { cells }) =>
        !isNumber(cell) && cell !== "" && spellingKey(cells[0]!).includes(spellingKey(cell)),
    );
    if (
      namesPart &&
      all(2, (cell) => !isNumber(cell) || /^\d{2,}$/.test(cell)) &&
      isRatingAt(3) &&
      all(4, (cell) => cell === "") &&
      rows.some(({ cells }) => cells.length === 4)
    )
      return ["compound", "constituent", "rater", "rating"];
    // A crowdsourcing log: the item, the rater, perhaps some ids, the status and the rating.
    const status = rows[0]!.cells.findIndex(
      (_, index) => index > 1 && all(index, (cell) => cell.length > 5 && isStatus(cell)),
    );
    if (status < 0 || namesPart || !isRatingAt(status + 1)) return null;
    return ["compound", "rater", ...Array<null>(status - 2).fill(null), "status", "rating"];
  },

  read: (tables, reading) => readJudgements(tables, reading),
};

const isRating = ({ field }: Column): boolean => field?.endsWith("rating") ?? false;

type SetFacts = Omit<RatingSet, "judgements"> & { expectedCount: number; tables: Set<Table> };

interface JudgementOptions {
  isOfImages?: boolean;
  /** The tables were converted from another layout, and hold only rows that count. */
  isConverted?: boolean;
  respondentIds?: RatingSet["respondentIds"];
}

/** Walks the tables once to find their compounds and sets. The judgements are read again as they are stored. */
export function readJudgements(
  tables: Table[],
  reading: Reading,
  { isOfImages = false, isConverted = false, respondentIds }: JudgementOptions = {},
): void {
  const compounds = new NamedCompounds(reading);
  const sets = new Map<string, SetFacts>();
  const isOfPicture = (table: Table, row: Row): boolean =>
    isOfImages || table.cell(row, "aspect").toLowerCase() === "alignment";
  const setKey = (table: Table, row: Row): string =>
    (isOfPicture(table, row) ? "+" : "-") + (table.options.name ?? table.cell(row, "study"));
  const countedByTable = new Map(
    isConverted ? [] : tables.map((table) => [table, listJudgementRows(table, reading)]),
  );
  const listRows = (table: Table): Iterable<Row> => countedByTable.get(table) ?? table.rows();
  let total = 0;

  for (const table of tables) {
    describeExport(table, reading);
    noteExcludedRaterColumns(table, reading);
    const columns = ratingColumns(table);
    for (const row of listRows(table)) {
      if (reading.invalidRows.has(row.at)) continue;
      const [key, isPicture] = [setKey(table, row), isOfPicture(table, row)];
      const scale = scaleOf(table, row, isPicture ? ALIGNMENT_SCALE : COMPOSITIONALITY_SCALE);
      const source = table.cell(row, "source") === "simulated" ? "simulated" : "imported";
      const set = sets.get(key) ?? {
        name: key.length > 1 ? readName(key.slice(1), row.at) : null,
        question: isPicture ? "alignment" : "compositionality",
        source,
        scale,
        respondentIds,
        expectedCount: 0,
        tables: new Set(),
      };
      sets.set(key, set);
      set.tables.add(table);
      requireOneScale(scale, set.scale, row.at);
      if (source !== set.source)
        refuse(row.at, "simulated and real raters cannot share a study. Import them apart.");
      reading.visitRow(table, row, () => {
        if (isPicture) pictureOf(table, row);
        else compounds.mention(table, row);
        for (const { index, owner } of columns) {
          if (readRating(row.cells[index] ?? "", scale, "rating", row.at) === null)
            reading.skipBlank("rating");
          else {
            raterOf(table, row, owner);
            set.expectedCount++;
            refuseOverCount(table.name, ++total, "judgements");
          }
        }
      });
    }
  }
  compounds.settle(true);
  for (const table of compounds.mayHaveInvalidRows() ? tables : []) {
    const columns = ratingColumns(table);
    reading.forEachRow(table, listRows(table), (row) => {
      if (isOfPicture(table, row)) return;
      compounds.compoundOf(table, row);
      for (const { index, target } of columns)
        if (isNumber(row.cells[index] ?? "")) compounds.aspectOf(table, row, target);
    });
  }
  for (const table of isOfImages ? [] : tables)
    noteIfPhraseAssumed(table, ratingColumns(table), compounds, reading);

  for (const [key, { tables, ...set }] of sets) {
    function* walk(): Generator<JudgementRecord> {
      const unnamed = new Map<string, number>();
      for (const table of tables) {
        const columns = ratingColumns(table);
        for (const row of listRows(table)) {
          const { at } = row;
          if (setKey(table, row) !== key || reading.invalidRows.has(at)) continue;
          const isPicture = set.question === "alignment";
          const subject = isPicture
            ? pictureOf(table, row)
            : { compound: compounds.compoundOf(table, row)!.compound };
          for (const { index, target, owner } of columns) {
            const value = readRating(row.cells[index] ?? "", set.scale, "rating", at, table.options);
            if (value === null) continue;
            const aspect = isPicture ? "alignment" : compounds.aspectOf(table, row, target);
            const rater =
              raterOf(table, row, owner) ?? nextUnnamed(unnamed, JSON.stringify([subject, aspect]));
            yield { at, subject, aspect, rater, value };
          }
        }
      }
    }
    if (set.expectedCount > 0)
      reading.bundle.ratingSets.push({ ...set, judgements: { [Symbol.iterator]: walk } });
  }
}

function noteExcludedRaterColumns(table: Table, reading: Reading): void {
  for (const { name } of table.columnsOf("one-rater"))
    if (isMarkedExcluded(name)) reading.leaveOut("column", "of raters whose id marks them as excluded", name);
}

function pictureOf(table: Table, row: Row): Subject {
  const term =
    readTerm(table.cell(row, "compound"), row.at) || refuse(row.at, "the row names no word or compound.");
  return { term, image: table.cell(row, "image") || null };
}

/** Null if the table names no raters at all. */
function raterOf(table: Table, row: Row, owner: string | undefined): string | null {
  if (owner !== undefined) {
    // A numbered column is another person in each batch.
    const [name, batch] = [isNumber(owner) ? `column ${owner}` : owner, table.cell(row, "batch")];
    return batch === "" ? name : `batch ${batch}, ${name}`;
  }
  const rater = getPersonId(table, row) || table.cell(row, "response-id");
  if (rater === "" && !table.has("rater", "email", "response-id")) return null;
  if (rater.length > 200) refuse(row.at, `the rater ${quoted(rater)} is over the limit of 200 characters.`);
  return rater || refuse(row.at, "the row names no rater.");
}

function nextUnnamed(counts: Map<string, number>, item: string): string {
  const number = (counts.get(item) ?? 0) + 1;
  counts.set(item, number);
  return `unnamed ${number}`;
}
