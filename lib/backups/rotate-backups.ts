// An automatic backup is named `auto-LAB-REASON-TIME.zip`. LAB keeps apart the labs that share a directory.
import { open, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { readSeal } from "@/lib/platform/backup/sealed-zip";
import { timeInName } from "@/lib/platform/backup/write-backup";
import { installation } from "@/lib/platform/database";
import type { BackupReason } from "@/lib/platform/generated/client";
import { sha256 } from "@/lib/platform/tokens";

const TIME_PATTERN = String.raw`\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z`;

/** A restore generates a new queue prefix, so a restored lab never rotates the backups of its original. */
async function getNamePrefix(): Promise<string> {
  return `auto-${sha256((await installation()).queuePrefix).slice(0, 8)}`;
}

export async function createBackupName(reason: BackupReason): Promise<string> {
  return `${await getNamePrefix()}-${reason}-${timeInName()}.zip`;
}

/** This lab's regular files whose name matches `pattern` after the prefix, newest first. */
async function listOwnFiles(directory: string, pattern: string): Promise<string[]> {
  const namePattern = new RegExp(`^${await getNamePrefix()}-${pattern}$`);
  return (await readdir(directory, { withFileTypes: true }))
    .filter((entry) => entry.isFile() && namePattern.test(entry.name))
    .map(({ name }) => join(directory, name))
    .sort()
    .reverse();
}

async function isBackupFile(path: string): Promise<boolean> {
  const file = await open(path);
  return (await readSeal(file).finally(() => file.close())) !== null;
}

/**
 * Keeps `newFile` and the newest others of its reason, `retentionCount` in all. Incomplete backups are counted
 * separately, so that they never displace a complete one.
 */
export async function rotateBackups(
  newFile: string,
  reason: BackupReason,
  retentionCount: number,
): Promise<void> {
  const extension = newFile.endsWith(".incomplete.zip") ? String.raw`\.incomplete\.zip` : String.raw`\.zip`;
  const olderBackups = [];
  for (const path of await listOwnFiles(dirname(newFile), `${reason}-${TIME_PATTERN}${extension}`))
    if (path !== newFile && (await isBackupFile(path))) olderBackups.push(path);
  for (const path of olderBackups.slice(retentionCount - 1)) await rm(path);
}

/** Deletes the temporary files of interrupted automatic backups. Call it only while none is being written. */
export async function removePartialBackups(directory: string): Promise<void> {
  const pattern = String.raw`[a-z]+-${TIME_PATTERN}\.zip\.draft-[\w-]{8}`;
  for (const path of await listOwnFiles(directory, pattern)) await rm(path);
}
