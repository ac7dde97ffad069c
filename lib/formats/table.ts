import { quoted } from "@/lib/wording";
import { type Grid, type Row, skipRows } from "./containers/grid";
import type { TableOptions } from "./import-options";

export interface Column {
  index: number;
  /** Empty without a header. */
  name: string;
  /** Its first values that are not blank. */
  sample: string[];
  field: string | null;
  /** The user gave it its field. */
  isMapped?: boolean;
  /** The question text from a second header row. */
  description?: string;
  /** Of a survey column: the compound and the rated word or aspect. */
  question?: { compound: string; target: string };
}

/** A grid whose header has been found and whose columns have been given their fields. */
export class Table {
  private readonly indexes = new Map<string, number>();

  constructor(
    readonly grid: Grid,
    readonly options: TableOptions,
    readonly header: Row | null,
    /** The rows above the header. */
    readonly titles: Row[],
    readonly columns: Column[],
    /** The first rows below the header. */
    readonly sample: Row[],
  ) {
    for (const { field, index } of columns) if (field && !this.has(field)) this.indexes.set(field, index);
  }

  get name(): string {
    return this.grid.name;
  }

  has(...anyOf: string[]): boolean {
    for (const field of anyOf) if (this.indexes.has(field)) return true;
    return false;
  }

  columnsOf(field: string): Column[] {
    return this.columns.filter((column) => column.field === field);
  }

  /** The cell's text, or "" if the table has no such column or the row ends before it. */
  cell(row: Row, field: string): string {
    const index = this.indexes.get(field);
    return index === undefined ? "" : (row.cells[index] ?? "");
  }

  *rows(): Generator<Row> {
    let skipCount = this.header ? this.titles.length + 1 : 0;
    for (const row of this.grid.rows()) if (skipCount-- <= 0 && !this.repeatsHeader(row)) yield row;
  }

  /**
   * The same table with only the data rows that pass `predicate`. Tables derived from its `grid` inherit the filter.
   * The results of the first complete iteration are cached.
   */
  filterRows(predicate: (row: Row) => boolean): Table {
    const { grid, options, header, titles, columns, sample } = this;
    const isRetained = (row: Row): boolean => !this.repeatsHeader(row) && predicate(row);
    const headerRowCount = header ? titles.length + 1 : 0;
    let cachedIndexes: Set<number> | undefined;
    function* applyPredicate(): Generator<Row> {
      const removedIndexes = new Set<number>();
      let index = 0;
      for (const row of grid.rows()) {
        if (index < headerRowCount || isRetained(row)) yield row;
        else removedIndexes.add(index);
        index++;
      }
      cachedIndexes = removedIndexes;
    }
    const rows = (): Iterable<Row> =>
      cachedIndexes ? skipRows(grid.rows(), cachedIndexes) : applyPredicate();
    return new Table({ ...grid, rows }, options, header, titles, columns, sample);
  }

  /** Pasting two files together repeats the header. */
  private repeatsHeader({ cells }: Row): boolean {
    const names = this.header?.cells;
    return (
      names !== undefined && names[0] === cells[0] && names.every((name, index) => name === cells[index])
    );
  }
}

export function labelOf({ name, index }: Column): string {
  return name === "" ? `column ${index + 1}` : quoted(name);
}
