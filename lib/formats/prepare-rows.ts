import { quoted } from "@/lib/wording";
import { refuse } from "./bundle";
import type { Row } from "./containers/grid";
import { describeOverLength, IMPORT_LIMITS } from "./limits";
import type { Reading } from "./reading";
import { createSummaryRowTest } from "./summary-rows";
import { type Column, labelOf, type Table } from "./table";
import { IGNORE } from "./table-preview";

const { textLength } = IMPORT_LIMITS;

/**
 * Removes the rows that no kind of table can read: totals and averages, and malformed rows, which are
 * recorded as invalid. Each is reported once, however often the table is iterated.
 */
export function removeNonDataRows(table: Table, reading: Reading): Table {
  const readColumns = table.columns.filter(({ field }) => field && field !== IGNORE);
  for (const { name, index } of readColumns)
    if (name.length > textLength)
      refuse(table.header!.at, describeOverLength(`the name of column ${index + 1}`, name, textLength));

  const isSummaryRow = createSummaryRowTest(table);
  const summaryRows = new Set<string>();
  return table.filterRows((row) => {
    const { at } = row;
    if (isSummaryRow(row)) {
      if (!summaryRows.has(at)) reading.leaveOut("row", "of totals or averages", at);
      summaryRows.add(at);
      return false;
    }
    const cause = describeMalformedRow(table, readColumns, row);
    if (cause) reading.addInvalidRow(table, row, `${at}: ${cause}`);
    return !cause;
  });
}

function describeMalformedRow(
  { header, columns, grid }: Table,
  readColumns: Column[],
  { cells }: Row,
): string | undefined {
  if (header && cells.length > columns.length) {
    const advice = grid.delimiter ? ` Is there a ${JSON.stringify(grid.delimiter)} too many?` : "";
    return `${quoted(cells.at(-1)!)} stands in column ${cells.length}, which has no header.${advice}`;
  }
  const column = readColumns.find(({ index }) => (cells[index]?.length ?? 0) > textLength);
  return column && describeOverLength(`the text in ${labelOf(column)}`, cells[column.index]!, textLength);
}
