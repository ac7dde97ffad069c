// A retry does what is missing now, which may be far more than when the job was queued. These read a whole
// dataset: the web app calls them through `compute`.
import { isDeepStrictEqual } from "node:util";
import { getDataset } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { UNFINISHED } from "@/lib/job-status";
import { findJobsToRetry, retryJob } from "@/lib/jobs/control-job";
import { db, lockName, type Transaction } from "@/lib/platform/database";
import { usesOfRun } from "@/lib/prediction/check-models";
import { getMethod } from "@/lib/prediction/registry";
import { costOfUpdating, updateRuns } from "@/lib/prediction/update-runs";
import { quoted } from "@/lib/wording";
import { checkModel } from "./check-model";
import { type Cost, costOf, type ModelUse, requireConsent } from "./cost";
import { planSteps } from "./plan-steps";
import { settingsOf } from "./settings";
import { loadSituation } from "./situation";
import { STEP_JOB, type StepPayload, stepPayloadSchema } from "./step-payload";

/** Only the paid calls: any download was shown when the job was first started. */
export async function costOfRetrying(jobId: string): Promise<Cost> {
  const partialRun = await findPartialRun(jobId);
  if (partialRun)
    return { ...(await costOfUpdating(partialRun.datasetId, partialRun.label)), downloads: [], doubts: [] };
  const ids = await findJobsToRetry(db(), jobId);
  const steps = await stepsAmong(db(), ids);
  await refuseSuperseded(db(), steps, ids);
  const uses = [...(await usesOfSteps(steps)), ...(await usesOfRuns(ids))];
  return { ...costOf(uses), downloads: [], doubts: [] };
}

/** Returns the ids of the queued jobs. A partial run gets a new version, which requests only what is not cached. */
export async function retryWithConsent(jobId: string, allowPaid: boolean): Promise<string[]> {
  const partialRun = await findPartialRun(jobId);
  if (partialRun) {
    const { datasetId, label } = partialRun;
    const queued = await updateRuns(datasetId, allowPaid, label);
    if (queued.length === 0)
      throw new LabError("conflict", `The run ${quoted(label)} is being retried already.`);
    return queued.map(({ id }) => id);
  }
  requireConsent(await costOfRetrying(jobId), allowPaid);
  return retryJob(jobId, async (tx, ids) => {
    const steps = await stepsAmong(tx, ids);
    if (steps[0]) await lockName(tx, `runs of ${steps[0].datasetId}`);
    await refuseSuperseded(tx, steps, ids);
    // The count that was agreed to just now replaces the first.
    await tx.$executeRaw`UPDATE "Job" SET payload = payload - 'plannedCalls' WHERE id = ANY(${ids}::text[])`;
  });
}

async function findPartialRun(jobId: string): Promise<{ datasetId: string; label: string } | null> {
  const run = await db().run.findFirst({
    where: { jobId, provenance: { path: ["isPartial"], equals: true } },
    select: { datasetId: true, label: true, isCurrent: true },
  });
  if (run && !run.isCurrent)
    throw new LabError("conflict", `The run ${quoted(run.label)} has a newer version than this job's.`);
  return run;
}

async function stepsAmong(tx: Transaction, ids: string[]): Promise<StepPayload[]> {
  const jobs = await tx.job.findMany({ where: { id: { in: ids }, kind: STEP_JOB } });
  return jobs.map(({ payload }) => stepPayloadSchema.parse(payload));
}

/** A step would undo what later settings have made, or do and pay for the same work as its successor. */
async function refuseSuperseded(tx: Transaction, steps: StepPayload[], ids: string[]): Promise<void> {
  for (const { datasetId, step, settings } of steps.filter(({ rewrite }) => !rewrite)) {
    if (!isDeepStrictEqual(settings, settingsOf(await getDataset(datasetId, tx))))
      throw new LabError(
        "conflict",
        "The dataset's settings have changed since this job. Generate again, which does only what is missing.",
      );
    const payload = { path: ["step"], equals: step };
    const twin = await tx.job.findFirst({
      where: { datasetId, id: { notIn: ids }, kind: STEP_JOB, status: UNFINISHED, payload },
    });
    if (twin)
      throw new LabError("conflict", `A later job, ${quoted(twin.title)}, has not ended. Wait for it.`);
  }
}

async function usesOfSteps(steps: StepPayload[]): Promise<ModelUse[]> {
  if (!steps[0]) return [];
  const { datasetId, settings, rewrite } = steps[0];
  const dataset = await getDataset(datasetId);
  if (rewrite) return [{ ...(await checkModel(settings.chatModel, "chat", dataset)), calls: 1 }];
  const isRetried = (name: string): boolean => steps.some(({ step }) => step === name);
  return (await planSteps(await loadSituation(dataset, settings), isRetried)).flatMap(({ uses }) => uses);
}

async function usesOfRuns(ids: string[]): Promise<ModelUse[]> {
  const uses = [];
  for (const run of await db().run.findMany({ where: { jobId: { in: ids } }, include: { dataset: true } })) {
    const method = getMethod(run.method);
    if (method.countCalls)
      uses.push(...(await usesOfRun(method, method.parameters.parse(run.parameters), run.dataset)));
  }
  return uses;
}
