import { LabError } from "@/lib/errors";
import { formatCount } from "@/lib/wording";

export const MEGABYTE = 1024 * 1024;

/** What one import may hold. docs/importing.md states these. */
export const IMPORT_LIMITS = {
  /** All of its tables together. */
  textBytes: 200 * MEGABYTE,
  jsonBytes: 100 * MEGABYTE,
  /** A workbook is read whole, which takes about ten times this in memory. */
  unzippedWorkbookBytes: 100 * MEGABYTE,
  /** With pictures, and after unzipping. */
  totalBytes: 2000 * MEGABYTE,
  uploadBytes: 200 * MEGABYTE,
  files: 50_000,
  rows: 5_000_000,
  columns: 10_000,
  /** Rows times columns, in JSON and workbooks, where the blank ones take no room in the file. */
  cells: 50_000_000,
  compounds: 500_000,
  judgements: 5_000_000,
  /** Reported or skipped. Reading stops here. */
  invalidRows: 50_000,
  termLength: 200,
  /** Of a column name, and of a cell in a column that is read, such as an example sentence or a definition. */
  textLength: 10_000,
  /** Of any string in a release or a JSON document. A release also holds consent texts and lists of ratings. */
  documentStringLength: 100_000,
  /** Objects and arrays in one JSON text. An empty one takes 3 bytes there and 60 in memory. */
  jsonContainers: 5_000_000,
  imageBytes: 50 * MEGABYTE,
  imagePixels: 50_000_000,
} as const;

export function refuseOverSize(at: string, bytes: number, limit: number, ofWhat: string): void {
  if (bytes > limit) refuseAsTooLarge(at, `${formatCount(limit / MEGABYTE)} MB ${ofWhat}`);
}

export function refuseOverCount(
  at: string,
  count: number,
  what: "files" | "rows" | "columns" | "cells" | "compounds" | "judgements",
): void {
  if (count > IMPORT_LIMITS[what]) refuseAsTooLarge(at, `${formatCount(IMPORT_LIMITS[what])} ${what}`);
}

/** `what` names the text, such as `the example`. */
export function describeOverLength(what: string, text: string, maxLength: number): string {
  return `${what} has ${formatCount(text.length)} characters, which is over the limit of ${formatCount(maxLength)}.`;
}

export function refuseAsTooLarge(at: string, limit: string): never {
  throw new LabError("too-large", `${at}: this is over the limit of ${limit}.`);
}
