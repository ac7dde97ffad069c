import { randomUUID } from "node:crypto";
import Papa from "papaparse";
import { importPaths, type ImportTarget } from "@/lib/importing/import-paths";
import { scratchFile } from "./scratch";

/** A compound, or a row of a compound list keyed by its headers, such as `{ compound, definition }`. */
export type ListRow = string | Record<string, string | number>;

/** Imports these rows, or this many made-up compounds (`mod1 head1`, …). Returns the dataset's id. */
export async function importCompounds(
  countOrRows: number | ListRow[],
  target: Partial<ImportTarget> = {},
): Promise<string> {
  const rows =
    typeof countOrRows === "number"
      ? Array.from({ length: countOrRows }, (_, index) => `mod${index + 1} head${index + 1}`)
      : countOrRows;
  const records = rows.map((row) => (typeof row === "string" ? { compound: row } : row));
  const columns = [...new Set(records.flatMap((record) => Object.keys(record)))];
  const list = scratchFile("compounds.csv", Papa.unparse(records, { columns }));
  const { dataset } = await importPaths("/", [list], { dataset: `list ${randomUUID()}`, ...target });
  return dataset.id;
}
