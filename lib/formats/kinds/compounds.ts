import { describeOption } from "@/lib/option-names";
import { CONCRETENESS_SCALE } from "@/lib/semantics/concreteness";
import { spellingKey } from "@/lib/semantics/spelling";
import { CATEGORIES, type Category, ROLES_IN_COMPOUND } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import { type CompoundRecord, refuse } from "../bundle";
import type { Words } from "../catalogue";
import type { Row } from "../containers/grid";
import { LANGUAGE_FIELDS } from "../language-column";
import { refuseOverCount } from "../limits";
import { createFrequencyParser, isMissing, isNumber, readOnScale } from "../numbers";
import type { Reading } from "../reading";
import type { Table } from "../table";
import { COMPOUND_FIELDS, field, headerKey, holdsText, named, TARGETS } from "./column-names";
import type { Fields, Kind } from "./kind";
import { findOrSplit, namesCompounds, readWritten } from "./words";

const about = (target: string, fact: string): string => `(${target})(${fact})|(${fact})(of)?(${target})`;
const CONCRETENESS = "concreteness|conc|concm";

/** At least half, so that a typo is an invalid row, while a column of the user's own classes is left out. */
function holdsCategories(sample: string[]): boolean {
  const filled = sample.filter((cell) => !isMissing(cell));
  return filled.filter((cell) => /^[ac]{2}$/i.test(cell)).length * 2 >= filled.length;
}

/** What a table with one compound a row can say of it besides. */
export const FACT_FIELDS: Fields = {
  category: field(
    "Concreteness category",
    named("category|concretenesscategory|conccat", holdsCategories),
    named("concreteness", (sample) => !sample.every(isMissing) && holdsCategories(sample)),
  ),
  frequency: field(
    "Frequency",
    `freq(uency)?(in.+)?|corpusfreq(uency)?|${about(TARGETS.phrase, "freq|frequency|count")}`,
  ),
  example: field("Example sentence", "example|examplesentence|sentence|context"),
  definition: field("Definition", `definition|${about("compound", "definition")}`),
  concreteness: field(
    "Concreteness",
    named(`${CONCRETENESS}|${about("compound", CONCRETENESS)}`, (sample) => !holdsText(sample)),
  ),
  ...Object.fromEntries(
    ROLES_IN_COMPOUND.flatMap((role) => [
      [`${role}-definition`, field(`Definition of the ${role}`, about(TARGETS[role], "definition"))],
      [`${role}-concreteness`, field(`Concreteness of the ${role}`, about(TARGETS[role], CONCRETENESS))],
    ]),
  ),
};

/** Columns that only a table of scores has. Reading it as a list would drop its point. */
const OF_SCORES = /^(annotator|rater|participant|worker)(id)?$|^(const|constituent|aspect)$/;

export const compounds: Kind = {
  name: "compounds",
  synonyms: ["list", "compound-list"],
  label: "Compound list",
  needs: "a compound, or a modifier and a head",
  fields: {
    ...COMPOUND_FIELDS,
    ...LANGUAGE_FIELDS,
    ...FACT_FIELDS,
    // In a list `count` can mean nothing else.
    frequency: field("Frequency", {
      name: new RegExp(`^count$|${FACT_FIELDS.frequency!.signs[0]!.name.source}`),
    }),
  },
  settings: [],
  turn: 0,
  canRead: namesCompounds,
  claims: (table) => !table.columns.some(({ name }) => OF_SCORES.test(headerKey(name))),

  withoutHeader(rows) {
    const isWord = (cell: string): boolean => /^\p{L}[^ _]*$/u.test(cell);
    const closed = (text: string): string => spellingKey(text).replaceAll(" ", "");
    const spellsOut = ({ cells: [whole = "", first = "", second = ""] }: Row): boolean =>
      closed(whole).startsWith(closed(first).slice(0, -1)) &&
      closed(whole).endsWith(closed(second)) &&
      !isNumber(first) &&
      first !== "";
    if (rows.every(({ cells }) => cells.length === 1)) return ["compound"];
    if (rows.every(({ cells }) => cells.length === 2 && cells.every(isWord))) return ["word1", "word2"];
    if (rows.every((row) => row.cells.length === 3 && spellsOut(row))) return ["compound", "word1", "word2"];
    return null;
  },

  read(tables, reading) {
    for (const table of tables) {
      const rows: Row[] = [];
      for (const row of table.rows()) refuseOverCount(table.name, rows.push(row), "compounds");
      if (rows.length === 0) refuse(table.name, "the file holds no compounds.");
      // A header in words that we do not know looks just like such a row.
      if (!table.header && !table.has("compound"))
        reading.note(
          `${table.name}: found no header, so read ${quoted(rows[0]!.cells.join(" "))} as the first compound.`,
        );
      reading.addCompounds(
        readFacts(table, rows, reading, (row) =>
          findOrSplit(readWritten(table, row, reading), row.at, reading),
        ),
      );
    }
  },
};

/** Adds the rows' definitions and concreteness to the bundle, and returns their compounds. */
export function readFacts(
  table: Table,
  rows: Row[],
  reading: Reading,
  wordsOf: (row: Row) => Words,
): CompoundRecord[] {
  const { bundle } = reading;
  const parseFrequency = createFrequencyParser(
    rows.map((row) => ({ text: table.cell(row, "frequency"), at: row.at })),
  );
  const records: CompoundRecord[] = [];
  reading.forEachRow(table, rows, (row) => {
    const { at } = row;
    const { compound, modifier, head } = wordsOf(row);
    for (const [prefix, term] of [
      ["", compound],
      ["modifier-", modifier],
      ["head-", head],
    ] as const) {
      const text = table.cell(row, `${prefix}definition`);
      if (text !== "") bundle.definitions.push({ at, term, position: 0, text, source: "imported" });
      const value = readOnScale(
        table.cell(row, `${prefix}concreteness`),
        CONCRETENESS_SCALE,
        "concreteness",
        at,
      );
      if (value !== null) bundle.concreteness.push({ at, term, value });
    }
    records.push({
      at,
      compound,
      modifier,
      head,
      category: readCategory(table.cell(row, "category"), at),
      frequency: parseFrequency(table.cell(row, "frequency"), at),
      example: table.cell(row, "example") || null,
    });
  });
  return records;
}

function readCategory(cell: string, at: string): Category | null {
  if (isMissing(cell)) return null;
  return (
    CATEGORIES.find((category) => category === cell.toUpperCase()) ??
    refuse(
      at,
      `the category ${quoted(cell)} is not one of ${CATEGORIES.join(", ")}. If the column is not about concreteness, leave it out (${describeOption("map", "category=ignore")}).`,
    )
  );
}
