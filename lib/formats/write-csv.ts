import Papa from "papaparse";
import { inChunks, type OutputTable, unmistakable } from "./write-table";

// Text that has such an apostrophe already gets one more, so that reading can always take one off.
const FORMULA = /^'*[=+\-@\t\r\n]/;

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function writeCsv(rows: object[]): string {
  return rows.length === 0 ? "" : `${Papa.unparse(rows, { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}

export function* writeCsvTable({ columns, rows }: OutputTable): Generator<string> {
  yield writeCsv([columns]);
  for (const chunk of inChunks(rows))
    yield writeCsv(chunk.map((row) => columns.map((column) => unmistakable(row[column]))));
}

/** Undoes what `writeCsv` did to a cell. */
export function withoutFormulaGuard(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
