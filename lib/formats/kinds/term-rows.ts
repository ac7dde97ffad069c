import { cleanTerm, wordsOf } from "@/lib/semantics/spelling";
import { refuse } from "../bundle";
import type { Row } from "../containers/grid";
import type { Reading } from "../reading";
import { Table } from "../table";
import { NamedCompounds } from "./named-compounds";

/** Visits the rows that are about one of the dataset's terms, each with that term as the dataset spells it. */
export function forEachKnownTerm(
  table: Table,
  reading: Reading,
  what: string,
  visit: (row: Row, term: string) => void,
): void {
  let matched = 0;
  reading.forEachRow(table, table.rows(), (row) => {
    const text = cleanTerm(table.cell(row, "term")) || refuse(row.at, "the row names no word or compound.");
    const terms = reading.catalogue.findTerms(text);
    if (terms.length === 0) reading.leaveOut("row", `with ${what} of words that the dataset lacks`, text);
    matched += terms.length;
    for (const term of terms) visit(row, term);
  });
  if (matched === 0)
    refuse(
      table.name,
      `the file holds no ${what} of any of this dataset's words. Import the compounds first, or together with this file.`,
    );
}

/** With nothing to attach them to, the terms of two words and those with their parts given are the dataset's compounds. */
export function addCompoundsIfNone(tables: Table[], reading: Reading): void {
  if (reading.catalogue.size > 0) return;
  const compounds = new NamedCompounds(reading);
  const lists = tables.map(({ grid, options, header, titles, columns, sample }) => {
    const renamed = columns.map((column) =>
      column.field === "term" ? { ...column, field: "compound" } : column,
    );
    const list = new Table(grid, options, header, titles, renamed, sample);
    return list.filterRows(
      (row) => list.cell(row, "head") !== "" || wordsOf(cleanTerm(list.cell(row, "compound"))).length === 2,
    );
  });
  for (const list of lists) reading.forEachRow(list, list.rows(), (row) => compounds.mention(list, row));
  compounds.settle(true);
  if (!compounds.mayHaveInvalidRows()) return;
  for (const list of lists) reading.forEachRow(list, list.rows(), (row) => compounds.compoundOf(list, row));
}
