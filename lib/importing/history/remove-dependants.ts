// Later work that depends on an undone import. Each function returns sentences that say what happens to it.
import { inWords } from "@/lib/datasets/compound-uses";
import { listCompounds } from "@/lib/datasets/list-compounds";
import type { Transaction } from "@/lib/platform/database";
import { removeRun } from "@/lib/prediction/delete-run";
import { findRuns } from "@/lib/prediction/finished-runs";
import { describeDependants } from "@/lib/prediction/run-dependants";
import { skippedSchema } from "@/lib/prediction/skipped";
import { plural, quoted } from "@/lib/wording";
import type { RemovedRows } from "./find-removed-rows";

/** Deletes the import's golds, and the golds that members defined over its studies alone. */
export async function removeDependentGolds(
  tx: Transaction,
  datasetId: string,
  { golds, studies }: RemovedRows,
): Promise<string[]> {
  const ownIds = golds.map(({ id }) => id);
  const studyIds = studies.map(({ id }) => id);
  const affected = await tx.gold.findMany({
    where: { datasetId, OR: [{ id: { in: ownIds } }, { studies: { some: { studyId: { in: studyIds } } } }] },
    include: { studies: true, shares: true },
    orderBy: { createdAt: "asc" },
  });
  const consequences: string[] = [];
  for (const gold of affected) {
    const isOwn = ownIds.includes(gold.id);
    if (!isOwn && gold.studies.some(({ studyId }) => !studyIds.includes(studyId))) continue;
    if (!isOwn) consequences.push(`The gold ${quoted(gold.name)} is deleted, since it has no other study.`);
    for (const { note } of gold.shares)
      consequences.push(`The share link ${quoted(note)} to the gold ${quoted(gold.name)} stops working.`);
    await tx.gold.delete({ where: { id: gold.id } });
  }
  return consequences;
}

/** The golds that remain and use judgements that `importId` owns. Call it once the removed golds are gone. */
export async function describeJudgementDependants(
  tx: Transaction,
  datasetId: string,
  importId: string,
): Promise<string[]> {
  const golds = await tx.gold.findMany({
    where: {
      datasetId,
      studies: {
        some: {
          study: { assignments: { some: { judgementClaims: { some: { importId, isOwned: true } } } } },
        },
      },
    },
    orderBy: { createdAt: "asc" },
  });
  return golds.map(({ name, kind }) =>
    kind === "live"
      ? `The gold ${quoted(name)} is recomputed without the removed judgements.`
      : `The frozen gold ${quoted(name)} keeps its scores, which may count the removed judgements.`,
  );
}

/** For an undo that removes ratings. */
export async function describeFittedRuns(tx: Transaction, datasetId: string): Promise<string[]> {
  const runs = await findRuns(tx, { datasetId, isCurrent: true, jobId: { not: null } });
  return runs
    .filter(({ provenance }) => provenance.fittedOn)
    .map(
      ({ label }) =>
        `The run ${quoted(label)} was fitted on ratings, and keeps its scores until it is run again.`,
    );
}

/** Deletes the import's runs, and those that have scores for none but the removed compounds. */
export async function removeRuns(
  tx: Transaction,
  datasetId: string,
  { runs, compoundIds }: RemovedRows,
): Promise<string[]> {
  const affected = await tx.$queryRaw<{ label: string; isComputed: boolean; lost: number; total: number }[]>`
    SELECT label, "jobId" IS NOT NULL AS "isComputed", lost, total FROM "Run" r CROSS JOIN LATERAL (
      SELECT (count(*) FILTER (WHERE "compoundId" IN (SELECT unnest(${compoundIds}::int[]))))::int AS lost, count(*)::int AS total
      FROM "Prediction" WHERE "runId" = r.id
    ) counts
    WHERE "datasetId" = ${datasetId} AND "isCurrent" AND id <> ALL(${runs.map(({ id }) => id)}::text[])
      AND ${compoundIds.length > 0} AND lost > 0 ORDER BY label`;
  const consequences = affected.map(({ label, isComputed, lost, total }) =>
    lost === total
      ? `The run ${quoted(label)} is deleted, since all of its scores are for removed compounds.`
      : `The run ${quoted(label)} loses ${plural(lost, "score")} for removed compounds${isComputed ? " and becomes outdated" : ""}.`,
  );
  const emptiedLabels = affected.filter(({ lost, total }) => lost === total).map(({ label }) => label);
  for (const label of [...emptiedLabels, ...runs.map(({ name }) => name)]) {
    const effects = describeDependants(await removeRun(tx, datasetId, label));
    if (effects.length > 0)
      consequences.push([`The run ${quoted(label)} has dependants.`, ...effects].join(" "));
  }
  return consequences;
}

/** An imported run is never recomputed, so it would go on listing removed compounds as unscored. */
export async function pruneSkippedCompounds(tx: Transaction, datasetId: string): Promise<void> {
  const runs = await tx.run.findMany({
    where: { datasetId, jobId: null, skipped: { not: [] } },
    select: { id: true, skipped: true },
  });
  if (runs.length === 0) return;
  const texts = new Set((await listCompounds(datasetId, tx)).map(({ compound }) => compound));
  for (const run of runs) {
    const skipped = skippedSchema
      .parse(run.skipped)
      .map((group) => ({ ...group, compounds: group.compounds.filter((text) => texts.has(text)) }))
      .filter(({ compounds }) => compounds.length > 0);
    await tx.run.updateMany({ where: { id: run.id }, data: { skipped } });
  }
}

/** What is deleted with the compounds, terms and images. Call it once the import's own facts are gone. */
export async function describeCascades(
  tx: Transaction,
  { compoundIds, termIds, imageIds }: RemovedRows,
): Promise<string[]> {
  const [counts] = await tx.$queryRaw<[Record<string, number>]>`
    WITH terms AS (SELECT unnest(${termIds}::int[]) AS id), own AS (SELECT unnest(${imageIds}::int[]) AS id),
      images AS (SELECT id FROM "Image" WHERE "termId" IN (TABLE terms) EXCEPT TABLE own)
    SELECT
      (SELECT count(*) FROM "Definition" WHERE "termId" IN (TABLE terms))::int AS definition,
      (SELECT count(*) FROM images)::int AS image,
      (SELECT count(*) FROM "ImageScore" WHERE "imageId" IN (TABLE images UNION TABLE own))::int AS "image score",
      (SELECT count(concreteness) FROM "Term" WHERE id IN (TABLE terms))::int AS "concreteness norm",
      (SELECT count(*) FROM "Correction" WHERE "compoundId" = ANY(${compoundIds}::int[]))::int AS correction`;
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : []));
  return parts.length > 0
    ? [`What was added later to the removed compounds and images is deleted with them: ${inWords(parts)}.`]
    : [];
}
