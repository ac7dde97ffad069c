import { describeOption } from "@/lib/option-names";
import { primaryLanguage } from "@/lib/semantics/spelling";
import { listFirst, quoted } from "@/lib/wording";
import { refuse } from "./bundle";
import { field, named } from "./kinds/column-names";
import type { Fields } from "./kinds/kind";
import type { Reading } from "./reading";
import { type Column, labelOf, type Table } from "./table";

const LANGUAGE_HEADER =
  "(compound|item|stimulus|target|word|term)?(language|lang|lng)(code|id|name|tag)?|locale|sprache|langue|idioma|língua|lingua|taal";
const NAME_LOCALES = ["en", "de", "fr", "es", "pt", "it", "nl"];
const MAX_LISTED_LANGUAGES = 5;
const MAX_NAME_LENGTH = 60;
const SUBJECT_FIELDS = ["compound", "term", "modifier", "head", "word1", "word2"];

const createDisplayNames = (locale: string): Intl.DisplayNames =>
  new Intl.DisplayNames(locale, { type: "language", fallback: "none" });

let codesByName: Map<string, string> | undefined;

/** The names of the ISO 639-1 languages in `NAME_LOCALES` and in each language itself. */
function indexLanguageNames(): Map<string, string> {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const common = NAME_LOCALES.map(createDisplayNames);
  const index = new Map<string, string>();
  for (const code of letters.flatMap((first) => letters.map((second) => first + second)))
    if (common[0]!.of(code))
      for (const names of [...common, createDisplayNames(code)])
        index.set((names.of(code) ?? code).toLowerCase(), primaryLanguage(code));
  return index;
}

/** The primary language code for a cell such as `de`, `deu`, `pt_BR`, `German` or `English (UK)`. */
function parseLanguage(cell: string): string | undefined {
  if (cell.length > MAX_NAME_LENGTH || /^na$/i.test(cell)) return undefined;
  const code = /^([a-z]{2,3})([-_][a-z\d]{2,4})*$/i.exec(cell)?.[1];
  if (code && createDisplayNames("en").of(code)) return primaryLanguage(code);
  codesByName ??= indexLanguageNames();
  const name = cell.toLowerCase().replace(/ ?\(.*/, "");
  // As in `Brazilian Portuguese`.
  return codesByName.get(name) ?? codesByName.get(name.split(" ").at(-1)!);
}

export const LANGUAGE_FIELDS: Fields = {
  language: {
    ...field(
      "Language",
      named(LANGUAGE_HEADER, (sample) => sample.some((cell) => parseLanguage(cell) !== undefined)),
    ),
    repeats: true,
  },
};

interface StatedLanguage {
  code: string;
  cell: string;
  at: string;
  column: Column;
}

/** The distinct languages in a table's language column, each with its first row. */
function listLanguages(table: Table): StatedLanguage[] {
  const [column] = table.columnsOf("language");
  if (!column) return [];
  const codesByCell = new Map<string, string | undefined>();
  const languages = new Map<string, StatedLanguage>();
  const firstCodes = new Map<string, string>();
  const multilingualSubjects = new Set<string>();
  for (const row of table.rows()) {
    const cell = row.cells[column.index] ?? "";
    if (!codesByCell.has(cell)) codesByCell.set(cell, parseLanguage(cell));
    const code = codesByCell.get(cell);
    if (!code) continue;
    if (!languages.has(code)) languages.set(code, { code, cell, at: row.at, column });
    if (!table.has("rater")) continue;
    const subject = SUBJECT_FIELDS.map((field) => table.cell(row, field)).join("\t");
    if (!firstCodes.has(subject)) firstCodes.set(subject, code);
    else if (firstCodes.get(subject) !== code) multilingualSubjects.add(subject);
  }
  // If most compounds are rated under several languages, the column holds each rater's own language.
  return multilingualSubjects.size * 2 > firstCodes.size ? [] : [...languages.values()];
}

/**
 * A dataset has one language, which decides where the head is. Throws if the tables' language columns name
 * several, or another than the dataset's. A dataset whose language is only the default takes the one named.
 */
export function applyLanguageColumns(tables: Table[], reading: Reading): void {
  const languages = tables.flatMap(listLanguages);
  const [first] = languages;
  if (!first) return;
  const describeIgnore = ({ column }: StatedLanguage): string =>
    `If the column is not about the compounds, leave it out (${describeOption("map", `${column.name}=ignore`)}).`;
  const other = languages.find(({ code }) => code !== first.code);
  if (other) {
    const cells = [...new Set(languages.map(({ cell }) => quoted(cell)))];
    refuse(
      other.at,
      `the column ${labelOf(other.column)} names more than one language (${listFirst(cells, MAX_LISTED_LANGUAGES)}), and a dataset has only one. Import each language into its own dataset by filtering the rows (${describeOption("where", `${first.column.name}=${first.cell}`)}). ${describeIgnore(other)}`,
    );
  }
  if (first.code === primaryLanguage(reading.language)) return;
  if (!reading.isLanguageDefault)
    refuse(
      first.at,
      `the column ${labelOf(first.column)} gives the language ${quoted(first.cell)}, but the dataset's language is ${reading.language}. Import the file into another dataset. ${describeIgnore(first)}`,
    );
  reading.language = reading.bundle.language = first.code;
  reading.note(
    `${first.at}: took the dataset's language, ${first.code}, from the column ${labelOf(first.column)}.`,
  );
}
