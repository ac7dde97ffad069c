import pLimit from "p-limit";
import { db, type Transaction } from "@/lib/platform/database";
import { oncePerProcess } from "@/lib/platform/once-per-process";
import { getLaunchedStudy, type LaunchedStudy } from "./find-study";

const turns = oncePerProcess("study turns", () => new Map<string, ReturnType<typeof pLimit>>());

/**
 * A transaction in which nothing else changes the study or hands out its places.
 * The row lock is the guarantee. The queue before it only keeps a burst of arrivals from
 * holding every pooled connection while they wait, which would stall those who are saving.
 */
export function withStudyLock<T>(studyId: string, action: (tx: Transaction) => Promise<T>): Promise<T> {
  const queues = turns.get();
  const inTurn = queues.get(studyId) ?? pLimit(1);
  queues.set(studyId, inTurn);
  return inTurn(() =>
    db().$transaction(async (tx) => {
      await lockStudy(tx, studyId);
      return action(tx);
    }),
  );
}

/** Takes the row lock of `withStudyLock` in a transaction that is open already. */
export async function lockStudy(tx: Transaction, studyId: string): Promise<void> {
  await tx.$executeRaw`SELECT FROM "Study" WHERE id = ${studyId} FOR NO KEY UPDATE`;
}

export function withLaunchedStudy<T>(
  studyId: string,
  action: (tx: Transaction, study: LaunchedStudy) => Promise<T>,
): Promise<T> {
  return withStudyLock(studyId, async (tx) => action(tx, await getLaunchedStudy(studyId, tx)));
}
