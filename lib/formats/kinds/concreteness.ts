import { CONCRETENESS_SCALE } from "@/lib/semantics/concreteness";
import { LANGUAGE_FIELDS } from "../language-column";
import { readRating } from "../numbers";
import { field, headerKey, holdsNumbers, named, TERM_FIELD } from "./column-names";
import type { Kind } from "./kind";
import { forEachKnownTerm } from "./term-rows";

const CONCRETENESS =
  /^(mean|avg|average)?(conc|cnc|concreteness|konkretheit)(m|mean|avg|rating|score|norm)*$/;

export const concreteness: Kind = {
  name: "concreteness",
  synonyms: ["norms"],
  label: "Concreteness norms",
  needs: "a word and its concreteness",
  fields: {
    term: TERM_FIELD,
    ...LANGUAGE_FIELDS,
    concreteness: field(
      "Concreteness",
      { name: CONCRETENESS, holds: holdsNumbers },
      named("mean|rating|score|value", holdsNumbers),
    ),
  },
  settings: [],
  usualScale: CONCRETENESS_SCALE,
  turn: 5,
  canRead: (table) => table.has("term") && table.has("concreteness"),
  claims: (table) =>
    CONCRETENESS.test(headerKey(table.columnsOf("concreteness")[0]!.name)) &&
    !table.columns.some(({ name }) => /^(compound|modifier|head|compositionality)/.test(headerKey(name))),

  read(tables, reading) {
    const { min, max } = CONCRETENESS_SCALE;
    for (const table of tables) {
      const { scale } = table.options;
      if (scale)
        reading.note(
          `${table.name}: put the norms from ${scale.min} to ${scale.max} on the lab's scale of ${min} to ${max}.`,
        );
      forEachKnownTerm(table, reading, "norms", (row, term) => {
        const value = readRating(
          table.cell(row, "concreteness"),
          scale ?? CONCRETENESS_SCALE,
          "concreteness",
          row.at,
          table.options,
        );
        if (value === null) reading.skipBlank("norm");
        else
          reading.bundle.concreteness.push({
            at: row.at,
            term,
            value: scale ? min + ((value - scale.min) * (max - min)) / (scale.max - scale.min) : value,
          });
      });
    }
  },
};
