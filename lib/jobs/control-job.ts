import { LabError } from "@/lib/errors";
import { UNFINISHED } from "@/lib/job-status";
import type { Prisma, Transaction } from "@/lib/platform/database";
import { withNewJobs } from "./add-job";
import { endBlockedJobs } from "./signal-ready-jobs";

/** An import belongs to its own page, which only admins see. */
export const IS_LISTED = { queue: { not: "imports" } };

const NOT_STOPPED = "Only a failed, cancelled or partial job can be retried.";

/** Runs and generation steps are requested for their own results. An awaited job of another kind is preparation. */
const REQUESTED_KINDS = ["run", "generate"];

/** What the job has done so far is kept. See `cancelJobs`. */
export async function cancelJob(id: string): Promise<void> {
  await withNewJobs(async (tx) => {
    if ((await cancelJobs(tx, [id])) === 0) await refuse(tx, id, "This job has ended already.");
  });
}

/**
 * Cancels the unfinished jobs among `ids` and returns their count. The jobs that need them are cancelled too, and
 * so is preparation, such as training, that no other job waits for.
 */
export async function cancelJobs(tx: Transaction, ids: string[]): Promise<number> {
  const cancelWhere = (where: Prisma.JobWhereInput): Promise<{ id: string }[]> =>
    tx.job.updateManyAndReturn({
      where: { ...where, ...IS_LISTED, status: UNFINISHED },
      data: { status: "cancelled", stage: null, endsAt: null, finishedAt: new Date() },
      select: { id: true },
    });
  let ended = await cancelWhere({ id: { in: ids } });
  const count = ended.length;
  while (ended.length > 0) {
    const unneeded = await cancelWhere({
      kind: { notIn: REQUESTED_KINDS },
      awaitedBy: {
        some: { jobId: { in: ended.map(({ id }) => id) } },
        none: { job: { status: UNFINISHED } },
      },
    });
    ended = [...unneeded, ...(await endBlockedJobs(tx))];
  }
  return count;
}

/**
 * A failed or cancelled job, with the stopped jobs that it needs, those that waited for it, and their preparation.
 * For a partial generation step: that step and the later steps that read its results.
 */
export async function findJobsToRetry(tx: Transaction, id: string): Promise<string[]> {
  const jobs = await tx.$queryRaw<{ id: string }[]>`
    WITH RECURSIVE stopped AS (
      SELECT id, kind FROM "Job" WHERE status IN ('failed', 'cancelled') AND queue <> 'imports'
    ), later AS (
      SELECT id FROM stopped WHERE id = ${id}
      UNION SELECT w."jobId" FROM "JobWait" w JOIN later ON later.id = w."awaitedId"
        JOIN stopped ON stopped.id = w."jobId" WHERE NOT w."isOptional"
    ), earlier AS (
      SELECT id FROM stopped WHERE id = ${id}
      UNION SELECT w."awaitedId" FROM "JobWait" w JOIN earlier ON earlier.id = w."jobId"
        JOIN stopped ON stopped.id = w."awaitedId" WHERE NOT w."isOptional"
    ), prepared AS (
      (TABLE later UNION TABLE earlier)
      UNION SELECT w."awaitedId" FROM "JobWait" w JOIN prepared ON prepared.id = w."jobId"
        JOIN stopped ON stopped.id = w."awaitedId" WHERE stopped.kind <> ALL (${REQUESTED_KINDS}::text[])
    ), steps AS (
      SELECT id FROM "Job"
        WHERE id = ${id} AND kind = 'generate' AND status = 'finished' AND provenance->>'isPartial' = 'true'
      UNION SELECT j.id FROM "JobWait" w JOIN steps ON steps.id = w."awaitedId" JOIN "Job" j ON j.id = w."jobId"
        WHERE j.kind = 'generate' AND j.status = 'finished'
    )
    TABLE prepared UNION TABLE steps`;
  if (jobs.length === 0) await refuse(tx, id, NOT_STOPPED);
  return jobs.map((job) => job.id);
}

/** Queues those jobs again and returns their ids. `vet` comes first, and may refuse. See also `retryWithConsent`. */
export function retryJob(
  id: string,
  vet?: (tx: Transaction, ids: string[]) => Promise<void>,
): Promise<string[]> {
  return withNewJobs(async (tx) => {
    const ids = await findJobsToRetry(tx, id);
    await vet?.(tx, ids);
    const jobs = await tx.$queryRaw<{ id: string }[]>`
      UPDATE "Job" SET status = 'queued', attempts = 0, claims = claims + 1, progress = 0, error = NULL,
        "startedAt" = NULL, "finishedAt" = NULL
      WHERE status NOT IN ('queued', 'running') AND id = ANY(${ids}::text[])
      RETURNING id`;
    if (jobs.length === 0) await refuse(tx, id, NOT_STOPPED);
    return jobs.map((job) => job.id);
  });
}

async function refuse(tx: Transaction, id: string, reason: string): Promise<never> {
  if ((await tx.job.count({ where: { id, ...IS_LISTED } })) === 0)
    throw new LabError("not-found", "There is no such job.");
  throw new LabError("conflict", reason);
}
