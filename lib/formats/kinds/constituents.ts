import { plural } from "@/lib/wording";
import { field } from "./column-names";
import type { Kind } from "./kind";
import { forEachKnownTerm } from "./term-rows";

/** Published sets list their constituents apart. The compounds bring those along, so this only checks them. */
export const constituents: Kind = {
  name: "constituents",
  label: "List of constituents",
  needs: "a word",
  fields: { term: field("Word", "constituents?", "words?|nouns?") },
  settings: [],
  turn: 5,
  canRead: (table) => table.has("term"),
  claims: (table) => table.columns.length === 1 && /^constituent/i.test(table.columns[0]!.name),
  withoutHeader: (rows, catalogue) =>
    rows.every(
      ({ cells: [word = "", ...rest] }) =>
        rest.length === 0 && !catalogue.find(word) && catalogue.findTerms(word).length > 0,
    )
      ? ["term"]
      : null,

  read(tables, reading) {
    for (const table of tables) {
      let termCount = 0;
      forEachKnownTerm(table, reading, "entries", () => termCount++);
      reading.note(
        `${table.name}: lists ${plural(termCount, "constituent")} that the dataset has through its compounds.`,
      );
    }
  },
};
