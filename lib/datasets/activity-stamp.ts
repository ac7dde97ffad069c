import { db, type Transaction } from "@/lib/platform/database";

/** A short text that changes whenever anything on a dataset's pages would. Open pages poll it. */
export function activityStamp(datasetId: string): Promise<string> {
  return stampOf(datasetId, true);
}

/** The same, except that a job changes it only when it starts or ends. */
export function contentStamp(datasetId: string): Promise<string> {
  return stampOf(datasetId, false);
}

async function stampOf(datasetId: string, withProgress: boolean): Promise<string> {
  const [row] = await db().$queryRaw<{ stamp: string }[]>`
    SELECT md5(concat_ws('|',
      (SELECT revision FROM "Dataset" WHERE id = ${datasetId}),
      (SELECT count(*) FROM "Compound" WHERE "datasetId" = ${datasetId}),
      (SELECT count(*) FROM "Run" WHERE "datasetId" = ${datasetId}),
      (SELECT string_agg(concat(id, status, claims, CASE WHEN ${withProgress} THEN concat(progress, stage) END), '' ORDER BY id) FROM "Job" WHERE "datasetId" = ${datasetId}),
      (SELECT string_agg(concat(id, "isDefault", "withdrawalCount"), '' ORDER BY id) FROM "Gold" WHERE "datasetId" = ${datasetId}),
      (SELECT string_agg(concat(id, status, "ratersPerItem", (SELECT count(*) FROM "Wave" WHERE "studyId" = id)), '' ORDER BY id)
         FROM "Study" WHERE "datasetId" = ${datasetId}),
      (SELECT count(*) FROM "Item" i JOIN "Study" s ON s.id = i."studyId" WHERE s."datasetId" = ${datasetId} AND i."isRetired"),
      (SELECT sum(hashtext(concat(a.id, a.verdict, a."holdsPlace"))) FROM "Assignment" a
         JOIN "Study" s ON s.id = a."studyId" WHERE s."datasetId" = ${datasetId} AND a.verdict IS NOT NULL)
    )) AS stamp`;
  return row!.stamp;
}

/** For changes in place, which the stamp could find only by reading the whole dataset at every poll. */
export async function noteChange(tx: Transaction, datasetId: string): Promise<void> {
  await tx.dataset.update({ where: { id: datasetId }, data: { revision: { increment: 1 } } });
}
