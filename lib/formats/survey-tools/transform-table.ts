import { type Row, rowOf } from "../containers/grid";
import type { ExportTable } from "./survey-tool";

export function filterRows(table: ExportTable, predicate: (row: Row) => boolean): ExportTable {
  return {
    ...table,
    *rows() {
      for (const row of table.rows()) if (predicate(row)) yield row;
    },
  };
}

export function renameColumns(
  table: ExportTable,
  rename: (name: string, index: number) => string,
): ExportTable {
  return { ...table, header: { ...table.header, cells: table.header.cells.map(rename) } };
}

/**
 * Replaces the header by `names`, and each row by the result of `convert`, which receives one cell per original column.
 * Cells beyond the original header stay beyond the new one, so that the row is still reported as malformed.
 */
export function mapRows(
  table: ExportTable,
  names: string[],
  convert: (cells: string[]) => string[],
): ExportTable {
  const { header } = table;
  return {
    ...table,
    header: { ...header, cells: names },
    *rows() {
      for (const { at, cells } of table.rows()) {
        const converted = convert(header.cells.map((_, index) => cells[index] ?? ""));
        const row = rowOf(at, [...converted, ...cells.slice(header.cells.length)]);
        if (row) yield row;
      }
    },
  };
}

/** Serializes nested values as the tools' CSV exports do, so that both formats are read alike. */
export function stringifyNestedValues(record: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [
      key,
      typeof value === "object" && value !== null ? JSON.stringify(value) : value,
    ]),
  );
}
