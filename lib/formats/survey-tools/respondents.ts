// Who gave a row of answers. A name never depends on the file's name, so that a second download repeats it.
import type { Row } from "../containers/grid";
import type { Table } from "../table";
import { hashTexts } from "./hash-texts";

/** Two people are unlikely to agree on this many answers by chance. */
export const MIN_DISTINCTIVE_ANSWER_COUNT = 20;
const MAX_LABEL_LENGTH = 80;
/** A URL parameter that the recruitment platform did not fill in. */
const PLACEHOLDER = /^(\{\{.*\}\}|\$\{.*\}|undefined)$/;
/** Serial numbers restart in every form and batch. */
const SERIAL_NUMBER = /^\d{1,6}$/;
const PROVISIONAL_NAME = /^(?<basis>submitted|id|row) (?<label>.+) #(?<batch>[\da-f]{10})-(?<row>\d+)$/;
/** The name under which earlier releases stored a respondent: the file and the line or row. */
const LOCATION_NAME = /^(?<batch>.+), (?:line|row) (?<line>\d+)$/;

/** A respondent without a unique id. Only the answers can confirm that two of these are one person. */
export interface ProvisionalName {
  basis: "submitted" | "id" | "row" | "line";
  /** The timestamp, serial number, row number or line number. */
  label: string;
  /** The hash or name of the table that the respondent came from. */
  batch: string;
  /** Among the table's data rows, from 1. */
  rowNumber: number;
}

export function parseProvisionalName(name: string): ProvisionalName | null {
  const { basis, label, batch, row } = PROVISIONAL_NAME.exec(name)?.groups ?? {};
  if (basis) return { basis, label, batch, rowNumber: Number(row) } as ProvisionalName;
  const location = LOCATION_NAME.exec(name)?.groups;
  return location
    ? { basis: "line", label: location.line!, batch: location.batch!, rowNumber: Number(location.line) - 1 }
    : null;
}

/** The row's unique identifiers as written. An earlier import may have named the respondent by any of them. */
export function listRespondentIds(table: Table, row: Row): string[] {
  const [id, email] = [table.cell(row, "response-id"), table.cell(row, "email")];
  return [SERIAL_NUMBER.test(id) ? "" : id, email.includes("@") ? email : ""].filter(Boolean);
}

/** The row's rater id or email address, or "" if it has neither. */
export function getPersonId(table: Table, row: Row): string {
  const rater = table.cell(row, "rater");
  if (rater !== "" && !PLACEHOLDER.test(rater)) return rater;
  const email = table.cell(row, "email");
  return email.includes("@") ? email.toLowerCase() : "";
}

/** Names the respondent of each of `rows`, in a table with a column for each question. */
export function nameRespondents(table: Table, rows: Row[]): string[] {
  const questions = table.columnsOf("question");
  let batch: string | undefined;
  function hashTable(): string {
    const parts = [questions.map(({ question }) => question), ...rows.map(({ cells }) => cells)];
    return hashTexts(
      parts.map((part) => JSON.stringify(part)),
      10,
    );
  }
  const namesByContent = new Map<string, string>();
  return rows.map((row, index) => {
    const [id, timestamp] = [table.cell(row, "response-id"), table.cell(row, "timestamp")];
    const uniqueId = getPersonId(table, row) || (SERIAL_NUMBER.test(id) ? "" : id);
    if (uniqueId !== "") return uniqueId;
    const label = id
      ? `id ${id}`
      : timestamp
        ? `submitted ${timestamp.slice(0, MAX_LABEL_LENGTH)}`
        : `row ${index + 1}`;
    const name = `${label} #${(batch ??= hashTable())}-${index + 1}`;
    // Identical rows are one response only if chance cannot explain them.
    const isDistinctive =
      id !== "" ||
      /:\d\d:\d\d/.test(timestamp) ||
      (timestamp !== "" && questions.length >= MIN_DISTINCTIVE_ANSWER_COUNT);
    if (!isDistinctive) return name;
    const content = JSON.stringify(row.cells);
    if (!namesByContent.has(content)) namesByContent.set(content, name);
    return namesByContent.get(content)!;
  });
}
