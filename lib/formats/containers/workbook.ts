import { messageOf } from "@/lib/errors";
import { cleanText } from "@/lib/semantics/spelling";
import { quoted } from "@/lib/wording";
import { refuse, type SourceFile } from "../bundle";
import { stemOf } from "../file-names";
import { IMPORT_LIMITS, refuseOverCount } from "../limits";
import { unmistakable } from "../write-table";
import { type Grid, rowOf } from "./grid";
import { listZip } from "./zip";

/** An empty list takes the memory of so many cells. */
const CELLS_A_LIST = 4;

export function isWorkbook({ bytes }: SourceFile): boolean {
  return [0x50, 0x4b, 3, 4].every((byte, index) => bytes[index] === byte);
}

/** One grid for each sheet that holds anything. */
export async function workbookGrids({ path, bytes }: SourceFile): Promise<Grid[]> {
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>]);
  // The workbook library unpacks without a limit, so each part is first held to its stated size.
  let cells = 0;
  for (const part of await listZip(path, blob, IMPORT_LIMITS.unzippedWorkbookBytes))
    refuseOverCount(path, (cells += countCells(path, Buffer.from(await part.read()))), "cells");

  // This entry point goes by the zip's directory, as that check did. The one for Node does not.
  const { default: readXlsxFile } = await import("read-excel-file/universal");
  const sheets = await readXlsxFile(blob).catch((error: unknown) =>
    refuse(path, `this cannot be read as an .xlsx workbook (${messageOf(error)}).`),
  );
  const filled = sheets.filter(({ data }) => data.length > 0);
  return filled.map(({ sheet, data }): Grid => {
    const name = filled.length > 1 ? `${path}, sheet ${sheet}` : path;
    return {
      name,
      title: filled.length > 1 ? sheet : stemOf(path),
      *rows() {
        for (const [index, values] of data.entries()) {
          const row = rowOf(`${name}, row ${index + 1}`, values.map(textOf));
          if (row) yield row;
        }
      },
    };
  });
}

/** The library fills a sheet with blanks up to its farthest value, and makes a list for every row. */
function countCells(path: string, part: Buffer): number {
  if (!part.includes("sheetData")) return 0;
  let [rows, filledRows, filledColumns] = [0, 0, 0];
  for (const [tag] of part.toString("latin1").matchAll(/<(?:\w+:)?(?:c|row)\s[^<>]*>/g)) {
    const place = /\sr\s*=\s*["']([^"']*)/.exec(tag)?.[1];
    if (place === undefined) continue;
    const [, letters = "", row] =
      /^([A-Z]{0,3})(\d{1,7})$/.exec(place) ?? refuse(path, `${quoted(place)} is not the place of a cell.`);
    rows = Math.max(rows, Number(row));
    if (letters === "" || tag.endsWith("/>")) continue;
    const column = [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0);
    filledRows = Math.max(filledRows, Number(row));
    filledColumns = Math.max(filledColumns, column);
  }
  return filledRows * filledColumns + CELLS_A_LIST * rows;
}

function textOf(value: unknown): string {
  if (value instanceof Date) return formatTimestamp(value);
  if (typeof value === "string") return cleanText(value.replaceAll("\0", ""));
  return typeof value === "number" || typeof value === "boolean" ? String(unmistakable(value)) : "";
}

/** `2026-03-01 10:10:23`, or only the date at midnight. A workbook stores days as floats, hence the rounding. */
function formatTimestamp(value: Date): string {
  const rounded = new Date(Math.round(value.getTime() / 1000) * 1000);
  if (Number.isNaN(rounded.getTime())) return "#DATE";
  return rounded
    .toISOString()
    .replace(/T00:00:00\.000Z|\.000Z/, "")
    .replace("T", " ");
}
