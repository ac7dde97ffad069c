/** Imports have a queue of their own, so that they never wait behind hours of training. */
export const QUEUES = ["cpu", "gpu", "remote", "imports"] as const;
export type QueueName = (typeof QUEUES)[number];

export type JobStatus = "queued" | "running" | "finished" | "failed" | "cancelled";

/** A finished job or run is reported as partial if it lost results to a failing model server. */
export type ReportedStatus = JobStatus | "partial";

/** Begins the log line of a job whose model runs on the CPU although the worker's machine has a GPU. */
export const CPU_FALLBACK_PREFIX = "CPU fallback: ";

/** `share` runs from 0 to 1. */
export type ReportProgress = (stage: string, share: number) => void;

const UNFINISHED_STATUSES: ("queued" | "running")[] = ["queued", "running"];

/** As a filter on a job's `status` column. */
export const UNFINISHED = { in: UNFINISHED_STATUSES };

export function isUnfinished({ status }: { status: string }): boolean {
  return UNFINISHED_STATUSES.some((unfinished) => unfinished === status);
}
