import { LANGUAGE_FIELDS } from "../language-column";
import { isNumber } from "../numbers";
import { field, headerKey, TERM_FIELD } from "./column-names";
import type { Kind } from "./kind";
import { addCompoundsIfNone, forEachKnownTerm } from "./term-rows";

const WORDS_IN_A_SENTENCE = 3;

export const definitions: Kind = {
  name: "definitions",
  label: "Definitions",
  needs: "a word or compound and a definition",
  fields: {
    term: TERM_FIELD,
    ...LANGUAGE_FIELDS,
    definition: {
      ...field("Definition", "(definitions?|def|gloss(es)?|meaning|description)\\d*"),
      repeats: true,
    },
    source: field("Who or what wrote it", "source|author|model"),
  },
  settings: [],
  turn: 5,
  canRead: (table) => table.has("term") && table.has("definition"),
  // A column of compounds with one definition beside it is a list, which adds the compounds too.
  claims(table) {
    const isOfCompounds = headerKey(table.columnsOf("term")[0]!.name).startsWith("compound");
    const hasParts = table.columns.some(({ name }) => /^(modifier|head)/.test(headerKey(name)));
    const hasOne = table.columnsOf("definition").every(({ name }) => headerKey(name) === "definition");
    return !hasParts && !(isOfCompounds && hasOne);
  },

  withoutHeader(rows) {
    const width = Math.max(...rows.map(({ cells }) => cells.length));
    const columns = Array.from({ length: width }, (_, index) =>
      rows.flatMap(({ cells }) => cells[index] || []),
    );
    const isSentence = (text: string): boolean => text.split(" ").length >= WORDS_IN_A_SENTENCE;
    const fields = columns.map((texts): string | null =>
      texts.filter(isSentence).length * 2 > texts.length ? "definition" : null,
    );
    const term = columns.findIndex(
      (texts, index) => !fields[index] && texts.length === rows.length && !texts.some(isNumber),
    );
    return term >= 0 && fields.includes("definition") ? fields.with(term, "term") : null;
  },

  read(tables, reading) {
    addCompoundsIfNone(tables, reading);
    for (const table of tables) {
      const columns = table.columnsOf("definition");
      const known = new Map<string, string[]>();
      forEachKnownTerm(table, reading, "definitions", (row, term) => {
        const texts = known.get(term) ?? [];
        known.set(term, texts);
        for (const { index } of columns) {
          const text = row.cells[index] ?? "";
          if (text === "") reading.skipBlank("definition");
          else if (texts.includes(text))
            reading.tally(
              "repeated definition",
              "",
              (counted) => `Skipped ${counted("repeated definition")}.`,
            );
          else
            reading.bundle.definitions.push({
              at: row.at,
              term,
              position: texts.push(text) - 1,
              text,
              source: table.cell(row, "source") || "imported",
            });
        }
      });
    }
  },
};
