import { stat, statfs } from "node:fs/promises";
import { LabError } from "@/lib/errors";
import { listKeptFiles } from "@/lib/platform/backup/corpus-files";
import type { BackupSummary } from "@/lib/platform/backup/manifest";
import { writeBackup } from "@/lib/platform/backup/write-backup";
import { homePath } from "@/lib/platform/config";
import { db } from "@/lib/platform/database";
import { repeat } from "@/lib/platform/repeat";
import { formatBytes } from "@/lib/wording";

/** Every retained backup would hold another copy of larger corpora. */
export const MAX_CORPORA_BYTES = 1e9;
/** The database may be on the same disk, and has to go on saving answers. */
const MIN_FREE_BYTES = 250e6;
const FREE_SPACE_INTERVAL_MS = 100;

async function measureCorpora(): Promise<number> {
  let totalBytes = 0;
  for (const { id } of await db().corpus.findMany({ select: { id: true } }))
    for (const path of await listKeptFiles(id))
      totalBytes += (await stat(homePath(path)).catch(() => undefined))?.size ?? 0;
  return totalBytes;
}

/** Runs in a compute process. Aborts rather than leave less than `MIN_FREE_BYTES` free in `directory`. */
export async function writeAutomaticBackup(
  directory: string,
  name: string,
): Promise<{ summary: BackupSummary; hasCorpora: boolean }> {
  const controller = new AbortController();
  async function checkFreeSpace(): Promise<void> {
    const { bavail, bsize } = await statfs(directory);
    if (bavail * bsize >= MIN_FREE_BYTES) return;
    const message = `It would leave less than ${formatBytes(MIN_FREE_BYTES)} free in ${directory}. Free some space, or change COMPOUNDLAB_BACKUP_DIRECTORY.`;
    controller.abort(new LabError("unavailable", message));
  }

  const hasCorpora = (await measureCorpora()) <= MAX_CORPORA_BYTES;
  await checkFreeSpace();
  const stopChecking = repeat("measure the free disk space", FREE_SPACE_INTERVAL_MS, checkFreeSpace);
  try {
    const { signal } = controller;
    const summary = await writeBackup({
      directory,
      name,
      withCorpora: hasCorpora,
      marksIncomplete: true,
      signal,
    });
    return { summary, hasCorpora };
  } finally {
    await stopChecking();
  }
}
