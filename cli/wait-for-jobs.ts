import { setTimeout as sleep } from "node:timers/promises";
import { LabError } from "@/lib/errors";
import { isUnfinished } from "@/lib/job-status";
import { type JobInfo, listJobs, withAwaitedJobs } from "@/lib/jobs/list-jobs";
import { unservedQueues } from "@/lib/jobs/workers";
import { startWorker } from "@/workers/start-worker";
import type { Defer } from "./with-clean-up";

const FIRST_POLL_MS = 30;
const SLOWEST_POLL_MS = 500;

/** Shows the jobs' progress until all have ended, and serves any of their queues that no worker does. */
export async function waitForJobs(ids: string[], defer: Defer): Promise<JobInfo[]> {
  const flow = await withAwaitedJobs(ids);
  const served = new Set<string>();
  const shown = new Map<string, string>();
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(SLOWEST_POLL_MS, pause * 1.05)) {
    const jobs = await listJobs(flow);
    const asked = jobs.filter(({ id }) => ids.includes(id));
    if (asked.length < ids.length) throw new LabError("not-found", "The job was deleted before it ended.");
    for (const job of jobs) {
      const line = describeProgress(job);
      if (line && line !== shown.get(job.id)) console.error(`${job.title}: ${line}`);
      shown.set(job.id, line);
    }
    if (!asked.some(isUnfinished)) return asked;

    // Asked each time, because the worker that was there may be another command's temporary one.
    const needed = new Set(jobs.filter(isUnfinished).map(({ queue }) => queue));
    const unserved = await unservedQueues([...needed].filter((queue) => !served.has(queue)));
    if (unserved.length > 0) await defer(startWorker(unserved), (stop) => stop());
    for (const queue of unserved) served.add(queue);
    await sleep(pause);
  }
}

export function requireFinished(jobs: JobInfo[]): void {
  const problems = jobs
    .filter(({ status }) => status !== "finished")
    .map(({ id, title, status, error }) =>
      status === "partial"
        ? `"${title}" is partial, because a model server failed. Fill the gaps with: compoundlab jobs retry ${id}`
        : `"${title}" ${status === "failed" ? "failed" : "was cancelled"}. ${error ?? ""}`.trim(),
    );
  if (problems.length > 0) throw new LabError("unavailable", problems.join("\n"));
}

function describeProgress({ status, stage, progress, error }: JobInfo): string {
  if (status === "running") return `${stage} ${Math.floor(progress * 10) * 10}%`;
  return error ?? "";
}
