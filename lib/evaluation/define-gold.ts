import { z } from "zod";
import { LabError } from "@/lib/errors";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { db, isUniqueViolation, type Transaction } from "@/lib/platform/database";
import { insertRows } from "@/lib/platform/insert-rows";
import { listFinishedRuns, picksBehind } from "@/lib/prediction/finished-runs";
import { getFit, getFittedOn } from "@/lib/prediction/provenance";
import type { Scale } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import { findGold, type GoldInfo } from "./find-gold";
import { removeConcurrentWithdrawals } from "./frozen-ratings";
import { goldRuleSchema } from "./gold-rule";
import { loadScoresToFreeze } from "./load-gold-scores";

// Nothing here writes to a study, so trying a rule cannot touch pay or places.

export interface PoolableStudy {
  id: string;
  name: string;
  isSimulated: boolean;
  scale: Scale;
}

export async function listPoolableStudies(
  datasetId: string,
  tx: Transaction = db(),
): Promise<PoolableStudy[]> {
  const studies = await tx.study.findMany({
    where: { datasetId, items: { some: { compoundId: { not: null } } } },
    orderBy: { createdAt: "asc" },
  });
  return studies.map(({ id, name, source, protocol }) => ({
    id,
    name,
    isSimulated: source === "simulated",
    scale: (protocol as unknown as { scale: Scale }).scale,
  }));
}

export const definitionSchema = goldRuleSchema.extend({
  name: nameSchema,
  studyIds: z
    .array(z.string())
    .min(1, "must name at least one study")
    .max(1000)
    .optional()
    .describe("The studies to pool. Without it, those of the default gold."),
  adjusted: z.boolean().default(false).describe("Scores by the rater model, not the plain mean."),
  priorRuns: z
    .array(z.string())
    .max(50)
    .default([])
    .describe(
      "Labels of runs whose predictions are the rater model's prior. Such a gold cannot evaluate methods.",
    ),
});

/** A live gold over some studies, less some raters, and perhaps scored by the rater model. */
export async function defineGold(datasetId: string, input: unknown): Promise<{ id: string }> {
  const { name, studyIds: chosen, adjusted, priorRuns, ...rule } = parseInput(definitionSchema, input);
  const studyIds = chosen ?? (await findGold(datasetId))?.studyIds ?? [];
  if (studyIds.length === 0)
    throw new LabError(
      "invalid",
      "The dataset has no default gold with raw judgements. Name the studies to pool.",
    );
  await requireRuns(datasetId, priorRuns);
  const studies = (await listPoolableStudies(datasetId)).filter(({ id }) => studyIds.includes(id));
  if (studies.length < new Set(studyIds).size)
    throw new LabError("not-found", "This dataset has no such compositionality study.");
  const first = studies[0]!;
  const { scale } = first;
  for (const other of studies) {
    const both = `${quoted(first.name)} and ${quoted(other.name)}`;
    if (other.scale.min !== scale.min || other.scale.max !== scale.max)
      throw new LabError("invalid", `${both} use different scales, so their ratings cannot be pooled.`);
    if (other.isSimulated !== first.isSimulated)
      throw new LabError("invalid", `${both} would pool simulated ratings with people's.`);
  }
  const known = await db().participant.findMany({
    where: { id: { in: rule.leftOut }, studyId: { in: studyIds } },
  });
  const stranger = rule.leftOut.find((id) => !known.some((participant) => participant.id === id));
  if (stranger !== undefined)
    throw new LabError("invalid", `These studies have no rater with the number ${stranger}.`);
  return createGold(db(), datasetId, {
    name,
    kind: "live",
    scoring: priorRuns.length > 0 ? "assisted" : adjusted ? "adjusted" : "mean",
    priorRuns: [...new Set(priorRuns)],
    rule,
    scale,
    studyIds: studies.map(({ id }) => id),
  });
}

/** The runs that a prior can come from. */
export async function listRunLabels(datasetId: string): Promise<string[]> {
  const runs = await db().run.findMany({
    where: { datasetId, isCurrent: true, isHidden: false },
    orderBy: { label: "asc" },
    select: { label: true },
  });
  return runs.map(({ label }) => label);
}

async function requireRuns(datasetId: string, wanted: string[]): Promise<void> {
  const runs = await listFinishedRuns(datasetId);
  const simulated = runs.find((run) => wanted.includes(run.label) && picksBehind(run) === "simulated-picks");
  if (simulated)
    throw new LabError(
      "invalid",
      `The run ${quoted(simulated.label)} is made from simulated raters' picks, so it cannot be a prior. Choose another.`,
    );
  const fitted = runs.find((run) => wanted.includes(run.label) && getFit(run) === "fitted");
  if (fitted)
    throw new LabError(
      "invalid",
      `The run ${quoted(fitted.label)} was fitted on ${getFittedOn(fitted)}, which a prior could count twice. Choose an unfitted run.`,
    );
  const labels = runs.map(({ label }) => label);
  const unknown = wanted.find((label) => !labels.includes(label));
  if (unknown === undefined) return;
  const known = labels.map(quoted).join(", ");
  throw new LabError(
    "not-found",
    `This dataset has no finished run labelled ${quoted(unknown)}.${known && ` It has ${known}.`}`,
  );
}

/** A copy that only a withdrawal or an erasure changes. Runs in a compute process. */
export async function freezeGold(datasetId: string, goldId: string, input: unknown): Promise<{ id: string }> {
  const { name } = parseInput(z.object({ name: nameSchema }), input);
  const gold = (await findGold(datasetId, goldId))!;
  if (gold.kind !== "live")
    throw new LabError("conflict", "This gold does not change, so it needs no freezing.");
  const scores = await loadScoresToFreeze(gold);
  if (scores.length === 0) throw new LabError("conflict", "This gold has no ratings yet.");
  return db().$transaction(async (tx) => {
    const { id } = await createGold(tx, datasetId, { ...gold, name, kind: "frozen" });
    await insertRows(
      tx,
      "StoredScore",
      scores.map((score) => ({ goldId: id, ...score })),
    );
    await removeConcurrentWithdrawals(tx, gold.studyIds);
    return { id };
  });
}

function createGold(
  tx: Transaction,
  datasetId: string,
  {
    name,
    kind,
    rule,
    scoring,
    priorRuns,
    scale,
    studyIds,
  }: Omit<GoldInfo, "id" | "isDefault" | "createdAt" | "simulated">,
): Promise<{ id: string }> {
  return tx.gold
    .create({
      data: {
        ...{
          datasetId,
          name,
          kind,
          scoring,
          priorRuns,
          rule: rule ?? undefined,
          isDefault: false,
          scaleMin: scale.min,
          scaleMax: scale.max,
        },
        studies: { create: studyIds.map((studyId) => ({ studyId })) },
      },
      select: { id: true },
    })
    .catch((error: unknown) => {
      throw isUniqueViolation(error)
        ? new LabError("conflict", `This dataset already has a gold named ${quoted(name)}.`)
        : error;
    });
}
