import type { Dataset } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { UNFINISHED } from "@/lib/job-status";
import { lockName, type Transaction } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";
import { runsReferredTo } from "./describe-parameters";
import { listSourceLabels } from "./find-outdated-runs";
import { findRuns } from "./finished-runs";
import { type QueuedRun, queueRun } from "./queue-run";
import { getMethod } from "./registry";
import type { RunUpdate } from "./update-planner";

/**
 * Queues each update to wait for the runs and steps that it reads, unless its label has an unfinished job already.
 * `updates` lists sources first, and `stepJobIds` is keyed by step name. Call it inside `withNewJobs`.
 */
export async function queueUpdates(
  tx: Transaction,
  dataset: Dataset,
  updates: RunUpdate[],
  stepJobIds: ReadonlyMap<string, string> = new Map(),
): Promise<QueuedRun[]> {
  const datasetId = dataset.id;
  await lockName(tx, `runs of ${datasetId}`);
  const unfinished = await findRuns(tx, { datasetId, job: { status: UNFINISHED } });
  const runJobIds = new Map(unfinished.map(({ label, id }) => [label, id]));
  const getRunJobs = (labels: string[]): string[] => labels.flatMap((label) => runJobIds.get(label) ?? []);
  const getStepJobs = (names: string[] = []): string[] => names.flatMap((name) => stepJobIds.get(name) ?? []);
  const queued = [];
  for (const update of updates.filter(({ label }) => !runJobIds.has(label))) {
    const { label, parameters, ifTaken } = update;
    if (ifTaken === "replace" && (await tx.run.count({ where: { datasetId, label } })) === 0)
      throw new LabError("conflict", `The run ${quoted(label)} has just been renamed or deleted. Try again.`);
    const method = getMethod(update.method);
    const needs = [...getStepJobs(update.requiredSteps), ...getRunJobs(runsReferredTo(method, parameters))];
    const follows = [
      ...getStepJobs(method.readsSteps?.(parameters)),
      ...getRunJobs(listSourceLabels(update, [...unfinished, ...updates])),
    ];
    const run = await queueRun(tx, dataset, { method, parameters, label, ifTaken, needs, follows });
    runJobIds.set(label, run.id);
    queued.push(run);
  }
  return queued;
}
