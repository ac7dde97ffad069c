import { mkdir, open, stat } from "node:fs/promises";
import { join } from "node:path";
import type pg from "pg";
import { type CopyToStreamQuery, to as copyTo } from "pg-copy-streams";
import { isLabError, LabError, messageOf } from "@/lib/errors";
import type { ZipEntry } from "@/lib/formats/write-zip";
import { inBatches } from "@/lib/in-batches";
import { getSoundBlob } from "../blobs";
import { homePath } from "../config";
import { databaseUrl } from "../database";
import { appliedMigrations } from "../migrate";
import { withSession } from "../session";
import { listReferencedBlobs } from "./blob-references";
import { listTables, quoteNames, readSequences } from "./catalogue";
import {
  type BackupSummary,
  blobEntry,
  FORMAT,
  MANIFEST,
  type Manifest,
  summariseManifest,
  tableEntry,
} from "./manifest";
import { buildSanitizedQuery } from "./sanitize-table";
import { readSeal, writeSealedZip } from "./sealed-zip";
import { surveyFiles } from "./survey-files";

export const BLOBS_AT_ONCE = 8;

export interface BackupOptions {
  /** A file, or a folder to name one in. By default, `directory`. */
  to?: string;
  /** Created if it is missing. By default, `backups` in the lab's home. */
  directory?: string;
  /** The file's name in that folder. By default it has the time. */
  name?: string;
  withCorpora?: boolean;
  /** Names a backup that lacks files `NAME.incomplete.zip`, even if it would replace no other. */
  marksIncomplete?: boolean;
  signal?: AbortSignal;
  /** Hears of each entry before it is read. */
  onEntry?: (path: string) => unknown;
}

/** Saves the lab as it is at one moment, at whatever version its database is. Work goes on meanwhile. */
export async function writeBackup(options: BackupOptions = {}): Promise<BackupSummary> {
  const { to, name = `compoundlab-${timeInName()}.zip`, withCorpora = true, signal, onEntry } = options;
  const { directory = homePath("backups"), marksIncomplete = false } = options;
  const isFolder = to === undefined || (await stat(to).catch(() => undefined))?.isDirectory();
  const file = isFolder ? join(to ?? directory, name) : to;
  try {
    if (to === undefined) await mkdir(directory, { recursive: true, mode: 0o700 });
    const isReplacing = await holdsBackup(file);
    return await withSession(databaseUrl(), async (client) => {
      const snapshot = new Snapshot(client, withCorpora);
      async function* entries(): AsyncGenerator<ZipEntry> {
        for await (const entry of snapshot.entries()) {
          await onEntry?.(entry.path);
          yield entry;
        }
      }
      // One that lacks files must not take the place of one that may have them.
      const finalPath = (): string =>
        (isReplacing || marksIncomplete) && snapshot.missing.length > 0
          ? `${file.replace(/\.zip$/, "")}.incomplete.zip`
          : file;
      const bytes = await writeSealedZip(file, entries(), { signal, finalPath });
      const { manifest, pictures, corpusFiles } = snapshot;
      return { file: finalPath(), bytes, pictures, corpusFiles, ...summariseManifest(manifest!) };
    });
  } catch (error) {
    if (isLabError(error) || signal?.aborted) throw error;
    throw new LabError("unavailable", `No backup was written to ${file}: ${messageOf(error)}`);
  }
}

export function timeInName(): string {
  return new Date().toISOString().replace(/[:.]/g, "-");
}

/** Refuses a path that holds anything else. */
async function holdsBackup(path: string): Promise<boolean> {
  const facts = await stat(path).catch(() => undefined);
  if (!facts || (facts.isFile() && facts.size === 0)) return false;
  const file = facts.isFile() && (await open(path));
  if (!file || (await readSeal(file).finally(() => file.close())) === null)
    throw new LabError("conflict", `${path} exists and is not a backup. Choose another name.`);
  return true;
}

class Snapshot {
  manifest: Manifest | undefined;
  pictures = 0;
  corpusFiles = 0;
  readonly missing: string[] = [];

  constructor(
    private readonly client: pg.Client,
    private readonly withCorpora: boolean,
  ) {}

  async *entries(): AsyncGenerator<ZipEntry> {
    const { client } = this;
    const names = (await listTables(client)).map(({ name }) => name);
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    // Before the snapshot, which does not protect against TRUNCATE and ALTER. Nothing else waits for this lock.
    await client.query(`LOCK TABLE ${quoteNames(...names)} IN ACCESS SHARE MODE`);
    const { now } = (await client.query<{ now: Date }>("SELECT now()")).rows[0]!;
    const tables = await listTables(client);
    const [migrations, sequences] = [await appliedMigrations(client), await readSequences(client)];
    const hashes = await listReferencedBlobs(client, tables);
    const { paths, leftOut } = await surveyFiles(client, tables, this.withCorpora);

    const copies: CopyToStreamQuery[] = [];
    for (const table of tables)
      copies.push(copyTo(`COPY (${await buildSanitizedQuery(client, table)}) TO STDOUT`));
    async function* start(copy: CopyToStreamQuery): AsyncGenerator<Uint8Array> {
      yield* client.query(copy);
    }
    for (const [place, { name }] of tables.entries())
      yield { path: tableEntry(name), content: start(copies[place]!) };
    await client.query("COMMIT");

    // A blob is stored before any row refers to it, and never changes.
    yield* this.blobs(hashes);
    yield* this.files(paths);
    this.manifest = {
      ...{
        format: FORMAT,
        takenAt: now.toISOString(),
        migrations,
        sequences,
        leftOut,
        missing: this.missing,
      },
      tables: tables.map((table, place) => ({ ...table, rows: copies[place]!.rowCount })),
    };
    yield { path: MANIFEST, content: [JSON.stringify(this.manifest, null, 1)] };
  }

  /** One lost file must not cost the lab its backup of everything else. */
  private async *blobs(hashes: string[]): AsyncGenerator<ZipEntry> {
    for (const batch of inBatches(hashes, BLOBS_AT_ONCE)) {
      const read = await Promise.allSettled(batch.map((hash) => getSoundBlob(hash)));
      for (const [place, result] of read.entries()) {
        const hash = batch[place]!;
        if (result.status === "rejected")
          this.missing.push(`${blobEntry(hash)}: ${messageOf(result.reason)}`);
        else {
          this.pictures++;
          yield { path: blobEntry(hash), content: [result.value], isStored: true };
        }
      }
    }
  }

  private async *files(paths: string[]): AsyncGenerator<ZipEntry> {
    for (const path of paths) {
      const file = await open(homePath(path)).catch(
        (error: unknown) => void this.missing.push(`${path}: ${messageOf(error)}`),
      );
      if (!file) continue;
      this.corpusFiles++;
      // They run to gigabytes, and are mostly compressed already or will not compress.
      yield { path, content: file.createReadStream({ highWaterMark: 2 ** 20 }), isStored: true };
    }
  }
}
