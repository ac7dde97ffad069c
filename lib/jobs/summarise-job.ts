import { formatCount, listFirst } from "@/lib/wording";
import type { JobInfo } from "./list-jobs";

/** The counts that a generating step records. */
const COUNTS = ["made", "up to date", "failed", "left out"];

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${seconds < 10 ? seconds.toFixed(1) : Math.round(seconds)} s`;
  return seconds < 90 * 60 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** One line on where a job stands. */
export function summariseJob(job: JobInfo): string {
  const { status, stage, progress, secondsLeft, seconds, waitsFor, error, provenance } = job;
  if (status === "queued")
    return waitsFor.length > 0 ? `After ${listFirst(waitsFor, 3)}` : "Waiting for a worker";
  if (status === "running")
    return `${stage}, ${Math.floor(progress * 100)}%${secondsLeft === null ? "" : `, about ${formatDuration(Math.max(1, secondsLeft))} left`}`;
  if (status === "failed" || status === "cancelled") return error ?? "";
  const counts = COUNTS.flatMap((name) => {
    const count = provenance.details?.[name];
    return typeof count === "number" && count > 0 ? `${formatCount(count)} ${name}` : [];
  });
  return [...counts, formatDuration(seconds ?? 0), ...(provenance.device ? [provenance.device] : [])].join(
    ", ",
  );
}
