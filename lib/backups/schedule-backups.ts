import { mkdir } from "node:fs/promises";
import { messageOf } from "@/lib/errors";
import { computeOnce } from "@/lib/platform/compute";
import { config } from "@/lib/platform/config";
import { databaseUrl, db } from "@/lib/platform/database";
import type { BackupReason } from "@/lib/platform/generated/client";
import { log } from "@/lib/platform/log";
import { repeat } from "@/lib/platform/repeat";
import { withSession } from "@/lib/platform/session";
import { DAY_MS, recordBackup, recordBackupFailure } from "./backup-status";
import { createBackupName, removePartialBackups, rotateBackups } from "./rotate-backups";

const POLL_INTERVAL_MS = 3000;
const RETRY_DELAY_MS = 15 * 60_000;

interface DueBackup {
  reason: BackupReason;
  /** The requests that a snapshot taken from now on satisfies. */
  requestIds: string[];
}

/** Writes automatic backups until the returned function is called, which aborts one in progress. */
export function scheduleBackups(): () => Promise<void> {
  const controller = new AbortController();
  const scheduler = new BackupScheduler(controller.signal);
  const stopPolling = repeat("check whether a backup is due", POLL_INTERVAL_MS, () =>
    scheduler.backUpIfDue(),
  );
  return () => {
    controller.abort();
    return stopPolling();
  };
}

export class BackupScheduler {
  /** Kept in memory, so that a restart with corrected settings, or another machine, retries at once. */
  private backoff: { until: number; requestIds: string[] } | undefined;

  constructor(private readonly signal: AbortSignal) {}

  /** An advisory lock lets only one of the lab's processes write each backup. */
  async backUpIfDue(): Promise<void> {
    if (config().backupRetentionCount === 0 || !(await this.findDueBackup())) return;
    await withSession(databaseUrl(), async (client) => {
      const { rowCount } = await client.query(
        "SELECT WHERE pg_try_advisory_lock(hashtextextended('automatic backup', 0))",
      );
      // Another process may have finished it since the first check.
      const due = rowCount ? await this.findDueBackup() : null;
      if (!due) return;
      try {
        await backUp(due, this.signal);
        this.backoff = undefined;
      } catch (err) {
        if (this.signal.aborted) return;
        log.error({ err }, "The automatic backup failed");
        await recordBackupFailure(messageOf(err));
        // Not reached if the database is down, in which case the backup is retried as soon as it is back.
        this.backoff = { until: Date.now() + RETRY_DELAY_MS, requestIds: due.requestIds };
      }
    });
  }

  private async findDueBackup(): Promise<DueBackup | null> {
    const requests = await db().backupRequest.findMany({ orderBy: { reason: "asc" } });
    const requestIds = requests.map(({ id }) => id);
    const { backoff } = this;
    if (backoff && Date.now() < backoff.until && requestIds.every((id) => backoff.requestIds.includes(id)))
      return null;
    if (await isDailyBackupDue()) return { reason: "daily", requestIds };
    return requests[0] ? { reason: requests[0].reason, requestIds } : null;
  }
}

async function isDailyBackupDue(): Promise<boolean> {
  const record = await db().backupRecord.findUnique({ where: { reason: "daily" } });
  // The absolute value, so that a record from a clock that was wrong does not suspend backups.
  if (record) return Math.abs(Date.now() - record.takenAt.getTime()) >= DAY_MS;
  // A new lab's first backup waits until there is something to lose.
  return (await db().dataset.count()) + (await db().corpus.count()) > 0;
}

async function backUp({ reason, requestIds }: DueBackup, signal: AbortSignal): Promise<void> {
  const { backupDirectory: directory, backupRetentionCount } = config();
  await mkdir(directory, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new Error(`Cannot create the backup directory: ${messageOf(error)}`);
  });
  await removePartialBackups(directory);
  const name = await createBackupName(reason);
  const { summary, hasCorpora } = await computeOnce(signal, "writeAutomaticBackup", directory, name).catch(
    async (error: unknown) => {
      await removePartialBackups(directory);
      throw error;
    },
  );
  await db().$transaction(async (tx) => {
    await recordBackup(reason, summary, hasCorpora, tx);
    await tx.backupRequest.deleteMany({ where: { id: { in: requestIds } } });
    await tx.backupFailure.deleteMany();
  });
  log.info({ file: summary.file, reason }, "Saved a backup");
  await rotateBackups(summary.file, reason, backupRetentionCount).catch((error: unknown) =>
    recordBackupFailure(`It was written, but older ones could not be deleted: ${messageOf(error)}`),
  );
}
