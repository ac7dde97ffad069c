// These read a whole dataset: the web app calls them through `compute`.
import { type Dataset, getDataset } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { type Cost, costOf, requireConsent } from "@/lib/generation/cost";
import { withNewJobs } from "@/lib/jobs/add-job";
import { quoted } from "@/lib/wording";
import { inspectRuns, type RunState } from "./find-outdated-runs";
import type { QueuedRun } from "./queue-run";
import { queueUpdates } from "./queue-updates";
import { type RunUpdate, UpdatePlanner } from "./update-planner";

export async function costOfUpdating(datasetId: string, partialLabel?: string): Promise<Cost> {
  return (await findUpdates(await getDataset(datasetId), partialLabel)).cost;
}

/**
 * Queues a new version of every run that is out of date or partial, each after those that it is built on.
 * With `partialLabel`, it queues only that run and the partial runs that share its gaps.
 */
export async function updateRuns(
  datasetId: string,
  allowPaid: boolean,
  partialLabel?: string,
): Promise<QueuedRun[]> {
  const dataset = await getDataset(datasetId);
  const { updates, cost } = await findUpdates(dataset, partialLabel);
  requireConsent(cost, allowPaid);
  return withNewJobs((tx) => queueUpdates(tx, dataset, updates));
}

/** A run whose model is gone stays as it is, with those that are built on it, and does not hold up the rest. */
async function findUpdates(
  dataset: Dataset,
  partialLabel?: string,
): Promise<{ updates: RunUpdate[]; cost: Cost }> {
  const states = await inspectRuns(dataset);
  const planner = new UpdatePlanner(dataset, states);
  if (partialLabel === undefined) await planner.considerAllRuns();
  else {
    if (!states.get(partialLabel)?.isReproducible)
      throw new LabError(
        "conflict",
        `An input of the run ${quoted(partialLabel)} is gone, so it cannot be retried.`,
      );
    const related = findRelatedPartialRuns(states, partialLabel);
    for (const label of states.keys()) if (!related.has(label)) planner.excludeRun(label);
    for (const label of related) await planner.considerRun(label);
  }
  const [updates, errors] = [[...planner.updates.values()], [...planner.errors.values()]];
  if (updates.length === 0 && errors[0]) throw new LabError("conflict", errors[0]);
  const cost = costOf(updates.flatMap(({ uses }) => uses));
  return { updates, cost: { ...cost, doubts: [...cost.doubts, ...errors] } };
}

/** The run, its partial sources, and the partial runs that are built on any of these, all transitively. */
function findRelatedPartialRuns(states: ReadonlyMap<string, RunState>, label: string): Set<string> {
  const partialRuns = [...states.values()].filter(({ provenance }) => provenance.isPartial);
  // Iterating over a Set visits the entries that are added meanwhile.
  const related = new Set([label]);
  for (const dependant of related)
    for (const run of partialRuns)
      if (states.get(dependant)!.sources.includes(run.label)) related.add(run.label);
  for (const source of related)
    for (const run of partialRuns) if (run.sources.includes(source)) related.add(run.label);
  return related;
}
