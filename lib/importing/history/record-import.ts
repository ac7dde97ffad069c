import { createHash } from "node:crypto";
import type { FoundFile } from "@/lib/formats/bundle";
import { mayHoldTables } from "@/lib/formats/file-names";
import type { TablePreview } from "@/lib/formats/table-preview";
import { toStorableJson } from "@/lib/platform/storable-json";
import { sha256 } from "@/lib/platform/tokens";
import type { FoundSource } from "../find-sources";
import type { ImportSession } from "../import-session";
import type { ImportKind, ImportRecord } from "./import-record";

/** Where a bundle came from. */
export interface ImportOrigin {
  kind: ImportKind;
  /** The member's name. Undefined for the command line. */
  actor?: string;
  sources?: FoundSource[];
  /** The request body of a push. */
  body?: Uint8Array;
  options?: object;
  tables?: TablePreview[];
}

type FileRecord = ImportRecord["files"][number];

/** The files that an import read. `imageHashes` has those of its images, which are not read again. */
export async function hashSourceFiles(
  { sources = [], body }: ImportOrigin,
  imageHashes: Map<FoundFile, string>,
): Promise<FileRecord[]> {
  const records: FileRecord[] = body
    ? [{ path: "request body", size: body.length, sha256: sha256(body) }]
    : [];
  for (const { isFolder, files, vectorFiles } of sources) {
    for (const file of files) {
      const { path, size } = file;
      const imageHash = imageHashes.get(file);
      if (imageHash) records.push({ path, size, sha256: imageHash });
      else if (!isFolder || mayHoldTables(path)) records.push(await hashFile(file));
    }
    for (const { file } of vectorFiles) records.push(await hashFile(file));
  }
  return records;
}

async function hashFile(file: FoundFile): Promise<FileRecord> {
  const hash = createHash("sha256");
  for await (const chunk of file.stream?.() ?? [await file.read()]) hash.update(chunk);
  return { path: file.path, size: file.size, sha256: hash.digest("hex") };
}

/** Inserts the import's row, which its judgement claims refer to. `finishImportRecord` completes it. */
export async function startImportRecord(
  { tx, datasetId, importId }: ImportSession,
  { kind, actor, options = {}, tables = [] }: ImportOrigin,
  files: FileRecord[],
): Promise<void> {
  const decisions: ImportRecord["decisions"] = {
    options: { ...options },
    // Without the sample rows and the unused columns, which can identify raters.
    tables: tables.map(({ names, kind, columns }) => ({
      names,
      kind,
      columns: columns.flatMap(({ name, field }) => (field ? [{ name, field }] : [])),
    })),
  };
  const defaultGold = await tx.gold.findFirst({ where: { datasetId, isDefault: true } });
  await tx.import.create({
    data: {
      id: importId,
      datasetId,
      kind,
      actor,
      files: toStorableJson(files),
      decisions: toStorableJson(decisions),
      summary: {},
      previousDefaultGoldId: defaultGold?.id,
    },
  });
}

/** The notes are not stored, since they quote cells such as raters' names. */
export async function finishImportRecord({
  tx,
  importId,
  counts,
  changes,
  claims,
}: ImportSession): Promise<void> {
  await tx.import.update({
    where: { id: importId },
    data: { summary: toStorableJson({ counts, changes }) },
    select: { id: true },
  });
  await claims.flush();
}
