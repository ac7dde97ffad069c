import type { ReactNode } from "react";
import { ProvenanceList } from "@/components/jobs/provenance-list";
import { StatusBadge } from "@/components/jobs/status-badge";
import { Badge, Notice } from "@/components/ui/notice";
import type { RunInfo } from "@/lib/prediction/list-runs";
import type { RunGraph } from "@/lib/prediction/run-dependants";
import { listRunTags } from "@/lib/prediction/run-tags";
import { describeSkipped } from "@/lib/prediction/skipped";
import { formatDecimal, plural } from "@/lib/wording";
import { RunActions } from "./run-actions";

const COMPOUNDS_NAMED = 20;

interface Props {
  datasetId: string;
  runs: RunInfo[];
  graph: RunGraph;
}

export function RunList({ datasetId, runs, graph }: Props): ReactNode {
  return (
    <ul className="divide-y divide-line">
      {runs.map((run) => {
        const { id, label, method, status, error, scores, seconds, skipped } = run;
        return (
          <li key={id} aria-label={label} className="flex flex-col gap-2 py-3 first:pt-0 last:pb-0">
            <details>
              <summary className="text-sm">
                <span className="font-medium">{label}</span> <StatusBadge status={status} />
                {listRunTags(run).map((tag) => (
                  <span key={tag}>
                    {" "}
                    <Badge tone={tag === "hidden" ? "accent" : "neutral"}>{tag}</Badge>
                  </span>
                ))}
                {run.version > 1 && <span className="text-muted"> version {run.version}</span>}
                {scores > 0 && (
                  <span className="float-right text-muted tabular-nums">
                    {plural(scores, "score")}
                    {seconds !== null && ` in ${formatDecimal(seconds, 1)} s`}
                  </span>
                )}
              </summary>
              <ProvenanceList first={{ method, ...run.parameters }} provenance={run.provenance} />
            </details>

            {error && <Notice tone="danger">{error}</Notice>}
            {status === "partial" && (
              <Notice tone="caution">
                A model server failed on some inputs, so scores are missing or incomplete.
                {run.jobId && " Retry requests only those inputs again."}
              </Notice>
            )}
            {skipped.map(({ reason, compounds }) => (
              <Notice key={reason} tone="caution">
                {describeSkipped({ reason, compounds }, COMPOUNDS_NAMED)}
              </Notice>
            ))}
            <RunActions datasetId={datasetId} run={run} graph={graph} />
          </li>
        );
      })}
    </ul>
  );
}
