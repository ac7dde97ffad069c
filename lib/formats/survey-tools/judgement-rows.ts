// Which rows of raw judgements count, beyond what their status columns say.
import { type Row, skipRows } from "../containers/grid";
import { countRatings } from "../dropped-ratings";
import { COMPOUND_FIELDS, headerKey } from "../kinds/column-names";
import {
  ATTENTION_CHECK,
  countedRows,
  type Exclusion,
  getPhaseExclusion,
  memoizeByCell,
  NOT_A_RATING,
  PRACTICE,
  type RowRule,
} from "../kinds/counted-rows";
import { namesCompounds } from "../kinds/words";
import type { Reading } from "../reading";
import type { Table } from "../table";
import { isInstructionText, isNavigationResponse, namesAttentionCheck, namesPracticeItem } from "./non-items";
import { getSurveyTool } from "./open-export";
import { getPersonId } from "./respondents";

const NAMING_FIELDS = Object.keys(COMPOUND_FIELDS);
const EXCLUDED_RATER =
  /(^|[^\p{L}@])(excluded?|excl|rejected|removed|dropped|invalid|spam(mer)?)($|[^\p{L}@])/iu;
/** An end marker, or a sentence of five or more words. */
const NOTE_ROW = /^\W*(end of (file|data)|eof)\W*$|( \S+){4}/i;
const TEST_RATER = /^(test(ing)?|preview|debug)[ _-]?\d*$/i;

/** Such as `r3_excluded`. */
export function isMarkedExcluded(rater: string): boolean {
  return EXCLUDED_RATER.test(rater) && !rater.includes("@");
}

function createItemRule(table: Table, { catalogue }: Reading): RowRule {
  const tool = getSurveyTool(table.grid);
  const hasAspect = table.has("aspect");
  const isLong = namesCompounds(table);
  const namingFields = NAMING_FIELDS.filter((field) => table.has(field));
  const ratingIndexes = table.columns.flatMap(({ field, index }) => (field?.endsWith("rating") ? index : []));
  const isStimulus =
    tool?.logsAllScreens && table.columnsOf("compound").some(({ name }) => headerKey(name) === "stimulus");
  const checkCompound = memoizeByCell((compound) => {
    const exclusion = namesAttentionCheck(compound)
      ? ATTENTION_CHECK
      : namesPracticeItem(compound)
        ? PRACTICE
        : compound !== "" && isInstructionText(compound)
          ? NOT_A_RATING
          : null;
    return exclusion && !catalogue.find(compound) ? exclusion : null;
  });
  const checkAspect = memoizeByCell(getPhaseExclusion);
  return (row) => {
    const { cells } = row;
    if (cells.length === 1 && NOTE_ROW.test(cells[0]!)) return NOT_A_RATING;
    if (!isLong) return null;
    const compound = table.cell(row, "compound");
    if (compound === "" && namingFields.every((field) => table.cell(row, field) === ""))
      return tool?.logsAllScreens || countRatings(table, row) === 0 ? NOT_A_RATING : null;
    if (tool?.logsAllScreens) {
      const lacksPart =
        table.has("aspect", "constituent") &&
        table.cell(row, "aspect") + table.cell(row, "constituent") === "";
      if (lacksPart && (isStimulus || countRatings(table, row) === 0)) return NOT_A_RATING;
      if (isStimulus && isInstructionText(compound)) return NOT_A_RATING;
      if (ratingIndexes.some((index) => isNavigationResponse(cells[index] ?? ""))) return NOT_A_RATING;
    }
    const exclusion = checkCompound(compound);
    // Text that looks like an instruction but has a rating may be a compound, such as `St. John`.
    if (exclusion && (exclusion !== NOT_A_RATING || countRatings(table, row) === 0)) return exclusion;
    return hasAspect ? checkAspect(table.cell(row, "aspect")) : null;
  };
}

function createRaterRule(table: Table): RowRule {
  const isExport = getSurveyTool(table.grid) !== null;
  const checkRater = memoizeByCell((rater): Exclusion | null => {
    if (isMarkedExcluded(rater)) return { reason: "of raters whose id marks them as excluded" };
    return isExport && TEST_RATER.test(rater)
      ? { reason: "of test runs, with a rater id such as test" }
      : null;
  });
  return (row) => checkRater(table.cell(row, "rater") || table.cell(row, "response-id"));
}

/** Where a person submitted a survey twice, their first answers count. */
function createResubmissionRule(table: Table): RowRule {
  const questions = table.columnsOf("question");
  const submissionsByPerson = new Map<string, Map<string | number, string>>();
  return (row) => {
    const person = getPersonId(table, row);
    if (person === "" || countRatings(table, row) === 0) return null;
    // Timestamps may have lost their seconds, so each row of a wide table without ids is a submission.
    const submission = table.cell(row, "response-id") || (questions.length > 0 ? row.at : "");
    const items =
      questions.length > 0
        ? questions.flatMap(({ index }) => (row.cells[index] ? index : []))
        : [[...NAMING_FIELDS, "aspect", "constituent"].map((field) => table.cell(row, field)).join("\t")];
    const submissions = submissionsByPerson.get(person) ?? new Map<string | number, string>();
    submissionsByPerson.set(person, submissions);
    if (items.some((item) => (submissions.get(item) ?? submission) !== submission))
      return { reason: "in which a participant answered the same questions again" };
    for (const item of items) submissions.set(item, submission);
    return null;
  };
}

/**
 * The rows of a table of raw judgements that count. The first iteration applies the rules and reports
 * the other rows to `reading`. Later iterations repeat its decisions.
 */
export function listJudgementRows(table: Table, reading: Reading): Iterable<Row> {
  const hasSubmissions = getSurveyTool(table.grid) !== null && table.has("response-id", "timestamp");
  let skippedIndexes: Set<number> | undefined;
  return {
    [Symbol.iterator]() {
      if (skippedIndexes) return skipRows(table.rows(), skippedIndexes)[Symbol.iterator]();
      skippedIndexes = new Set();
      return countedRows(table, reading, {
        rulesBefore: [createItemRule(table, reading)],
        rulesAfter: [createRaterRule(table), ...(hasSubmissions ? [createResubmissionRule(table)] : [])],
        skippedIndexes,
      });
    },
  };
}
