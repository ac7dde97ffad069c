import { type QueueName, type ReportedStatus, UNFINISHED } from "@/lib/job-status";
import { db, type Prisma } from "@/lib/platform/database";
import { type Provenance, readProvenance } from "@/lib/prediction/provenance";
import { IS_LISTED } from "./control-job";

const ENDED_JOBS_LISTED = 100;

export interface JobInfo {
  id: string;
  kind: string;
  title: string;
  queue: QueueName;
  dataset: { id: string; name: string } | null;
  status: ReportedStatus;
  /** Failed, cancelled, or partial and not replaced by a newer version of its run. */
  isRetryable: boolean;
  progress: number;
  stage: string | null;
  /** Of the current stage. */
  secondsLeft: number | null;
  seconds: number | null;
  error: string | null;
  /** The titles of the unfinished jobs that come first. */
  waitsFor: string[];
  provenance: Provenance;
  log: string[];
}

export function listUnfinishedJobs(datasetId?: string): Promise<JobInfo[]> {
  return findJobs({ where: { ...IS_LISTED, datasetId, status: UNFINISHED }, orderBy: { position: "asc" } });
}

/** Every unfinished job in its order, then the latest that have ended. */
export async function listRecentJobs(datasetId?: string): Promise<JobInfo[]> {
  const unfinished = await listUnfinishedJobs(datasetId);
  const ended = await findJobs({
    where: { ...IS_LISTED, datasetId, status: { notIn: UNFINISHED.in } },
    orderBy: [{ finishedAt: "desc" }, { position: "desc" }],
    take: ENDED_JOBS_LISTED,
  });
  // One may have ended between the two queries.
  return [...new Map([...unfinished, ...ended].map((job) => [job.id, job])).values()];
}

export function listJobs(ids: string[]): Promise<JobInfo[]> {
  return findJobs({ where: { id: { in: ids } }, orderBy: { position: "asc" } });
}

/** These jobs and the unfinished ones that they wait for, however indirectly. */
export async function withAwaitedJobs(ids: string[]): Promise<string[]> {
  const rows = await db().$queryRaw<{ id: string }[]>`
    WITH RECURSIVE flow AS (
      SELECT unnest(${ids}::text[]) AS id
      UNION SELECT j.id FROM flow JOIN "JobWait" w ON w."jobId" = flow.id JOIN "Job" j ON j.id = w."awaitedId"
        WHERE j.status IN ('queued', 'running')
    ) SELECT id FROM flow`;
  return rows.map(({ id }) => id);
}

export function secondsTaken(job: { startedAt: Date | null; finishedAt: Date | null }): number | null {
  return job.startedAt && job.finishedAt && (job.finishedAt.getTime() - job.startedAt.getTime()) / 1000;
}

async function findJobs(
  query: Pick<Prisma.JobFindManyArgs, "where" | "orderBy" | "take">,
): Promise<JobInfo[]> {
  const jobs = await db().job.findMany({
    ...query,
    omit: { payload: true },
    include: {
      dataset: { select: { id: true, name: true } },
      waits: { where: { awaited: { status: UNFINISHED } }, select: { awaited: { select: { title: true } } } },
      run: { select: { isCurrent: true } },
      lines: { orderBy: { id: "asc" }, select: { text: true } },
    },
  });
  return jobs.map((job) => {
    const { id, kind, title, dataset, progress, stage, error, endsAt } = job;
    const provenance = readProvenance(job.provenance);
    const status = job.status === "finished" && provenance.isPartial ? "partial" : job.status;
    return {
      ...{ id, kind, title, dataset, status, progress, stage, error },
      isRetryable:
        status === "partial" ? (job.run?.isCurrent ?? true) : status === "failed" || status === "cancelled",
      queue: job.queue as QueueName,
      secondsLeft: endsAt && Math.max(0, (endsAt.getTime() - Date.now()) / 1000),
      seconds: secondsTaken(job),
      waitsFor: job.waits.map(({ awaited }) => awaited.title),
      provenance,
      log: job.lines.map(({ text }) => text),
    };
  });
}
