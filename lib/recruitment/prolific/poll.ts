import { db } from "@/lib/platform/database";
import { log } from "@/lib/platform/log";
import { findCaller } from "./connection";
import { ProlificError } from "./request";
import { RECRUITING_STATUSES } from "./statuses";
import { syncWithProlific } from "./sync";

const RECRUITING_EVERY_SECONDS = 30;
const CLOSED_EVERY_SECONDS = 900;
const LEAST_BACK_OFF_MS = 120_000;

/** Syncs the studies that are due. Claiming one moves its next poll, so several workers share the work. */
export async function pollProlific(): Promise<void> {
  // A worker that cannot decrypt the token must not claim the polls of those that can.
  if (!(await findCaller())) return;
  const due = await db().$queryRaw<{ studyId: string }[]>`
    UPDATE "ProlificStudy" p SET "polledInStatus" = s.status, "nextPollAt" = now() + make_interval(secs =>
      CASE WHEN s.status = 'closed' AND p.status <> ALL(${RECRUITING_STATUSES}::text[])
           THEN ${CLOSED_EVERY_SECONDS}::int ELSE ${RECRUITING_EVERY_SECONDS}::int END)
    FROM "Study" s
    WHERE s.id = p."studyId" AND (p."nextPollAt" <= now() OR p."polledInStatus" IS DISTINCT FROM s.status)
      AND EXISTS (SELECT FROM "Installation" WHERE "pausedAsOf" IS NULL)
    RETURNING p."studyId"`;
  for (const { studyId } of due) {
    try {
      await syncWithProlific(studyId);
    } catch (err) {
      // What Prolific said is on the study's page.
      if (!(err instanceof ProlificError)) log.warn({ err }, "Could not sync a study with Prolific");
      else if (err.status === 429) return backOff(err.retryAfterMs);
    }
  }
}

/** The limit is the token's, so every study waits. */
async function backOff(retryAfterMs: number): Promise<void> {
  const nextPollAt = new Date(Date.now() + Math.max(LEAST_BACK_OFF_MS, retryAfterMs));
  await db().prolificStudy.updateMany({ where: { nextPollAt: { lt: nextPollAt } }, data: { nextPollAt } });
}
