// The world has moved on since the backup was taken. This makes the restored rows safe to wake up to it.
import type pg from "pg";
import { quoteNames } from "@/lib/platform/backup/catalogue";
import { NEW_AUTH_SECRET, SIGN_IN_TABLES } from "@/lib/platform/backup/sanitize-table";
import { formatTime } from "@/lib/wording";

/** Browsers keep unsent answers under an assignment's id and pictures under an image's, and exports name participants. */
const IDS_KNOWN_OUTSIDE = ["Assignment_id_seq", "Image_id_seq", "Participant_id_seq"];
const SKIPPED_IDS = 100_000;
const SKIPPED_SESSIONS = 1000;

export interface Paused {
  pausedStudies: number;
  stoppedJobs: number;
}

/** `replacedSequences` are those of the lab that the restored one takes the place of. */
export async function settleRestored(
  client: pg.Client,
  takenAt: Date,
  replacedSequences: Record<string, string | null>,
): Promise<Paused> {
  const change = async (sql: string, ...values: unknown[]): Promise<number> =>
    (await client.query(sql, values)).rowCount ?? 0;

  // The original may still be running: the copy shares neither its queue in Redis nor its address.
  // Whoever has read the file knows the signing secret in it.
  const installations = await change(
    `UPDATE "Installation" SET "pausedAsOf" = least("pausedAsOf", $1), "queuePrefix" = 'compoundlab-' || gen_random_uuid(),
       "authSecret" = ${NEW_AUTH_SECRET}, address = NULL, "lastUpAt" = least("lastUpAt", $1)`,
    takenAt,
  );
  if (installations !== 1) throw new Error("its table Installation is empty");
  const pausedStudies = await change(
    `WITH paused AS (UPDATE "Study" SET status = 'paused', "isPausedByRestore" = true WHERE status = 'open' RETURNING id)
     INSERT INTO "StudyEvent" ("studyId", text) SELECT id, $1 FROM paused`,
    `Paused, since the lab was restored from a backup of ${formatTime(takenAt)}.`,
  );

  // A retry shows its paid calls and asks first. An import costs nothing, and goes on.
  const stoppedJobs = await change(
    `UPDATE "Job" SET status = 'cancelled', error = 'The lab was restored from a backup. Retry this if it is still needed.',
       claims = claims + 1, stage = NULL, "endsAt" = NULL, "finishedAt" = now()
     WHERE status IN ('queued', 'running') AND queue <> 'imports'`,
  );

  // A bonus that was only priced then may have been paid since, and its order would pay it again.
  await change(`DELETE FROM "ProlificBonus" WHERE state = 'quoted'`);
  await change('UPDATE "ProlificStudy" SET "isRestored" = true');

  // Backups of earlier versions hold these, which may have been ended or used since.
  for (const table of SIGN_IN_TABLES) await change(`DELETE FROM ${quoteNames(table)}`);

  // An open page may have a later session than the backup knows. Now it is outranked, and loads what is stored.
  await change(
    'UPDATE "Assignment" SET session = session + $1 WHERE "finishedAt" IS NULL AND departure IS NULL',
    SKIPPED_SESSIONS,
  );
  for (const name of IDS_KNOWN_OUTSIDE)
    await change(
      `SELECT setval($1, greatest(last_value, $2) + $3) FROM ${quoteNames(name)}`,
      ...[quoteNames(name), replacedSequences[name], SKIPPED_IDS],
    );
  return { pausedStudies, stoppedJobs };
}
