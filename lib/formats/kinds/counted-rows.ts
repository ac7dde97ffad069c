import { describeOption } from "@/lib/option-names";
import { quoted } from "@/lib/wording";
import { refuse } from "../bundle";
import type { Row } from "../containers/grid";
import { countRatings } from "../dropped-ratings";
import { isMissing } from "../numbers";
import type { Reading } from "../reading";
import { namesPractice } from "../survey-tools/non-items";
import { getSurveyTool } from "../survey-tools/open-export";
import { parseBoolean, type SurveyTool } from "../survey-tools/survey-tool";
import type { Column, Table } from "../table";
import { field, headerKey, named } from "./column-names";
import type { Field } from "./kind";

/** Why a row does not count. */
export interface Exclusion {
  /** Completes "Left out 2 rows …". */
  reason: string;
  /** The row is not meant as a rating, like an instruction screen, so it is not counted among the dropped ratings. */
  isNonItem?: boolean;
}

export type RowRule = (row: Row) => Exclusion | null;
/** Null if the row counts, and undefined if that is unknown. */
type RuleResult = Exclusion | null | undefined;
type CellRule = (cell: string) => RuleResult;

const COUNTS =
  /^(counted|accept(ed)?|approved?|submitted|awaitingreview|completed?|finished|included?|valid|ok|keep|kept|pass(ed)?|ipaddress|yes|y|true|1)$/;
const DOES_NOT_COUNT =
  /^(surplus|amended|unfinished|skipped|reject(ed)?|excluded?|returned|timedout|incomplete|unsubmitted|inprogress|invalid|withdrawn|fail(ed)?|spam|(survey)?(preview|test)|no|n|false|0)$/;

export const isStatus = (cell: string): boolean =>
  COUNTS.test(headerKey(cell)) || DOES_NOT_COUNT.test(headerKey(cell));

/** Columns in which a yes excludes the row. */
const EXCLUSION_FLAG = named("(is|rater|annotator|participant|worker)?(excluded?|reject(ed)?|spam)");
const SUBJECT = "(rater|annotator|participant|subject|subj|worker|respondent|trial|row|response)?";
/** Includes the names that are too common to identify a header row. */
const ANY_EXCLUSION_FLAG = named(
  `(is|to|was)?${SUBJECT}(excl(uded?|usions?)?|reject(ed)?|spam(mer)?|removed?|drop(ped)?|discard(ed)?|ausgeschlossen|ausschluss|exclue?|exclu[ií]do|escluso|failed(attention|attn)?checks?)${SUBJECT}(flag|fromanalys[ie]s)?`,
);
const EXCLUSION_REASON = named(
  "(exclusion|exclude|rejection|reject)reason|reason(for)?(exclusion|rejection)",
);
/** Columns of free labels, of which only one such as `excluded` says anything. */
const COMMENT_COLUMN = /^(notes?|comments?|remarks?|flags?|group)$/;
const RATER_STATUS_COLUMN = /^(rater|annotator|participant|subject|worker|respondent)status$/;
const EXCLUSION_LABEL = /^(excluded?|rejected|ausgeschlossen)($| ?[:(,;–-])/i;
const PRACTICE_FLAG = named(
  "(is)?(practi[cs]e|training|warmup)(trial|item)?|is(attention(check)?|catch(trial)?)|catch(trial)?",
);
/** Columns that name the part of an experiment. Those of the second pattern often hold something else. */
const PHASE_COLUMN =
  /^(phase|block|stage|section|display|(trial|test|exp|item|block)(type|part|phase|name))$/;
const POSSIBLE_PHASE_COLUMN =
  /^(task|measure|label|part|screen|list|trial(id)?|itemid|procedure|running|sender)$|(type|kind|cond|condition|phase|block)$/;
const NON_ITEM_PHASE =
  /^(instructions?|intro(duction)?|welcome|consent|fixation|feedback|debrief(ing)?|demographics?|preload|fullscreen|callfunction|browsercheck)\d*$/;
const OTHER_MEASURE_PHASE =
  /^(familiarity|confidence|concreteness|imageability|vertrautheit)(rating|task|trial|block)?s?$/;
const CHECK_PHASE = /^((attention|attn|catch)(check)?|check)(trial|item)?s?\d*$/;

export const STATUS_FIELD: Field = {
  ...field(
    "Status (decides which rows count)",
    named("(assignment|submission|review)?status|verdict|accepted|approved|valid|finished|correctparse"),
    EXCLUSION_FLAG,
  ),
  repeats: true,
};

export const PRACTICE: Exclusion = { reason: "of practice trials", isNonItem: true };
export const ATTENTION_CHECK: Exclusion = { reason: "of attention checks", isNonItem: true };
const OTHER_MEASURE: Exclusion = {
  reason: "that rate another measure, such as familiarity",
  isNonItem: true,
};
export const NOT_A_RATING: Exclusion = {
  reason: "with no rated compound, such as instructions",
  isNonItem: true,
};

export function getPhaseExclusion(phase: string): Exclusion | null {
  const key = headerKey(phase);
  if (NON_ITEM_PHASE.test(key)) return NOT_A_RATING;
  if (OTHER_MEASURE_PHASE.test(key)) return OTHER_MEASURE;
  return CHECK_PHASE.test(key) ? ATTENTION_CHECK : namesPractice(phase) ? PRACTICE : null;
}

/** An `attention_check` column marks either the checks or the raters who passed them. Only the checks are a minority. */
function marksChecks({ name, sample }: Column): boolean {
  const flags = sample.map(parseBoolean);
  return (
    /^att(entio)?ncheck$/.test(headerKey(name)) &&
    flags.length > 0 &&
    !flags.includes(undefined) &&
    flags.filter(Boolean).length * 2 < flags.length
  );
}

/** Marks the status columns whose names are too common to identify a header row. */
export function markStatusColumns(columns: Column[]): void {
  for (const column of columns.filter(({ field }) => !field)) {
    const { name, sample } = column;
    const key = headerKey(name);
    const isFlag =
      /^(included?|keep|submitted|completed?|passed(attention|attn)?checks?)$/.test(key) ||
      PRACTICE_FLAG.name.test(key);
    if (
      EXCLUSION_REASON.name.test(key) ||
      ANY_EXCLUSION_FLAG.name.test(key) ||
      RATER_STATUS_COLUMN.test(key) ||
      (COMMENT_COLUMN.test(key) && sample.some((cell) => EXCLUSION_LABEL.test(cell))) ||
      marksChecks(column) ||
      (isFlag &&
        sample.length > 0 &&
        sample.every((cell) => /^x$/i.test(cell) || parseBoolean(cell) !== undefined)) ||
      PHASE_COLUMN.test(key) ||
      (POSSIBLE_PHASE_COLUMN.test(key) && sample.some(getPhaseExclusion))
    )
      column.field = "status";
  }
}

function createCellRule(column: Column, tool: SurveyTool | null): CellRule {
  const genericRule = createGenericRule(column);
  const toolRule = tool?.statusRules?.find((rule) => rule.column(column.name));
  if (!tool || !toolRule) return genericRule;
  return (cell) => {
    const label = toolRule.getExclusionReason(cell);
    // A lab may have replaced the tool's values with words of its own.
    if (label === undefined) return genericRule(cell);
    return label === null
      ? null
      : { reason: `that ${tool.name} marks as ${label}`, isNonItem: toolRule.marksNonItems };
  };
}

function createGenericRule(column: Column): CellRule {
  const { name, isMapped } = column;
  const key = headerKey(name);
  if (PHASE_COLUMN.test(key) || (POSSIBLE_PHASE_COLUMN.test(key) && column.sample.some(getPhaseExclusion)))
    return getPhaseExclusion;
  const exclude = (cell: string): Exclusion => ({
    reason: `with the status ${quoted(/^status$|^$/i.test(name) ? cell : `${name}: ${cell}`)}`,
  });
  const isSet = (cell: string): boolean => !isMissing(cell) && parseBoolean(cell) !== false;
  if (marksChecks(column)) return (cell) => (isSet(cell) ? ATTENTION_CHECK : null);
  if (!isMapped && COMMENT_COLUMN.test(key))
    return (cell) => (EXCLUSION_LABEL.test(cell) ? exclude(cell) : null);
  if (!isMapped && RATER_STATUS_COLUMN.test(key))
    return (cell) =>
      EXCLUSION_LABEL.test(cell) || (parseBoolean(cell) === undefined && DOES_NOT_COUNT.test(headerKey(cell)))
        ? exclude(cell)
        : null;
  if (PRACTICE_FLAG.name.test(key))
    return (cell) => (!isSet(cell) ? null : /attention|catch/.test(key) ? ATTENTION_CHECK : PRACTICE);
  if (EXCLUSION_REASON.name.test(key)) return (cell) => (isSet(cell) ? exclude(cell) : null);
  const isReversed = ANY_EXCLUSION_FLAG.name.test(key);
  return (cell) => {
    const isYes = /^x$/i.test(cell) || parseBoolean(cell);
    if (isReversed && !isSet(cell)) return null;
    if (isYes !== undefined) return isYes === isReversed ? exclude(cell) : null;
    if (COUNTS.test(headerKey(cell))) return null;
    // A phrase in such a column is the reason, unless it is negated like "not excluded".
    const isReason =
      isReversed &&
      /\p{L}[ _]\p{L}/u.test(cell) &&
      !/^(do )?(not?|nicht|don't)[ _](ex|rej|aus|rem|drop)/i.test(cell);
    return isStatus(cell) || isReason ? exclude(cell) : undefined;
  };
}

/** Evaluates `compute` once for each distinct cell. */
export function memoizeByCell<T>(compute: (cell: string) => T): (cell: string) => T {
  const results = new Map<string, T>();
  return (cell) => {
    let result = results.get(cell);
    if (result === undefined && !results.has(cell)) results.set(cell, (result = compute(cell)));
    return result!;
  };
}

/** The rule throws if a status is unknown and no other column excludes the row. */
function createStatusRule(table: Table): RowRule {
  const tool = getSurveyTool(table.grid);
  const rules = table
    .columnsOf("status")
    .map((column) => ({ index: column.index, apply: memoizeByCell(createCellRule(column, tool)) }));
  return ({ at, cells }) => {
    let exclusion: Exclusion | null = null;
    let unknownIndex: number | undefined;
    for (const { index, apply } of rules) {
      const result = apply(cells[index] ?? "");
      if (result?.isNonItem) return result;
      if (result === undefined) unknownIndex ??= index;
      else exclusion ??= result;
    }
    if (exclusion || unknownIndex === undefined) return exclusion;
    return refuse(
      at,
      `cannot tell whether a row with the status ${quoted(cells[unknownIndex] ?? "")} counts. Write accepted or rejected, or leave the column out (${describeOption("map", `${unknownIndex + 1}=ignore`)}).`,
    );
  };
}

interface CountingOptions {
  /** Applied in order, before and after the status columns. */
  rulesBefore?: RowRule[];
  rulesAfter?: RowRule[];
  /** Receives the index, among the table's rows, of each row that is excluded or invalid. */
  skippedIndexes?: Set<number>;
}

/** A table's rows of ratings that count. Reports the others to `reading`. */
export function* countedRows(
  table: Table,
  reading: Reading,
  { rulesBefore = [], rulesAfter = [], skippedIndexes }: CountingOptions = {},
): Generator<Row> {
  const rules = [...rulesBefore, ...(table.has("status") ? [createStatusRule(table)] : []), ...rulesAfter];
  // Stays undefined for an invalid row.
  let exclusion: RuleResult;
  function applyRules(row: Row): void {
    let found: Exclusion | null = null;
    for (const rule of rules) found ??= rule(row);
    exclusion = found;
  }
  let [rowIndex, hasRatings] = [-1, false];
  for (const row of table.rows()) {
    rowIndex++;
    exclusion = undefined as RuleResult;
    reading.visitRow(table, row, applyRules);
    hasRatings ||= !exclusion?.isNonItem;
    if (exclusion === null) yield row;
    else skippedIndexes?.add(rowIndex);
    if (!exclusion) continue;
    const { reason, isNonItem } = exclusion;
    reading.tally(`rows ${reason}`, "", (counted) => `Left out ${counted("row")} ${reason}.`);
    if (!isNonItem) reading.droppedRatings.add(`in rows ${reason}`, countRatings(table, row));
  }
  if (!hasRatings) refuse(table.name, "the file holds no ratings.");
}
