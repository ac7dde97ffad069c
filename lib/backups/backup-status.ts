import { hostname } from "node:os";
import { LabError } from "@/lib/errors";
import type { BackupSummary } from "@/lib/platform/backup/manifest";
import { config } from "@/lib/platform/config";
import { db, type Transaction } from "@/lib/platform/database";
import type { BackupFailure, BackupReason, BackupRecord } from "@/lib/platform/generated/client";
import { formatTime, plural } from "@/lib/wording";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export interface BackupStatus {
  /** The latest backup of each reason, newest first. */
  records: BackupRecord[];
  /** What an admin has to act on: a failed or incomplete backup. */
  problem: string | null;
  isPending: boolean;
  /** This machine's settings. A `retentionCount` of 0 disables automatic backups. */
  directory: string;
  retentionCount: number;
}

export async function getBackupStatus(): Promise<BackupStatus> {
  const [records, failure, requestCount] = await Promise.all([
    db().backupRecord.findMany({ orderBy: { takenAt: "desc" } }),
    db().backupFailure.findFirst(),
    db().backupRequest.count(),
  ]);
  const { backupDirectory: directory, backupRetentionCount: retentionCount } = config();
  const isEnabled = retentionCount > 0;
  return {
    records,
    problem: describeProblem(isEnabled ? failure : null, records[0]),
    isPending: isEnabled && requestCount > 0,
    directory,
    retentionCount,
  };
}

function describeProblem(failure: BackupFailure | null, latest: BackupRecord | undefined): string | null {
  if (failure)
    return `The automatic backup failed on ${failure.host} at ${formatTime(failure.failedAt)}. ${failure.message}`;
  if (!latest?.missingFileCount) return null;
  return `The last backup lacks ${plural(latest.missingFileCount, "file")} that could not be read on ${latest.host}. Its manifest.json lists them.`;
}

export function formatAge(time: Date, now = new Date()): string {
  const ageMs = now.getTime() - time.getTime();
  if (ageMs < MINUTE_MS) return "less than a minute ago";
  if (ageMs < HOUR_MS) return `${plural(Math.floor(ageMs / MINUTE_MS), "minute")} ago`;
  if (ageMs < 2 * DAY_MS) return `${plural(Math.floor(ageMs / HOUR_MS), "hour")} ago`;
  return `${plural(Math.floor(ageMs / DAY_MS), "day")} ago`;
}

export async function recordBackup(
  reason: BackupReason,
  { file, bytes, takenAt, missing }: BackupSummary,
  hasCorpora: boolean,
  tx: Transaction = db(),
): Promise<void> {
  const data = { file, bytes, takenAt, hasCorpora, host: hostname(), missingFileCount: missing.length };
  await tx.backupRecord.upsert({ where: { reason }, create: { reason, ...data }, update: data });
}

export async function recordBackupFailure(message: string): Promise<void> {
  const data = { failedAt: new Date(), host: hostname(), message };
  await db().backupFailure.upsert({ where: { id: 1 }, create: data, update: data });
}

/** `serve` writes it within seconds, even while it backs off after a failure. */
export async function requestBackup(): Promise<void> {
  if (config().backupRetentionCount === 0)
    throw new LabError("conflict", "Automatic backups are disabled, since COMPOUNDLAB_BACKUP_KEEP is 0.");
  await db().backupRequest.create({ data: { reason: "requested" } });
}
