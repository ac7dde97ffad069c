import type { Dataset } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import type { Prisma, Transaction } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";
import { listRunParameters } from "./describe-parameters";
import { findRuns, picksBehind } from "./finished-runs";
import { IMPORTED_METHOD } from "./provenance";
import { dropStoppedRuns, HOLDS_ITS_LABEL } from "./queue-run";
import { getMethod } from "./registry";
import { listDerivedRuns, listNamedRuns, listTrainingRuns, loadRunGraph } from "./run-dependants";

/** Renames all versions of a run, and rewrites every reference to its label. Call it inside `withRunLock`. */
export async function renameRun(
  tx: Transaction,
  dataset: Dataset,
  oldLabel: string,
  newLabel: string,
): Promise<void> {
  const datasetId = dataset.id;
  await assertLabelAvailable(tx, datasetId, oldLabel, newLabel);
  await dropStoppedRuns(tx, datasetId, newLabel);
  await storePickScore(tx, datasetId, oldLabel);
  await tx.job.updateMany({ where: { run: { datasetId, label: oldLabel } }, data: { title: newLabel } });
  await tx.run.updateMany({ where: { datasetId, label: oldLabel }, data: { label: newLabel } });
  await tx.$executeRaw`
    UPDATE "Gold" SET "priorRuns" = array_replace("priorRuns", ${oldLabel}, ${newLabel})
    WHERE "datasetId" = ${datasetId} AND ${oldLabel} = ANY ("priorRuns")`;

  const replaceLabel = (label: string): string => (label === oldLabel ? newLabel : label);
  for (const run of await findRuns(tx, { datasetId, method: { not: IMPORTED_METHOD } })) {
    const { id, parameters, provenance } = run;
    if (![...listNamedRuns(run), ...(provenance.runsRead ?? [])].includes(oldLabel)) continue;
    // The other dataset's runs keep their labels.
    if (parameters.fitOn !== undefined) parameters.trainingRuns = listTrainingRuns(parameters);
    for (const name of listRunParameters(getMethod(run.method))) {
      const value = parameters[name] as string | string[];
      parameters[name] = Array.isArray(value) ? value.map(replaceLabel) : replaceLabel(value);
    }
    provenance.runsRead &&= provenance.runsRead.map(replaceLabel);
    provenance.caveat &&= provenance.caveat.replaceAll(quoted(oldLabel), () => quoted(newLabel));
    await tx.run.update({
      where: { id },
      data: { parameters: parameters as Prisma.InputJsonObject, provenance },
    });
  }

  const stacks = await findRuns(tx, {
    method: "ensemble",
    parameters: { path: ["fitOn"], equals: dataset.name },
  });
  for (const { id, parameters } of stacks) {
    const labels = listTrainingRuns(parameters);
    if (labels.includes(oldLabel))
      await tx.run.update({
        where: { id },
        data: { parameters: { ...parameters, trainingRuns: labels.map(replaceLabel) } },
      });
  }
}

/** Only its label identifies an imported table of picks, so the rename moves that fact into its parameters. */
async function storePickScore(tx: Transaction, datasetId: string, label: string): Promise<void> {
  for (const run of await findRuns(tx, { datasetId, label, method: IMPORTED_METHOD })) {
    const score = picksBehind(run);
    if (score)
      await tx.run.update({ where: { id: run.id }, data: { parameters: { ...run.parameters, score } } });
  }
}

async function assertLabelAvailable(
  tx: Transaction,
  datasetId: string,
  oldLabel: string,
  newLabel: string,
): Promise<void> {
  if ((await tx.run.count({ where: { datasetId, label: newLabel, ...HOLDS_ITS_LABEL } })) > 0)
    throw new LabError(
      "conflict",
      `This dataset already has a run labelled ${quoted(newLabel)}. Choose another label.`,
    );
  if (listDerivedRuns(await loadRunGraph(datasetId, tx), newLabel).some(({ label }) => label === oldLabel))
    throw new LabError(
      "conflict",
      `The run ${quoted(oldLabel)} is built on a deleted run labelled ${quoted(newLabel)}, and would become its own source. Choose another label.`,
    );
}
