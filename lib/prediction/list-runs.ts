import type { ReportedStatus } from "@/lib/job-status";
import { secondsTaken } from "@/lib/jobs/list-jobs";
import { db } from "@/lib/platform/database";
import { type Fit, getFit, isLlmRun, type Provenance, readProvenance } from "./provenance";
import { type Skipped, skippedSchema } from "./skipped";

export interface RunInfo {
  id: string;
  label: string;
  version: number;
  method: string;
  status: ReportedStatus;
  /** Null for an imported run. */
  jobId: string | null;
  isHidden: boolean;
  fit: Fit;
  isLlm: boolean;
  progress: number;
  stage: string | null;
  error: string | null;
  parameters: Record<string, unknown>;
  provenance: Provenance;
  skipped: Skipped;
  scores: number;
  hasVectors: boolean;
  seconds: number | null;
}

/** Newest first, without the versions that a newer one has replaced. */
export async function listRuns(
  where: { datasetId: string } | { id: string | { in: string[] } },
): Promise<RunInfo[]> {
  const runs = await db().run.findMany({
    where: { ...where, OR: [{ isCurrent: true }, { finishedAt: null }] },
    include: { job: true },
    orderBy: [{ createdAt: "desc" }, { label: "asc" }],
  });
  const counts = await db().$queryRaw<{ id: string; scores: number; hasVectors: boolean }[]>`
    SELECT id, (SELECT count(*)::int FROM "Prediction" WHERE "runId" = id) AS scores,
      EXISTS (SELECT FROM "RunVector" WHERE "runId" = id) AS "hasVectors"
    FROM unnest(${runs.map(({ id }) => id)}::text[]) WITH ORDINALITY AS runs (id, place) ORDER BY place`;
  return runs.map(({ label, version, method, jobId, isHidden, job, isCurrent, ...run }, index) => {
    const provenance = readProvenance(run.provenance);
    const finishedStatus = provenance.isPartial ? "partial" : "finished";
    return {
      ...counts[index]!,
      label,
      version,
      method,
      // The run was read before its job, which may have finished in between.
      status: isCurrent ? finishedStatus : job!.status === "finished" ? "running" : job!.status,
      jobId,
      isHidden,
      fit: getFit({ method, provenance }),
      isLlm: isLlmRun({ method, provenance }),
      progress: job?.progress ?? 1,
      stage: job?.stage ?? null,
      error: job?.error ?? null,
      parameters: run.parameters as Record<string, unknown>,
      provenance,
      skipped: skippedSchema.parse(run.skipped ?? []),
      seconds: job && secondsTaken(job),
    };
  });
}
