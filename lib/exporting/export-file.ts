import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import { LabError } from "@/lib/errors";
import { detailsSchema } from "@/lib/formats/release/manifest";
import { writeCsvTable } from "@/lib/formats/write-csv";
import { type Chunks, type OutputTable, writeJson } from "@/lib/formats/write-table";
import { writeXlsx } from "@/lib/formats/write-xlsx";
import { parseInput } from "@/lib/parse-input";
import { exportAllJson } from "./export-all-json";
import { exportRelease } from "./export-release";
import { EXPORTS, exportTable, type TableName } from "./export-tables";
import { exportVectors } from "./export-vectors";

const TABLE_WRITERS = { csv: writeCsvTable, xlsx: writeXlsx, json: writeJson } satisfies Record<
  string,
  (table: OutputTable) => Chunks
>;

export type TableFormat = keyof typeof TABLE_WRITERS;
export const TABLE_FORMATS = Object.keys(TABLE_WRITERS) as [TableFormat, ...TableFormat[]];

export const MEDIA_TYPES = {
  csv: "text/csv; charset=utf-8",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  json: "application/json",
  zip: "application/zip",
  vec: "text/plain; charset=utf-8",
  txt: "text/plain; charset=utf-8",
  bin: "application/octet-stream",
};

export type ExportName = TableName | "all.json" | "release" | "vectors";
export const EXPORT_NAMES = [...Object.keys(EXPORTS), "all.json", "release", "vectors"] as ExportName[];

export const goldQuery = z.object({
  gold: z.string().optional().describe("A gold's name or id. Without it, the dataset's default."),
});
export const formatQuery = z.object({
  format: z.enum(TABLE_FORMATS).default("json").describe("The file format."),
});

export interface ExportedFile {
  name: string;
  extension: keyof typeof MEDIA_TYPES;
  content: Chunks;
  isEmpty?: boolean;
}

/** The one way out, for the browser, the command line and the API. */
export async function exportFile(what: string, datasetId: string, options: unknown): Promise<ExportedFile> {
  if (!(EXPORT_NAMES as string[]).includes(what))
    throw new LabError("not-found", `The exports are ${EXPORT_NAMES.join(", ")}.`);
  if (what === "vectors") return exportVectors(datasetId, options);
  if (what === "release") {
    const details = parseInput(detailsSchema, options);
    return {
      name: `release-${details.version}`,
      extension: "zip",
      content: await exportRelease(datasetId, details),
    };
  }
  const { gold, format } = parseInput(goldQuery.extend(formatQuery.shape), options);
  if (what === "all.json")
    return { name: "all", extension: "json", content: await exportAllJson(datasetId, { gold }) };
  const table = await exportTable(what as TableName, datasetId, { gold });
  return {
    name: what,
    extension: format,
    content: TABLE_WRITERS[format](table),
    isEmpty: table.rows.length === 0,
  };
}

/** For a compute process, which hands over a file so that the web process never holds the export. */
export async function saveExport(
  what: string,
  datasetId: string,
  options: unknown,
  path: string,
  isForExcel: boolean,
): Promise<Pick<ExportedFile, "name" | "extension">> {
  const { name, extension, content } = await exportFile(what, datasetId, options);
  const file = createWriteStream(path);
  // Without the mark, Excel shows UTF-8 as mojibake. With it, R's read.csv spoils the first header.
  if (isForExcel && extension === "csv") file.write("\ufeff");
  await pipeline(content, file);
  return { name, extension };
}
