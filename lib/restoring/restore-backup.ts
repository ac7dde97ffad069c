import pRetry from "p-retry";
import type pg from "pg";
import { isLabError, LabError, messageOf } from "@/lib/errors";
import { hasData, readSequences } from "@/lib/platform/backup/catalogue";
import { type BackupSummary, summariseManifest } from "@/lib/platform/backup/manifest";
import { timeInName, writeBackup } from "@/lib/platform/backup/write-backup";
import {
  encryptStoredCredentials,
  listUndecryptableCredentials,
  type UndecryptableCredential,
} from "@/lib/platform/credentials/stored-credentials";
import { databaseUrl } from "@/lib/platform/database";
import { LEASE_NAME } from "@/lib/platform/embedded-postgres/lease";
import { lockOutStarts } from "@/lib/platform/migrate";
import { closeConnections } from "@/lib/platform/open-lab";
import { withSession } from "@/lib/platform/session";
import { plural, quoted } from "@/lib/wording";
import { loadTables } from "./load-tables";
import type { Backup } from "./open-backup";
import { refuseStrayPaths } from "./refuse-stray-paths";
import { draftFiles, placeFiles, removeDrafts, storeBlobs } from "./restore-files";
import { type Paused, settleRestored } from "./settle-restored";
import { swapSchema } from "./swap-schema";

/** The restored lab is built here, out of sight, and takes the old one's place in one transaction. */
const DRAFT_SCHEMA = "compoundlab_restoring";
const DROP_DRAFT = `DROP SCHEMA IF EXISTS ${DRAFT_SCHEMA} CASCADE`;

export interface RestoreSummary extends BackupSummary, Paused {
  /** The backup of the lab that was replaced. */
  replacedLab: string | null;
  /** To be entered again, unless this machine gets the original encryption key. */
  undecryptableCredentials: UndecryptableCredential[];
}

/** Makes the open lab what the backup holds, paused. If it fails, the lab is as it was. */
export async function restoreBackup(
  backup: Backup,
  { replace = false, signal }: { replace?: boolean; signal?: AbortSignal } = {},
): Promise<RestoreSummary> {
  // They would count as another program's, and what they have prepared is about to go.
  await closeConnections();
  return withSession(databaseUrl(), async (lock) => {
    await lockOutStarts(lock);
    await requireUnused(lock);
    const replacedLab = (await hasData(lock)) ? await backUpReplaced(replace, signal) : null;
    try {
      // In a session of its own, whose end undoes whatever it was in the middle of.
      const { foreignTables, ...result } = await withSession(databaseUrl(), (client) =>
        build(client, backup, signal),
      );
      const { file, bytes, manifest, blobs, files } = backup;
      const { leftOut, ...summary } = summariseManifest(manifest);
      return {
        ...{ file, bytes, pictures: blobs.size, corpusFiles: files.size, ...summary, ...result, replacedLab },
        leftOut: [
          ...leftOut,
          ...foreignTables.map(
            (name) =>
              `The table ${quoted(name)} is not the lab's. Its rows are in the backup's folder tables.`,
          ),
        ],
      };
    } catch (error) {
      if (signal?.aborted) throw error;
      const code = isLabError(error) ? error.code : "invalid";
      throw new LabError(
        code,
        `${backup.file} was not restored, and the lab is as it was: ${messageOf(error)}`,
      );
    } finally {
      await Promise.allSettled([lock.query(DROP_DRAFT), removeDrafts(), closeConnections()]);
    }
  });
}

async function build(
  client: pg.Client,
  backup: Backup,
  signal?: AbortSignal,
): Promise<Paused & Pick<RestoreSummary, "undecryptableCredentials"> & { foreignTables: string[] }> {
  const { schema } = (await client.query<{ schema: string }>("SELECT current_schema() AS schema")).rows[0]!;
  const replacedSequences = await readSequences(client);
  await client.query(`${DROP_DRAFT}; CREATE SCHEMA ${DRAFT_SCHEMA}; SET search_path = ${DRAFT_SCHEMA}`);
  const foreignTables = await loadTables(client, backup, signal);
  await refuseStrayPaths(client);
  const paused = await settleRestored(client, new Date(backup.manifest.takenAt), replacedSequences);
  await draftFiles(backup, signal);
  await storeBlobs(backup, signal);
  await encryptStoredCredentials(client);
  const undecryptableCredentials = await listUndecryptableCredentials(client);
  signal?.throwIfAborted();

  await client.query("BEGIN");
  // The lab keeps its own, into which the pictures have just gone.
  await client.query('DROP TABLE "Blob"');
  await swapSchema(client, DRAFT_SCHEMA, schema);
  await placeFiles(backup);
  await client.query("COMMIT");
  return { ...paused, undecryptableCredentials, foreignTables };
}

/** No flag lifts this: a web process would go on acknowledging answers that are then thrown away. */
async function requireUnused(client: pg.Client): Promise<void> {
  const check = async (): Promise<void> => {
    const { rowCount } = await client.query(
      `SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user
         AND backend_type = 'client backend' AND pid <> pg_backend_pid() AND application_name <> $1`,
      [LEASE_NAME],
    );
    if (rowCount)
      throw new LabError(
        "conflict",
        `This lab is in use: its database has ${plural(rowCount, "other connection")}. Stop its server, workers and commands first. Nothing was changed.`,
      );
  };
  // The server drops a closed connection from its list a moment later.
  await pRetry(check, { retries: 10, minTimeout: 200, factor: 1 });
}

async function backUpReplaced(isAllowed: boolean, signal?: AbortSignal): Promise<string> {
  if (!isAllowed)
    throw new LabError(
      "conflict",
      "This lab has data already. Restore into a new COMPOUNDLAB_HOME or database, or add --replace, which backs this lab up first. Nothing was changed.",
    );
  return (await writeBackup({ name: `before-restoring-${timeInName()}.zip`, signal })).file;
}
