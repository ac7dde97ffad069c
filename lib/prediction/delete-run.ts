import { UNFINISHED } from "@/lib/job-status";
import { cancelJobs } from "@/lib/jobs/control-job";
import type { Transaction } from "@/lib/platform/database";
import { resolveRun } from "./find-run";
import { findRunDependants, NO_DEPENDANTS, type RunDependants } from "./run-dependants";
import { lockRuns, withRunLock } from "./with-run-lock";

export interface DeletedRun {
  label: string;
  dependants: RunDependants;
}

/** Deletes all versions of a run. The id of a pending version deletes only that version. */
export function deleteRun(datasetId: string, labelOrId: string): Promise<DeletedRun> {
  return withRunLock(datasetId, async (tx) => {
    const { id, label, isPendingVersion } = await resolveRun(tx, datasetId, labelOrId);
    if (!isPendingVersion) return { label, dependants: await removeRun(tx, datasetId, label) };
    await cancelJobs(tx, [id]);
    await tx.job.delete({ where: { id } });
    return { label, dependants: NO_DEPENDANTS };
  });
}

/** Deletes all versions of a label with their jobs, and applies the effects that `describeDependants` names. */
export async function removeRun(tx: Transaction, datasetId: string, label: string): Promise<RunDependants> {
  await lockRuns(tx, datasetId);
  const dependants = await findRunDependants(tx, datasetId, label);
  const jobs = await tx.job.findMany({
    where: { status: UNFINISHED, run: { datasetId, label: { in: dependants.jobs } } },
    select: { id: true },
  });
  // Before the deletion, which removes the waits that lead to their preparation and successors.
  await cancelJobs(
    tx,
    jobs.map(({ id }) => id),
  );
  // A label that stayed in a gold would make a later run of that label its prior.
  await tx.$executeRaw`
    UPDATE "Gold" SET "priorRuns" = array_remove("priorRuns", ${label}),
      scoring = CASE WHEN cardinality("priorRuns") = 1 THEN 'adjusted' ELSE scoring END
    WHERE "datasetId" = ${datasetId} AND kind = 'live' AND ${label} = ANY ("priorRuns")`;
  await tx.job.deleteMany({ where: { run: { datasetId, label } } });
  await tx.run.deleteMany({ where: { datasetId, label } });
  return dependants;
}
