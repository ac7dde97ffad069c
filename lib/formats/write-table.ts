export type Cell = string | number | boolean | null;

export interface OutputTable {
  name: string;
  columns: string[];
  /** A column that a row lacks is unknown. */
  rows: Partial<Record<string, Cell>>[];
}

/** A file in pieces, since a million rows do not fit in one string. */
export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** `1.234` is 1234 in much of Europe, and `1.2340` is a decimal everywhere. */
export function unmistakable<T>(value: T): T | string {
  return typeof value === "number" && /^[1-9]\d{0,2}\.\d{3}$/.test(String(value)) ? `${value}0` : value;
}

const ROWS_A_CHUNK = 2000;

export function* inChunks<T>(rows: T[], size = ROWS_A_CHUNK): Generator<T[]> {
  for (let start = 0; start < rows.length; start += size) yield rows.slice(start, start + size);
}

/** An array with one row a line. */
export function* writeJson({ rows }: Pick<OutputTable, "rows">): Generator<string> {
  let before = "[\n";
  for (const chunk of inChunks(rows)) {
    yield before + chunk.map((row) => JSON.stringify(row)).join(",\n");
    before = ",\n";
  }
  yield rows.length === 0 ? "[]\n" : "\n]\n";
}
