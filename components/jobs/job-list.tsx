import Link from "next/link";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/notice";
import { CPU_FALLBACK_PREFIX, isUnfinished } from "@/lib/job-status";
import type { JobInfo } from "@/lib/jobs/list-jobs";
import { summariseJob } from "@/lib/jobs/summarise-job";
import { formatOptionsForBrowser } from "@/lib/option-names";
import { plural } from "@/lib/wording";
import { ProvenanceList } from "./provenance-list";
import { StartButton } from "./start-button";
import { StatusBadge } from "./status-badge";

export function JobList({ jobs, showsDatasets }: { jobs: JobInfo[]; showsDatasets?: boolean }): ReactNode {
  return (
    <ul className="divide-y divide-line">
      {jobs.map((job) => {
        const { id, title, status, dataset, queue, provenance, log } = job;
        const hasFailedItems = Number(provenance.details?.failed) > 0;
        const hasCpuFallback = log.some((line) => line.startsWith(CPU_FALLBACK_PREFIX));
        return (
          <li key={id} aria-label={title} className="flex items-start gap-3 py-2.5 first:pt-0 last:pb-0">
            <div className="flex min-w-0 flex-1 flex-col gap-1.5">
              <details>
                <summary className="text-sm">
                  <span className="font-medium">{title}</span> <StatusBadge status={status} />{" "}
                  {hasCpuFallback && <Badge tone="caution">CPU fallback</Badge>}{" "}
                  <span
                    className={
                      status === "failed" || hasFailedItems ? "text-danger" : "text-muted tabular-nums"
                    }
                  >
                    {formatOptionsForBrowser(summariseJob(job))}
                  </span>
                  {log.length > 0 && <span className="text-muted"> · {plural(log.length, "log line")}</span>}
                </summary>
                <ProvenanceList first={{ queue }} provenance={provenance} />
                {log.length > 0 && (
                  <pre
                    aria-label="Log"
                    tabIndex={0}
                    role="group"
                    className="mt-2 max-h-64 overflow-y-auto rounded-lg bg-sunken p-3 text-xs whitespace-pre-wrap"
                  >
                    {log.join("\n")}
                  </pre>
                )}
              </details>
              {status === "running" && <progress aria-label={`Progress of ${title}`} value={job.progress} />}
            </div>
            {showsDatasets && dataset && (
              <Link
                href={`/datasets/${dataset.id}`}
                prefetch={false}
                className="max-w-40 truncate text-sm link"
              >
                {dataset.name}
              </Link>
            )}
            {isUnfinished(job) && (
              <ActionButton url={`/api/jobs/${id}/cancel`} size="small">
                Cancel
              </ActionButton>
            )}
            {job.isRetryable && (
              <StartButton url={`/api/jobs/${id}/retry`} size="small">
                Retry
              </StartButton>
            )}
          </li>
        );
      })}
    </ul>
  );
}
