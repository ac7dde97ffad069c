import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { listUnfinishedJobs } from "@/lib/jobs/list-jobs";
import { summariseJob } from "@/lib/jobs/summarise-job";
import { formatOptionsForBrowser } from "@/lib/option-names";
import { listFinishedRuns } from "@/lib/prediction/finished-runs";
import { recallOutdatedRuns } from "@/lib/prediction/recall-outdated-runs";
import { plural } from "@/lib/wording";
import { StartButton } from "./start-button";
import { WorkerNotices } from "./worker-notices";

const RUNS_NAMED = 8;

/** The dataset's jobs that are under way or, with none, its runs that are partial or out of date. */
export async function DatasetProgress({ datasetId }: { datasetId: string }): Promise<ReactNode> {
  const jobs = await listUnfinishedJobs(datasetId);
  if (jobs.length === 0) {
    const outdated = await recallOutdatedRuns(datasetId);
    if (outdated.length === 0) return null;
    const partial = (await listFinishedRuns(datasetId))
      .filter(({ label, provenance }) => provenance.isPartial && outdated.includes(label))
      .map(({ label }) => label);
    const changed = outdated.filter((label) => !partial.includes(label));
    return (
      <Notice
        tone="caution"
        action={<StartButton url={`/api/datasets/${datasetId}/runs/update`}>Bring up to date</StartButton>}
      >
        {partial.length > 0 && <p>Partial, since a model server failed: {formatLabels(partial)}.</p>}
        {changed.length > 0 && <p>Out of date, since what they read has changed: {formatLabels(changed)}.</p>}
      </Notice>
    );
  }
  return (
    <div className="flex flex-col gap-2 text-sm text-muted">
      <WorkerNotices jobs={jobs} />
      {jobs
        .filter(({ status }) => status === "running")
        .map((job) => (
          <label key={job.id} className="flex flex-col gap-1.5 tabular-nums">
            {job.title}: {formatOptionsForBrowser(summariseJob(job))}
            <progress value={job.progress} />
          </label>
        ))}
      <Link href="/jobs" prefetch={false} className="self-start link">
        {plural(jobs.length, "unfinished job")}
      </Link>
    </div>
  );
}

function formatLabels(labels: string[]): string {
  const omittedCount = labels.length - RUNS_NAMED;
  return labels.slice(0, RUNS_NAMED).join(", ") + (omittedCount > 0 ? ` and ${omittedCount} more` : "");
}
