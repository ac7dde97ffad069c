import type { Transaction } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";
import type { RemovedRows } from "./find-removed-rows";

/**
 * Describes the dependants that an undo must not damage, since nothing could recreate them: the lab's own studies and
 * frozen golds. `clearedImageIds` are the images that would lose their file.
 */
export async function findBlockers(
  tx: Transaction,
  datasetId: string,
  { compoundIds, termIds, imageIds, studies, golds, runs }: RemovedRows,
  clearedImageIds: number[],
): Promise<string[]> {
  const launchedStudies = await tx.$queryRaw<{ name: string }[]>`
    WITH images AS (
      SELECT id FROM "Image" WHERE "termId" = ANY(${termIds}::int[])
      UNION SELECT unnest(${imageIds.concat(clearedImageIds)}::int[])
    )
    SELECT name FROM "Study" s WHERE "datasetId" = ${datasetId} AND "linkToken" IS NOT NULL AND EXISTS (
      SELECT FROM "Item" i LEFT JOIN unnest(i.sweep || i."imageId") shown (id) ON true
      WHERE i."studyId" = s.id AND (i."compoundId" = ANY(${compoundIds}::int[]) OR shown.id IN (SELECT id FROM images))
    ) ORDER BY "createdAt"`;
  const frozenGolds = await tx.$queryRaw<{ name: string }[]>`
    SELECT name FROM "Gold" g
    WHERE "datasetId" = ${datasetId} AND kind = 'frozen' AND id <> ALL(${golds.map(({ id }) => id)}::text[]) AND (
      EXISTS (SELECT FROM "StoredScore" WHERE "goldId" = g.id AND "compoundId" = ANY(${compoundIds}::int[]))
      OR EXISTS (SELECT FROM "GoldStudy" WHERE "goldId" = g.id AND "studyId" = ANY(${studies.map(({ id }) => id)}::text[]))
    ) ORDER BY "createdAt"`;
  const removesJobInputs = compoundIds.length + imageIds.length + clearedImageIds.length + runs.length > 0;
  const runningJobs = removesJobInputs
    ? await tx.job.findMany({ where: { datasetId, status: "running" }, select: { title: true } })
    : [];
  return [
    ...launchedStudies.map(
      ({ name }) =>
        `The study ${quoted(name)} was launched with compounds or images of this import. To keep the study, first import a file with only those, which then stay. Otherwise close and delete the study.`,
    ),
    ...frozenGolds.map(
      ({ name }) =>
        `The frozen gold ${quoted(name)} is made from compounds or ratings of this import. Delete that gold first.`,
    ),
    ...runningJobs.map(
      ({ title }) => `The job ${quoted(title)} is running on this dataset. Wait for it to end, or cancel it.`,
    ),
  ];
}
