import { z } from "zod";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { LabError } from "@/lib/errors";
import { modelsFor } from "@/lib/generation/load-models";
import { requireAsPlanned } from "@/lib/generation/require-as-planned";
import { ServerFailures } from "@/lib/generation/server-failures";
import { defineJobKind } from "@/lib/jobs/job-kind";
import { db, lockName } from "@/lib/platform/database";
import { insertRows } from "@/lib/platform/insert-rows";
import { usesOfRun } from "./check-models";
import { runsReferredTo } from "./describe-parameters";
import { findRuns, inheritProvenance } from "./finished-runs";
import { hashCompounds, hashInputs } from "./input-hash";
import { IMPORTED_METHOD } from "./provenance";
import { getMethod } from "./registry";
import { scoreAll, storeVectors } from "./run-results";

/** Computes a run and publishes its scores all at once. */
export const runJob = defineJobKind({
  name: "run",
  payload: z.object({ plannedCalls: z.int().optional() }),

  async run({ jobId: runId, report, log, finish }, { plannedCalls }) {
    const { dataset, ...run } = await db().run.findUniqueOrThrow({
      where: { id: runId },
      include: { dataset: true },
    });
    const method = getMethod(run.method);
    const parameters = method.parameters.parse(run.parameters);
    await method.check(dataset, parameters);
    if (method.countCalls) await requireAsPlanned(await usesOfRun(method, parameters, dataset), plannedCalls);
    const compounds = await listCompounds(dataset.id);
    const inputs = await method.readInputs(dataset, parameters);
    const inputHash = hashInputs(hashCompounds(compounds), method, inputs);
    // Sources are tracked by id, since any run may be renamed while this one is computed.
    const candidates = await db().run.findMany({
      where: { datasetId: dataset.id, isCurrent: true },
      select: { id: true, label: true },
    });
    const serverFailures = new ServerFailures();
    const result = await method.run(
      { dataset, compounds, report, log, models: modelsFor({ report, log }, serverFailures) },
      parameters,
      inputs,
    );

    for (const line of serverFailures.describe()) await log(line);
    const { predictions, skipped } = scoreAll(compounds, result);
    if (predictions.length === 0)
      throw new LabError(
        "invalid",
        ["No compound could be scored.", ...skipped.slice(0, 3).map(({ reason }) => reason)].join(" "),
      );
    const own = result.provenance ?? {};
    const sourceLabels = [...runsReferredTo(method, parameters), ...(own.runsRead ?? [])];
    const sourceIds = candidates.filter(({ label }) => sourceLabels.includes(label)).map(({ id }) => id);

    await finish(async (tx) => {
      await lockName(tx, `runs of ${dataset.id}`);
      const sources = await findRuns(tx, { id: { in: sourceIds } });
      // No retry fills the gaps of an imported run, so inheriting them would leave this run stale for good.
      const hasPartialSource = sources.some(
        (source) => source.method !== IMPORTED_METHOD && source.provenance.isPartial,
      );
      const isPartial = serverFailures.count > 0 || hasPartialSource || undefined;
      const provenance = {
        // A method that selects its own sources writes its own caveat, and reads no fitted run.
        ...(own.runsRead
          ? { ...own, runsRead: sources.map(({ label }) => label) }
          : inheritProvenance(sources, own)),
        isPartial,
        inputHash,
      };
      await tx.job.update({ where: { id: runId }, data: { provenance: { ...own, isPartial } } });
      const { label } = await tx.run.findUniqueOrThrow({ where: { id: runId }, select: { label: true } });
      await tx.run.updateMany({ where: { datasetId: dataset.id, label }, data: { isCurrent: false } });
      await tx.run.update({
        where: { id: runId },
        data: { isCurrent: true, finishedAt: new Date(), provenance, skipped },
      });
      await insertRows(
        tx,
        "Prediction",
        predictions.map((prediction) => ({ runId, ...prediction })),
      );
      await storeVectors(tx, runId, [...(result.vectors ?? [])]);
      await result.publish?.(tx, runId);
    });
  },
});
