import type { Located } from "../bundle";

/** Cleaned cells, without trailing empty ones. A row always holds something. */
export interface Row extends Located {
  cells: string[];
}

/** Rows of text from any container, before anything is known of what they mean. */
export interface Grid {
  /** The file's path, with the sheet if there are several. */
  name: string;
  /** A name for what it holds, if the user gives none. */
  title: string;
  /** Of delimited text. */
  delimiter?: string;
  /** JSON always names its columns. */
  startsWithHeader?: boolean;
  /** Reads from the start each time, so that no caller has to keep the rows. */
  rows(): Iterable<Row>;
}

/** A cell of a line drawn under a header: `*****`, `=====`, `:---:` or `----+----`. */
const RULER_CELL = /^[-=*_~#+:–—─━═ ]*$/;

/** Null for an empty row or a ruler. */
export function rowOf(at: string, cells: string[]): Row | null {
  while (cells.at(-1) === "") cells.pop();
  const isRuler = cells.every((cell) => RULER_CELL.test(cell)) && cells.some(({ length }) => length >= 3);
  return cells.length > 0 && !isRuler ? { at, cells } : null;
}

/** `rows` without those at `indexes`. */
export function skipRows(rows: Iterable<Row>, indexes: Set<number>): Iterable<Row> {
  function* filter(): Generator<Row> {
    let index = 0;
    for (const row of rows) if (!indexes.has(index++)) yield row;
  }
  return indexes.size > 0 ? filter() : rows;
}

export function firstOf<T>(values: Iterable<T>, count: number): T[] {
  const first: T[] = [];
  for (const value of values) if (first.push(value) === count) break;
  return first;
}
