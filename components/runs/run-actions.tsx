import type { ReactNode } from "react";
import { StartButton } from "@/components/jobs/start-button";
import { ActionButton } from "@/components/ui/action-button";
import { isUnfinished } from "@/lib/job-status";
import type { RunInfo } from "@/lib/prediction/list-runs";
import { IMPORTED_METHOD } from "@/lib/prediction/provenance";
import { describeDependants, getDependants, type RunGraph } from "@/lib/prediction/run-dependants";
import { plural } from "@/lib/wording";
import { RunEditor } from "./run-editor";

interface Props {
  datasetId: string;
  run: RunInfo;
  graph: RunGraph;
}

export function RunActions({ datasetId, run, graph }: Props): ReactNode {
  const { id, label, method, status, jobId, isHidden, fit, isLlm, scores } = run;
  const url = `/api/datasets/${datasetId}/runs/${id}`;
  const isPublished = status === "finished" || status === "partial";
  const isPendingVersion = !isPublished && graph.finishedRuns.some((other) => other.label === label);
  const isBeingReplaced = graph.unfinishedRuns.some((other) => other.label === label);
  const origin = { fitted: fit === "unknown" ? undefined : fit === "fitted", llm: isLlm };
  const question = isPendingVersion
    ? [`Delete version ${run.version} of "${label}"? The finished version stays.`]
    : [
        `Delete the run "${label}"${scores > 0 ? ` and its ${plural(scores, "score")}` : ""}? This cannot be undone.`,
        ...describeDependants(getDependants(graph, label)),
      ];
  return (
    <div className="flex flex-wrap items-start gap-1.5">
      {isUnfinished(run) && (
        <ActionButton url={`/api/jobs/${jobId}/cancel`} size="small">
          Cancel
        </ActionButton>
      )}
      {jobId && status !== "finished" && !isBeingReplaced && (
        <StartButton url={`/api/jobs/${jobId}/retry`} size="small">
          Retry
        </StartButton>
      )}
      {!isPendingVersion && (
        <RunEditor url={url} label={label} origin={method === IMPORTED_METHOD ? origin : undefined} />
      )}
      {(isPublished || (isHidden && !isPendingVersion)) && (
        <ActionButton url={url} method="PATCH" body={{ hidden: !isHidden }} size="small">
          {isHidden ? "Show" : "Hide"}
        </ActionButton>
      )}
      <ActionButton url={url} method="DELETE" question={question.join("\n\n")} size="small" tone="danger">
        Delete
      </ActionButton>
    </div>
  );
}
