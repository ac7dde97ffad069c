import { isLabError, LabError } from "@/lib/errors";
import { listFirst, plural, quoted } from "@/lib/wording";
import { addToBundle, type Bundle, type CompoundRecord, emptyBundle, type FoundFile } from "./bundle";
import type { Catalogue } from "./catalogue";
import type { Row } from "./containers/grid";
import { countRatings, DroppedRatings } from "./dropped-ratings";
import { InvalidRows } from "./invalid-rows";
import { IMPORT_LIMITS, refuseOverCount } from "./limits";
import type { Table } from "./table";

const EXAMPLES_SHOWN = 5;
// What can come along when a list is copied from a document or a web page.
const MARKUP = /<\/?[a-z][^>]*>|&#?\w+;|\*\*/i;

/** Makes a note from how often something happened, such as "3 rows", and from a few examples. */
type Wording = (counted: (singular: string, many?: string) => string, examples: string) => string;

/** What the readers of one import share. */
export class Reading {
  readonly bundle: Bundle = emptyBundle();
  /** Picture files that no manifest has claimed yet. */
  readonly pictures = new Set<FoundFile>();
  readonly droppedRatings = new DroppedRatings();
  /** `readFiles` carries these over from one pass to the next. */
  invalidRows = new InvalidRows();
  private readonly tallies = new Map<string, { count: number; examples: string[]; word: Wording }>();

  constructor(
    public language: string,
    readonly catalogue: Catalogue,
    /** Where the user says that the head stands. */
    readonly head?: "first" | "last",
    /** Neither the user nor stored compounds fix `language`, so a column of the files may set it. */
    readonly isLanguageDefault = false,
  ) {}

  add(more: Bundle): void {
    addToBundle(this.bundle, more);
    this.catalogue.add(more.compounds);
  }

  addCompounds(compounds: CompoundRecord[]): void {
    for (const record of compounds) {
      this.bundle.compounds.push(record);
      if (!MARKUP.test(record.compound)) continue;
      this.tally(
        "markup",
        `${quoted(record.compound)} (${record.at})`,
        (counted, examples) =>
          `Kept HTML or Markdown as plain text in ${counted("compound")}, and annotators will see it so: ${examples}.`,
      );
    }
    this.catalogue.add(compounds);
    refuseOverCount(compounds.at(-1)?.at ?? "", this.catalogue.size, "compounds");
  }

  /**
   * Calls `visit` for each row that is not known to be invalid. If it throws a validation error, the row is
   * recorded as invalid and iteration continues. `visit` need not undo its side effects: `readFiles` discards
   * a pass that finds invalid rows.
   */
  forEachRow(table: Table, rows: Iterable<Row>, visit: (row: Row) => void): void {
    for (const row of rows) this.visitRow(table, row, visit);
  }

  /** `forEachRow` for one row. */
  visitRow(table: Table, row: Row, visit: (row: Row) => void): void {
    if (this.invalidRows.has(row.at)) return;
    try {
      visit(row);
    } catch (error) {
      if (!isLabError(error) || error.code !== "invalid") throw error;
      this.addInvalidRow(table, row, error.message);
    }
  }

  /** `message` starts with the row's location. */
  addInvalidRow(table: Table, row: Row, message: string): void {
    this.invalidRows.add(table.name, row.at, message, countRatings(table, row));
    if (this.invalidRows.size <= IMPORT_LIMITS.invalidRows) return;
    throw new LabError(
      "too-large",
      this.invalidRows.describeAll("Reading stopped there. Check the columns and the scale."),
    );
  }

  note(text: string): void {
    if (!this.bundle.notes.includes(text)) this.bundle.notes.push(text);
  }

  /** Counts something that may happen a million times and gets one note. */
  tally(topic: string, example: string, word: Wording): void {
    let tally = this.tallies.get(topic);
    if (!tally) this.tallies.set(topic, (tally = { count: 0, examples: [], word }));
    tally.count++;
    if (tally.examples.length <= EXAMPLES_SHOWN && !tally.examples.includes(example))
      tally.examples.push(example);
  }

  /** Such as `Left out 2 words that the dataset lacks: "a", "b".` */
  leaveOut(thing: string, reason: string, example: string): void {
    this.tally(
      `${thing} ${reason}`,
      quoted(example),
      (counted, examples) => `Left out ${counted(thing)} ${reason}: ${examples}.`,
    );
  }

  skipBlank(thing: string): void {
    this.tally(`blank ${thing}`, "", (counted) => `Skipped ${counted(`blank ${thing}`)}.`);
  }

  finish(): Bundle {
    for (const { count, examples, word } of this.tallies.values()) {
      const shown = listFirst(examples, EXAMPLES_SHOWN);
      this.note(word((singular, many) => plural(count, singular, many), shown));
    }
    return this.bundle;
  }
}
