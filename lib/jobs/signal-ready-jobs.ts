// A flow is a graph in the database rather than one of BullMQ's trees, where a job has one parent:
// here many steps wait for the same definitions, and the flow has to outlive a lost Redis.
import { groupBy } from "@/lib/group-by";
import { type QueueName, UNFINISHED } from "@/lib/job-status";
import { db, type Prisma, type Transaction } from "@/lib/platform/database";
import { enqueue } from "@/lib/platform/queue";

/** As a filter on jobs: unfinished, in no living worker's hands, and waiting for no other. */
export const isReady = (): Prisma.JobWhereInput => ({
  status: UNFINISHED,
  OR: [{ status: "queued" }, { heldUntil: null }, { heldUntil: { lt: new Date() } }],
  waits: {
    none: {
      OR: [
        { awaited: { status: UNFINISHED } },
        { isOptional: false, awaited: { status: { not: "finished" } } },
      ],
    },
  },
});

/** The rows know what is unfinished, even if the queue has lost it or never heard. */
export async function signalReadyJobs(): Promise<void> {
  while ((await endBlockedJobs(db())).length > 0);
  const ready = await db().job.findMany({
    where: isReady(),
    select: { id: true, queue: true },
    orderBy: { position: "asc" },
  });
  for (const [queue, jobs] of groupBy(ready, (job) => job.queue as QueueName))
    await enqueue(
      queue,
      jobs.map(({ id }) => id),
    );
}

/** A job whose need has failed or was cancelled ends the same way. Returns the jobs that it ended. */
export function endBlockedJobs(tx: Transaction): Promise<{ id: string }[]> {
  return tx.$queryRaw`
    UPDATE "Job" j SET status = awaited.status, "finishedAt" = now(),
      error = 'This needs the step "' || awaited.title || '", which did not finish.'
    FROM "JobWait" w JOIN "Job" awaited ON awaited.id = w."awaitedId"
    WHERE j.status = 'queued' AND w."jobId" = j.id AND NOT w."isOptional"
      AND awaited.status IN ('failed', 'cancelled')
    RETURNING j.id`;
}
