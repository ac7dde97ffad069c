import { LabError } from "@/lib/errors";
import { db, type Transaction } from "@/lib/platform/database";
import type { Import } from "@/lib/platform/generated/client";
import { type ImportRecord, importRecordSchema } from "./import-record";

/** File names and options can identify raters, so they are returned only if `isAdmin`. */
export function toImportRecord(row: Import, isAdmin: boolean): ImportRecord {
  return importRecordSchema.parse({
    ...row,
    createdAt: row.createdAt.toISOString(),
    ...(!isAdmin && { files: [], decisions: { options: {}, tables: [] } }),
  });
}

/** Newest first. */
export async function listImports(datasetId: string, isAdmin = true): Promise<ImportRecord[]> {
  const rows = await db().import.findMany({ where: { datasetId }, orderBy: { position: "desc" } });
  return rows.map((row) => toImportRecord(row, isAdmin));
}

export async function getImport(datasetId: string, id: string, tx: Transaction = db()): Promise<Import> {
  const row = await tx.import.findFirst({ where: { datasetId, id } });
  if (!row)
    throw new LabError(
      "not-found",
      "This dataset has no import with that id. It may have been undone already.",
    );
  return row;
}
