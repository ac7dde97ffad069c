import { noteChange } from "@/lib/datasets/activity-stamp";
import { type Dataset, getDataset } from "@/lib/datasets/find-dataset";
import { withNewJobs } from "@/lib/jobs/add-job";
import { lockName, type Transaction } from "@/lib/platform/database";

/** Serializes a change to a dataset's runs with publishing and queueing runs. */
export async function lockRuns(tx: Transaction, datasetId: string): Promise<void> {
  // A finishing run locks its job's row and then the name. The same order avoids a deadlock.
  await tx.$executeRaw`
    SELECT FROM "Job" WHERE "datasetId" = ${datasetId} AND kind = 'run' AND status IN ('queued', 'running')
    ORDER BY position FOR NO KEY UPDATE`;
  await lockName(tx, `runs of ${datasetId}`);
}

/** A transaction under `lockRuns` and the lock of imports, which invalidates the dataset's cached pages. */
export function withRunLock<Result>(
  datasetId: string,
  action: (tx: Transaction, dataset: Dataset) => Promise<Result>,
): Promise<Result> {
  return withNewJobs(async (tx) => {
    const dataset = await getDataset(datasetId, tx);
    await lockName(tx, `dataset ${dataset.name}`);
    await lockRuns(tx, datasetId);
    const result = await action(tx, dataset);
    await noteChange(tx, datasetId);
    return result;
  });
}
