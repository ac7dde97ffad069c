import { mean } from "@/lib/stats/moments";
import type { Row } from "./containers/grid";
import { isMissing, isNumber, readDecimal } from "./numbers";
import type { Column, Table } from "./table";

const AGGREGATE =
  "(sub)?totals?|sums?|means?|averages?|avg|median|std|stdev|std\\.? ?dev\\.?|standard deviation|overall|" +
  "(grand|overall) (total|mean|average)|total (général|general|geral)|totale|totaal|" +
  "(mean|average|avg\\.?|median|total|overall) (rating|score|value)s?|column (total|mean|average)s?|" +
  "all (compounds|items|raters|participants)|" +
  "summe|gesamt(summe|ergebnis)?|mittelwert|durchschnitt|moyenne|somme|média|promedio|gemiddelde";
const createLabelPattern = (labels: string): RegExp => new RegExp(`^(${labels})( ?\\([^()]*\\))? ?:?$`, "i");
const SUMMARY_LABEL = createLabelPattern(`${AGGREGATE}|sd|min|max|minimum|maximum|count`);
/** Without the labels that are also names or initials, such as `Max` and `SD`. */
const SUMMARY_RATER = createLabelPattern(AGGREGATE);
const MAX_LABEL_LENGTH = 50;
/** A mean may be rounded to one decimal. */
const MEAN_TOLERANCE = 0.051;
const FORMULA_ERROR = /^#.+[!?]$/;

const isSummaryLabel = (cell: string): boolean => cell.length <= MAX_LABEL_LENGTH && SUMMARY_LABEL.test(cell);
const isCapitalised = (text: string): boolean => /^\p{Lu}/u.test(text);

/** Returns a test for the rows of totals and averages that people add in a spreadsheet. */
export function createSummaryRowTest(table: Table): (row: Row) => boolean {
  const subject = table.columns.find(({ field }) => field === "compound" || field === "term");
  const partFields = ["modifier", "head", "word1", "word2", "constituent"].filter((field) =>
    table.has(field),
  );
  const { sample = [] } = subject ?? {};
  const listsSingleWords =
    subject?.field === "term" ||
    (partFields.length === 0 && sample.filter((cell) => !/[ _-]/.test(cell)).length * 2 > sample.length);
  const hasLowercaseEntries = sample.filter(isCapitalised).length * 2 <= sample.length;

  return (row) => {
    const { cells } = row;
    const entry = subject ? (cells[subject.index] ?? "") : "";
    if (isSummaryLabel(entry)) {
      if (partFields.length > 0) return !partFields.some((field) => isPartOf(table.cell(row, field), entry));
      // `grand total` is also a compound and `average` a word, so there the label must stand out by its case.
      const couldBeEntry = listsSingleWords || / \p{L}/u.test(entry);
      return !couldBeEntry || entry.endsWith(":") || (isCapitalised(entry) && hasLowercaseEntries);
    }
    const rater = table.cell(row, "rater");
    if (rater.length <= MAX_LABEL_LENGTH && SUMMARY_RATER.test(rater)) return true;
    const index = cells.findIndex((cell) => cell !== "");
    return (
      index !== subject?.index &&
      isSummaryLabel(cells[index]!) &&
      !(cells[index] === rater && /^(min|max)$/i.test(rater)) &&
      cells.slice(index + 1).every((cell) => isMissing(cell) || isNumber(cell) || FORMULA_ERROR.test(cell))
    );
  };
}

/**
 * Whether the last of `rows` is an unlabelled row of averages: the other rows hold whole numbers in `columns`, and it
 * holds their means, at least one of them fractional.
 */
export function endsWithAverages(rows: Row[], columns: Column[]): boolean {
  const readValues = (selectedRows: Row[], { index }: Column): number[] =>
    selectedRows.flatMap(({ cells, at }) => {
      const cell = cells[index] ?? "";
      return isNumber(cell) && !isMissing(cell) ? (readDecimal(cell, "rating", at) ?? []) : [];
    });
  const averages = columns.map((column) => readValues(rows.slice(-1), column)[0]);
  return (
    averages.some((average) => average !== undefined && !Number.isInteger(average)) &&
    columns.every((column, index) => {
      const [average, values] = [averages[index], readValues(rows.slice(0, -1), column)];
      return (
        average === undefined ||
        (values.every(Number.isInteger) && Math.abs(mean(values) - average) <= MEAN_TOLERANCE)
      );
    })
  );
}

/** `Mittelwert` with the head `Wert` is a compound. */
function isPartOf(part: string, entry: string): boolean {
  return part !== "" && part.length < entry.length && entry.toLowerCase().includes(part.toLowerCase());
}
