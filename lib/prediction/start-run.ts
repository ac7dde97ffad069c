import { z } from "zod";
import { type Dataset, getDataset } from "@/lib/datasets/find-dataset";
import { requireOpenModels } from "@/lib/generation/check-model";
import { allowPaidSchema, type Cost, costOf, requireConsent } from "@/lib/generation/cost";
import { withNewJobs } from "@/lib/jobs/add-job";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { usesOfRun } from "./check-models";
import { describeParameters } from "./describe-parameters";
import { type NewRun, type QueuedRun, queueRun } from "./queue-run";
import { getMethod } from "./registry";
import { expandSettings } from "./settings-grid";

export const runRequestSchema = z.object({
  method: z.string(),
  label: nameSchema.optional(),
  parameters: z.record(z.string(), z.unknown()).default({}),
  allowPaid: allowPaidSchema,
});

export const gridRequestSchema = runRequestSchema.extend({
  preset: z.string().optional().describe("One of the method's named lists of settings."),
  vary: z
    .record(z.string(), z.array(z.unknown()).min(1))
    .default({})
    .describe("Values by parameter. Every combination is run."),
});

/** `mayChooseModels` is for admins and the command line. */
export async function startRun(
  datasetId: string,
  request: unknown,
  mayChooseModels = true,
): Promise<QueuedRun> {
  return (await startRuns(datasetId, parseInput(runRequestSchema, request), mayChooseModels))[0]!;
}

/** What `startRuns` would download and pay for. */
export async function costOfRuns(datasetId: string, request: unknown, mayChooseModels = true): Promise<Cost> {
  return (
    await checkRequest(await getDataset(datasetId), parseInput(gridRequestSchema, request), mayChooseModels)
  ).cost;
}

/** Queues one run for each setting of a grid, or none if any is refused. */
export async function startRuns(
  datasetId: string,
  input: unknown,
  mayChooseModels = true,
): Promise<QueuedRun[]> {
  const request = parseInput(gridRequestSchema, input);
  const dataset = await getDataset(datasetId);
  const { runs, cost } = await checkRequest(dataset, request, mayChooseModels);
  requireConsent(cost, request.allowPaid);
  return withNewJobs(async (tx) => {
    const queued = [];
    for (const run of runs) queued.push(await queueRun(tx, dataset, run));
    return queued;
  });
}

async function checkRequest(
  dataset: Dataset,
  { method: name, label, ...grid }: z.output<typeof gridRequestSchema>,
  mayChooseModels: boolean,
): Promise<{ runs: NewRun[]; cost: Cost }> {
  const method = getMethod(name);
  const ifTaken = label === undefined ? "number" : "refuse";
  const runs: NewRun[] = [];
  const uses = [];
  for (const { parameters, suffix } of expandSettings(method, grid)) {
    if (!mayChooseModels) requireOpenModels(describeParameters(method), parameters, dataset);
    await method.check(dataset, parameters);
    uses.push(...(await usesOfRun(method, parameters, dataset)));
    runs.push({
      method,
      parameters,
      label: (label ?? method.defaultLabel?.(parameters) ?? name) + suffix,
      ifTaken,
    });
  }
  return { runs, cost: costOf(uses) };
}
