import { z } from "zod";
import { LabError } from "@/lib/errors";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import type { Transaction } from "@/lib/platform/database";
import { type DeclaredOrigin, originSchema } from "@/lib/semantics/run-origin";
import { quoted } from "@/lib/wording";
import { resolveRun } from "./find-run";
import { findRuns } from "./finished-runs";
import { listRuns, type RunInfo } from "./list-runs";
import { convertOrigin, getFit, IMPORTED_METHOD } from "./provenance";
import { renameRun } from "./rename-run";
import { listDerivedRuns, loadRunGraph } from "./run-dependants";
import { withRunLock } from "./with-run-lock";

export const runEditSchema = z.strictObject({
  label: nameSchema.optional().describe("A new label. Runs and golds that name the run follow it."),
  hidden: z
    .boolean()
    .optional()
    .describe("A hidden run is left out of evaluations, shared links, exports and automatic selection."),
  ...originSchema.shape,
});

/** Renames, hides or shows a run, or corrects the declared origin of an imported one. */
export async function editRun(datasetId: string, labelOrId: string, input: unknown): Promise<RunInfo> {
  const { label: newLabel, hidden: isHidden, ...origin } = parseInput(runEditSchema, input);
  const runId = await withRunLock(datasetId, async (tx, dataset) => {
    const { id, label } = await resolveRun(tx, datasetId, labelOrId);
    if (origin.fitted !== undefined || origin.llm !== undefined)
      await declareOrigin(tx, datasetId, id, origin);
    if (isHidden !== undefined) await tx.run.updateMany({ where: { datasetId, label }, data: { isHidden } });
    if (newLabel !== undefined && newLabel !== label) await renameRun(tx, dataset, label, newLabel);
    return id;
  });
  return (await listRuns({ id: runId }))[0]!;
}

async function declareOrigin(
  tx: Transaction,
  datasetId: string,
  id: string,
  origin: DeclaredOrigin,
): Promise<void> {
  const run = (await findRuns(tx, { id }))[0]!;
  if (run.method !== IMPORTED_METHOD)
    throw new LabError(
      "invalid",
      `The run ${quoted(run.label)} was computed by this lab, which recorded its provenance. Only that of an imported run can be edited.`,
    );
  const provenance = { ...run.provenance, ...convertOrigin(origin) };
  if (origin.fitted === false) delete provenance.fittedOn;
  await tx.run.update({ where: { id }, data: { provenance } });

  const fit = getFit({ ...run, provenance });
  if (fit === getFit(run)) return;
  // Derived runs count as fitted at once, and as unfitted only in a new version. Without a hash they are out of date.
  for (const derived of listDerivedRuns(await loadRunGraph(datasetId, tx), run.label))
    await tx.run.update({
      where: { id: derived.id },
      data: { provenance: { ...derived.provenance, inputHash: undefined, ...(fit === "fitted" && { fit }) } },
    });
}
