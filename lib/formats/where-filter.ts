import { LabError } from "@/lib/errors";
import { groupBy } from "@/lib/group-by";
import { listFirst, quoted } from "@/lib/wording";
import type { Row } from "./containers/grid";
import { headerKey } from "./kinds/column-names";
import type { Reading } from "./reading";
import { type Column, labelOf, type Table } from "./table";

const MAX_LISTED_COLUMNS = 30;
const MAX_LISTED_VALUES = 10;

/** One `COLUMN=VALUE`. `column` is a name, or a 1-based number with or without `#`. */
export interface WhereCondition {
  column: string;
  value: string;
}

/** Equal for values that differ only in case, or in how a number is written (`1` and `1.0`). */
function normalizeValue(value: string): string {
  return /^-?\d+\.\d*0$/.test(value) ? value.replace(/\.?0+$/, "") : value.toLowerCase();
}

function findColumn({ columns }: Table, name: string): Column | undefined {
  const key = headerKey(name);
  const byNumber = /^#?\d+$/.test(name) ? columns[Number(name.replace("#", "")) - 1] : undefined;
  if (name.startsWith("#") && byNumber) return byNumber;
  return (
    columns.find((column) => column.name === name) ??
    columns.find((column) => key !== "" && headerKey(column.name) === key) ??
    byNumber
  );
}

/**
 * Keeps the rows that match each table's `where` option: any of the values given for a column, in all
 * columns given. A table without such a column is not filtered by it, and a table without a match is removed
 * (`null`). Throws if no table has a column, or no row has a value.
 */
export function applyWhere(tables: Table[], reading: Reading): (Table | null)[] {
  const conditions = new Set(tables.flatMap(({ options }) => options.where ?? []));
  for (const condition of conditions)
    assertConditionMatches(
      condition,
      tables.filter(({ options }) => options.where?.includes(condition)),
    );
  const filtered = tables.map((table) => filterTable(table, reading));
  if (tables.length > 0 && filtered.every((table) => table === null))
    throw new LabError("invalid", `No row matches all of ${describeConditions([...conditions])}.`);
  return filtered;
}

function describeConditions(conditions: WhereCondition[]): string {
  return conditions.map(({ column, value }) => quoted(`${column}=${value}`)).join(", ");
}

function assertConditionMatches(condition: WhereCondition, tables: Table[]): void {
  const expected = normalizeValue(condition.value);
  const values = new Set<string>();
  let tableWithColumn: Table | undefined;
  for (const table of tables) {
    const column = findColumn(table, condition.column);
    if (!column) continue;
    tableWithColumn ??= table;
    for (const { cells } of table.rows()) {
      const cell = cells[column.index] ?? "";
      if (normalizeValue(cell) === expected) return;
      if (values.size <= MAX_LISTED_VALUES) values.add(cell);
    }
  }
  const { name, columns } = tableWithColumn ?? tables[0]!;
  throw new LabError(
    "invalid",
    tableWithColumn
      ? `${name}: no row matches ${describeConditions([condition])}. The column holds ${listFirst([...values].map(quoted), MAX_LISTED_VALUES) || "no values"}.`
      : `${name}: cannot filter by ${describeConditions([condition])}: there is no column ${quoted(condition.column)}. The columns are ${listFirst(columns.map(labelOf), MAX_LISTED_COLUMNS)}.`,
  );
}

function filterTable(table: Table, reading: Reading): Table | null {
  const byIndex = groupBy(table.options.where ?? [], ({ column }) => findColumn(table, column)?.index);
  for (const { column } of byIndex.get(undefined) ?? [])
    reading.tally(
      `where ${column}`,
      table.name,
      (counted, names) =>
        `Did not filter ${counted("table")} without the column ${quoted(column)}: ${names}.`,
    );
  byIndex.delete(undefined);
  if (byIndex.size === 0) return table;

  const filters = [...byIndex].map(([index, conditions]) => ({
    index: index!,
    values: new Set(conditions.map(({ value }) => normalizeValue(value))),
  }));
  const isMatch = ({ cells }: Row): boolean =>
    filters.every(({ index, values }) => values.has(normalizeValue(cells[index] ?? "")));
  const description = describeConditions([...byIndex.values()].flat());
  let matchCount = 0;
  for (const row of table.rows()) {
    if (isMatch(row)) matchCount++;
    else
      reading.tally(
        `where ${description}`,
        "",
        (counted) => `Left out ${counted("row")} not matching ${description}.`,
      );
  }
  return matchCount > 0 ? table.filterRows(isMatch) : null;
}
