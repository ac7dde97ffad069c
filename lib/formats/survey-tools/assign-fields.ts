import { firstOf, type Row } from "../containers/grid";
import { targetNamed } from "../kinds/column-names";
import type { Kind } from "../kinds/kind";
import { isNumber } from "../numbers";
import type { Column } from "../table";
import { IGNORE } from "../table-preview";
import { isInstructionText, isNavigationResponse, namesOtherMeasure } from "./non-items";
import { type ExportGrid, findCompoundColumn } from "./open-export";
import type { SurveyTool } from "./survey-tool";

/** Enough to reach the last block of a participant's session, which may use another input. */
const MAX_SAMPLED_ROWS = 2000;

/** The first data rows. In a log of all screens, only those that rate a compound show what the columns hold. */
export function sampleExportRows(grid: ExportGrid): Row[] {
  const { tool, headerIndex } = grid;
  const [header, ...rows] = firstOf(grid.rows(), MAX_SAMPLED_ROWS).slice(headerIndex);
  const names = header!.cells;
  const compoundIndex = findCompoundColumn(names);
  if (!tool?.logsAllScreens || compoundIndex < 0) return rows;
  const rules = names.map((name) => tool.statusRules?.find(({ column }) => column(name)));
  const responseIndexes = names.flatMap((name, index) => (tool.responses?.(name) ? index : []));
  const itemRows = rows.filter(
    ({ cells }) =>
      !isInstructionText(cells[compoundIndex] ?? "") &&
      !rules.some((rule, index) => rule?.getExclusionReason(cells[index] ?? "")) &&
      !responseIndexes.some((index) => isNavigationResponse(cells[index] ?? "")),
  );
  return itemRows.length > 0 ? itemRows : rows;
}

/** Assigns the columns that `tool` itself writes. Runs before columns are matched by name. */
export function assignToolFields(columns: Column[], tool: SurveyTool, kind: Kind): void {
  for (const column of columns) {
    if (column.field) continue;
    const { name, sample } = column;
    const [field] = Object.entries(tool.fields ?? {}).find(([, matches]) => matches(name)) ?? [];
    if (field && field in kind.fields && !columns.some((other) => other.field === field))
      column.field = field;
    else if (tool.statusRules?.some((rule) => rule.column(name)))
      column.field = "status" in kind.fields ? "status" : IGNORE;
    else if (field || tool.metadata(name)) column.field = "metadata" in kind.fields ? "metadata" : IGNORE;
    // An input that only instruction or practice screens use.
    else if (tool.logsAllScreens && tool.responses?.(name) && sample.length === 0) column.field = IGNORE;
  }
}

/** Assigns the rating and aspect columns that no name marks, where `tool` leaves no doubt. */
export function assignResponseFields(columns: Column[], tool: SurveyTool, kind: Kind): void {
  const hasField = (pattern: RegExp): boolean => columns.some(({ field }) => pattern.test(field ?? ""));
  const unassigned = columns.filter(({ field }) => !field);
  if (!hasField(/rating$/)) {
    const responses = unassigned.filter(
      ({ name, sample }) => tool.responses?.(name) && sample.some(isNumber) && !namesOtherMeasure(name),
    );
    const fields = responses.map(({ name }) => {
      const target = name
        .split(/[^\p{L}\d]+|(?<=\p{Ll})(?=\p{Lu})/u)
        .map(targetNamed)
        .find(Boolean);
      return `${target}-rating` in kind.fields && !hasField(/^(aspect|constituent)$/)
        ? `${target}-rating`
        : "rating";
    });
    const isUnambiguous =
      fields.length === 1 || (new Set(fields).size === fields.length && !fields.includes("rating"));
    if (isUnambiguous) for (const [index, column] of responses.entries()) column.field = fields[index]!;
  }
  if (hasField(/^(aspect|constituent)$|-rating$/)) return;
  const aspectColumn = unassigned.find(
    ({ name, sample }) => tool.elementNames?.(name) && sample.filter(targetNamed).length * 2 > sample.length,
  );
  if (aspectColumn && "aspect" in kind.fields) aspectColumn.field = "aspect";
}
