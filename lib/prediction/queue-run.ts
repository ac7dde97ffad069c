import type { Dataset } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { UNFINISHED } from "@/lib/job-status";
import { addJob, type JobOrder } from "@/lib/jobs/add-job";
import { lockName, type Prisma, type Transaction } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";
import type { Method } from "./method";

/** A run that failed or was cancelled published nothing, so another may take its label. */
export const HOLDS_ITS_LABEL = {
  OR: [{ isCurrent: true }, { job: { status: UNFINISHED } }],
} satisfies Prisma.RunWhereInput;

export interface NewRun extends JobOrder {
  method: Method;
  /** Already parsed. */
  parameters: Record<string, unknown>;
  label: string;
  /** What to do if a run has this label: refuse, add a number, or make that run's next version. */
  ifTaken: "refuse" | "number" | "replace";
}

export interface QueuedRun {
  id: string;
  label: string;
}

/** Adds a run and its job, which share an id. Call it inside `withNewJobs`. */
export async function queueRun(tx: Transaction, dataset: Dataset, run: NewRun): Promise<QueuedRun> {
  const { method, needs = [], follows = [] } = run;
  const parameters = { ...run.parameters, ...(await method.settle?.(tx, dataset, run.parameters)) };
  const datasetId = dataset.id;
  await lockName(tx, `runs of ${datasetId}`);
  const label = await chooseLabel(tx, datasetId, run);
  await dropStoppedRuns(tx, datasetId, label);
  const last = await tx.run.findFirst({
    where: { datasetId, label },
    select: { version: true, isHidden: true },
    orderBy: { version: "desc" },
  });

  const prepared = (await method.prepare?.(tx, dataset, parameters)) ?? [];
  const id = await addJob(tx, {
    kind: "run",
    title: label,
    queue: method.queue?.(parameters) ?? "cpu",
    payload: { plannedCalls: await method.countCalls?.(dataset, parameters) },
    datasetId,
    needs: method.survivesFailedPreparation?.(parameters) ? needs : [...needs, ...prepared],
    follows: [...follows, ...prepared],
  });
  await tx.run.create({
    data: {
      ...{ id, jobId: id, datasetId, label },
      version: (last?.version ?? 0) + 1,
      isHidden: last?.isHidden,
      method: method.name,
      parameters: parameters as Prisma.InputJsonObject,
    },
  });
  return { id, label };
}

/** Frees a label of the runs that failed or were cancelled under it. */
export async function dropStoppedRuns(tx: Transaction, datasetId: string, label: string): Promise<void> {
  await tx.job.deleteMany({ where: { run: { datasetId, label }, status: { in: ["failed", "cancelled"] } } });
}

async function chooseLabel(tx: Transaction, datasetId: string, { label, ifTaken }: NewRun): Promise<string> {
  const holders = await tx.run.findMany({
    where: { datasetId, ...HOLDS_ITS_LABEL },
    select: { label: true },
  });
  const taken = new Set(holders.map((holder) => holder.label));
  if (!taken.has(label) || ifTaken === "replace") return label;
  if (ifTaken === "refuse")
    throw new LabError(
      "conflict",
      `This dataset already has a run labelled ${quoted(label)}. Choose another label.`,
    );
  return freeLabel(label, taken);
}

export function freeLabel(wanted: string, taken: ReadonlySet<string>): string {
  let label = wanted;
  for (let number = 2; taken.has(label); number++) label = `${wanted}-${number}`;
  return label;
}
