import type { Grid, Row } from "../containers/grid";

export type ColumnMatcher = (name: string) => boolean;

/** An export's header and data rows. Rows are read from the start on each call. */
export interface ExportTable {
  header: Row;
  /** Question texts from a second header row, by column index. */
  descriptions?: string[];
  rows(): Iterable<Row>;
}

/** Decides from one column whether a row counts. */
export interface StatusRule {
  column: ColumnMatcher;
  /** Returns why the row is excluded, null if it counts, or undefined if `cell` is not a known status. */
  getExclusionReason(cell: string): string | null | undefined;
  /** The excluded rows are not meant as ratings, so they are not counted among the dropped ratings. */
  marksNonItems?: boolean;
}

/** The profile of one tool's exports. To add one, write its file and list it in the registry. */
export interface SurveyTool {
  name: string;
  /** Whether `header` has the tool's signature columns. */
  matches(header: string[], nextRow: string[]): boolean;
  /** Other files have the signature too, so the profile applies only to a table of ratings. */
  hasWeakSignature?: boolean;
  /** The export logs every screen, including those that rate no compound. */
  logsAllScreens?: boolean;
  /** Columns by the field that they hold, such as `rater` or `timestamp`. */
  fields?: Record<string, ColumnMatcher>;
  statusRules?: StatusRule[];
  metadata: ColumnMatcher;
  /** Columns that may hold the rating, whatever the study named them. */
  responses?: ColumnMatcher;
  /** Columns that name the input element, which studies may name after the aspect. */
  elementNames?: ColumnMatcher;
  /** Converts the tool's layout to one header row above data rows. `grid` is the unconverted file. */
  normalize?(table: ExportTable, grid: Grid): ExportTable;
  /** Converts the entries of the tool's JSON export to flat records, or returns null for other JSON. */
  flattenJson?(entries: Record<string, unknown>[]): Record<string, unknown>[] | null;
}

/** The name's letters and digits in lower case. Unlike `headerKey`, it retains the prefixes `Input.` and `Answer.`. */
export function getColumnKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Matches columns whose key equals one of the regular expressions in `patterns`. */
export function matchKeys(...patterns: string[]): ColumnMatcher {
  const expression = new RegExp(`^(${patterns.join("|")})$`);
  return (name) => expression.test(getColumnKey(name));
}

/** Whether `header` has a column for each of `patterns`. */
export function hasColumns(header: string[], ...patterns: string[]): boolean {
  return patterns.every((pattern) => header.some(matchKeys(pattern)));
}

/** Spreadsheets translate booleans when they save a file, and labs write yes and no in their own language. */
export function parseBoolean(cell: string): boolean | undefined {
  if (/^(true|t|1|yes|y|wahr|vrai|verdadero|verdadeiro|vero|waar|ja|oui|s[iíì]|sim)$/i.test(cell))
    return true;
  return /^(false|f|0|no|n|falsch|faux|falso|onwaar|nein|non|não|nee)$/i.test(cell) ? false : undefined;
}
