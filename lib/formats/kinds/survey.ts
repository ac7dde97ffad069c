import { describeOption } from "@/lib/option-names";
import { quoted } from "@/lib/wording";
import { refuse } from "../bundle";
import type { Catalogue } from "../catalogue";
import type { Row } from "../containers/grid";
import { isMissing, isNumber } from "../numbers";
import type { Reading } from "../reading";
import { endsWithAverages } from "../summary-rows";
import { describeExport } from "../survey-tools/describe-export";
import { listJudgementRows } from "../survey-tools/judgement-rows";
import { getSurveyTool } from "../survey-tools/open-export";
import {
  type HeaderMeaning,
  type Question,
  readQuestionHeaders,
  ROLE,
} from "../survey-tools/question-headers";
import { listRespondentIds, nameRespondents } from "../survey-tools/respondents";
import { type Column, Table } from "../table";
import { COMPOUND_FIELDS, field, headerKey, holdsText } from "./column-names";
import { markStatusColumns, STATUS_FIELD } from "./counted-rows";
import { METADATA_FIELD, RATER_FIELDS, readJudgements } from "./judgements";
import type { Kind } from "./kind";
import { COMPOSITIONALITY_SCALE } from "./score-columns";

const LONG_FIELDS = ["compound", "aspect", "constituent", "rater", "rating"];
/** These names are too common to identify a header row, so they are not signs of their fields. */
const IDENTITY_COLUMNS = {
  "response-id": /^(id|no|nr|(submission|session)id)$/,
  email: /^(your)?email(address)?$/,
  timestamp: /^(timestamp|date|datetime|submitted(at|on)|submissiondate)$/,
};

/** One row for each rater and one column for each question, as survey tools export. */
export const survey: Kind = {
  name: "survey",
  label: "Raw judgements, one rater a row",
  needs: 'columns named like "pear tart: pear" or "pear_tart_head", or mapped like "Q1=pear tart: pear"',
  fields: {
    question: { ...field("Question"), repeats: true },
    ...RATER_FIELDS,
    timestamp: field("Timestamp"),
    status: STATUS_FIELD,
    check: { ...field("Attention check or practice (not stored)"), repeats: true },
    metadata: METADATA_FIELD,
  },
  settings: ["name"],
  usualScale: COMPOSITIONALITY_SCALE,
  turn: 3,

  markColumns(columns, { catalogue }) {
    markQuestionColumns(columns, catalogue);
    markStatusColumns(columns);
    for (const [name, pattern] of Object.entries(IDENTITY_COLUMNS)) {
      const column = columns.find(({ field, name }) => !field && pattern.test(headerKey(name)));
      if (column && !columns.some(({ field }) => field === name)) column.field = name;
    }
  },
  canRead: (table) => table.has("question"),
  // Beside a column of compounds, `mean_rating_head` is no question about a compound "mean rating".
  claims: (table) =>
    table.columnsOf("question").some(({ isMapped }) => isMapped) ||
    ((table.has("rater", "response-id", "timestamp") || table.columnsOf("question").length > 1) &&
      !table.columns.some((column) => holdsCompoundsOrParts(column, table))),

  read(tables, reading) {
    const respondentIds = new Map<string, string[]>();
    readJudgements(
      tables.map((table) => convertToLong(table, reading, respondentIds)),
      reading,
      {
        isConverted: true,
        respondentIds,
      },
    );
  },
};

function holdsCompoundsOrParts({ name, sample, field }: Column, table: Table): boolean {
  // A tool's log has a stimulus or key column, whatever the study asked.
  if (field || (getSurveyTool(table.grid) && !/compound/i.test(name))) return false;
  const signs = Object.values(COMPOUND_FIELDS).flatMap(({ signs }) => signs);
  return holdsText(sample) && signs.some((sign) => sign.name.test(headerKey(name)));
}

function markQuestionColumns(columns: Column[], catalogue: Catalogue): void {
  const candidates = columns.filter(({ field, question }) => !field || (field === "question" && !question));
  const byName = readQuestionHeaders(
    candidates.map(({ name }) => name),
    catalogue,
  );
  const byDescription = readQuestionHeaders(
    candidates.map(({ description = "" }) => description),
    catalogue,
  );
  const meanings = byName.map((meaning, index): HeaderMeaning =>
    byDescription[index] === "check" ? "check" : (meaning ?? byDescription[index]!),
  );
  const getKey = (meaning: HeaderMeaning): string => JSON.stringify(meaning).toLowerCase();
  const holdsRatings = ({ sample }: Column): boolean => sample.some(isNumber) || sample.every(isMissing);
  const ratedKeys = new Set(
    meanings.filter((meaning, index) => meaning && holdsRatings(candidates[index]!)).map(getKey),
  );
  for (const [index, column] of candidates.entries()) {
    const meaning = meanings[index]!;
    if (column.field) column.question = (meaning !== "check" && meaning) || readAsPhrase(column.name);
    else if (meaning === "check") column.field = "check";
    // Text beside a numeric column for the same question is a comment. Other text is reported as invalid ratings.
    else if (
      meaning &&
      (holdsRatings(column) ||
        (ratedKeys.size > 0 && !ratedKeys.has(getKey(meaning)) && meaning.target !== "phrase"))
    )
      Object.assign(column, { field: "question", question: meaning });
  }
}

/** A column that the user calls a question, and that is named like a compound, is about the whole phrase. */
function readAsPhrase(name: string): Question | undefined {
  return /^\p{L}+[ _-]\p{L}+$/u.test(name) ? { compound: name, target: "phrase" } : undefined;
}

/** Converts to one row per answer. Each has the location of its cell, so that a bad cell costs one rating. Fills `respondentIds`. */
function convertToLong(table: Table, reading: Reading, respondentIds: Map<string, string[]>): Table {
  const columns = table.columnsOf("question");
  const namesRoles = columns.some(({ question }) => /^mod(ifier)?$/i.test(question?.target ?? ""));
  const questions = columns.map(({ index, name, question }) => ({
    index,
    cells: toLongCells(
      question ??
        refuse(
          table.name,
          `cannot tell what column ${index + 1} (${quoted(name)}) asks about. Give its compound and rated word (${describeOption("map", `${index + 1}=pear tart: tart`)}).`,
        ),
      namesRoles,
    ),
  }));
  describeExport(table, reading);
  const allRows = [...table.rows()];
  const averagesAt = endsWithAverages(allRows, columns) ? allRows.at(-1)!.at : undefined;
  if (averagesAt) reading.leaveOut("row", "of totals or averages", averagesAt);
  const counted = [
    ...listJudgementRows(averagesAt ? table.filterRows(({ at }) => at !== averagesAt) : table, reading),
  ];
  const raters = nameRespondents(table, counted);
  for (const [index, row] of counted.entries())
    respondentIds.set(raters[index]!, listRespondentIds(table, row));
  function* rows(): Generator<Row> {
    for (const [rowIndex, row] of counted.entries())
      for (const { index, cells } of questions)
        yield {
          at: `${row.at}, column ${index + 1}`,
          cells: [...cells, raters[rowIndex]!, row.cells[index] ?? ""],
        };
  }
  const longColumns = LONG_FIELDS.map((field, index): Column => ({ index, name: field, field, sample: [] }));
  const { name, title } = table.grid;
  return new Table({ name, title, rows }, table.options, null, [], longColumns, []);
}

/** The compound, aspect and rated word. */
function toLongCells({ compound, target }: Question, namesRoles: boolean): string[] {
  // `head teacher: head` could ask about the word or the role. The table's other questions say which.
  const isWord = !ROLE.test(target) || (/^head /i.test(compound) && /^head$/i.test(target) && !namesRoles);
  return isWord ? [compound, "", target] : [compound, target, ""];
}
