// Claims on judgements stay in PostgreSQL as arrays of item ids. They hold no rating and no rater's name.
import { groupBy } from "@/lib/group-by";
import { Prisma, type Transaction } from "@/lib/platform/database";
import { insertRows } from "@/lib/platform/insert-rows";

/** The statement that claims the rows of `relation`, which has the key columns of "Judgement". */
export function insertJudgementClaims(importId: string, relation: Prisma.Sql, isOwned: boolean): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO "JudgementClaim" ("importId", "assignmentId", aspect, "isOwned", "itemIds")
    SELECT ${importId}, "assignmentId", aspect, ${isOwned}, array_agg("itemId") FROM ${relation} GROUP BY "assignmentId", aspect
    ON CONFLICT ("assignmentId", aspect, "importId", "isOwned")
    DO UPDATE SET "itemIds" = "JudgementClaim"."itemIds" || excluded."itemIds"`;
}

export async function countOwnedJudgements(tx: Transaction, importId: string): Promise<number> {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    SELECT coalesce(sum(cardinality("itemIds")), 0)::int AS count FROM "JudgementClaim" WHERE "importId" = ${importId} AND "isOwned"`;
  return count;
}

type JudgementClaim = Omit<Prisma.JudgementClaimCreateManyInput, "itemIds"> & { itemIds: number[] };

/** Transfers each judgement that `importId` owns to the earliest other import that restated it. */
export async function transferJudgements(tx: Transaction, importId: string): Promise<void> {
  const rows = await tx.$queryRaw<(Omit<JudgementClaim, "itemIds"> & { itemIds: string })[]>`
    WITH removed AS (
      DELETE FROM "JudgementClaim" WHERE "assignmentId" IN (
        SELECT "assignmentId" FROM "JudgementClaim" WHERE "importId" = ${importId} AND "isOwned"
        INTERSECT SELECT "assignmentId" FROM "JudgementClaim" WHERE "importId" <> ${importId} AND NOT "isOwned"
      ) RETURNING *
    )
    SELECT "importId", "assignmentId", aspect::text, "isOwned", to_json("itemIds")::text AS "itemIds"
    FROM removed JOIN "Import" i ON i.id = "importId" ORDER BY i.position`;
  const claims = rows.map((row) => ({ ...row, itemIds: JSON.parse(row.itemIds) as number[] }));
  const groups = groupBy(claims, ({ assignmentId, aspect }) => `${assignmentId} ${aspect}`);
  await insertRows(
    tx,
    "JudgementClaim",
    [...groups.values()].flatMap((group) => transferItems(group, importId)),
  );
}

/** `claims` are those of one assignment and aspect, in the order of the imports. */
function transferItems(claims: JudgementClaim[], ownerId: string): JudgementClaim[] {
  const released = new Set(claims.find(({ importId, isOwned }) => importId === ownerId && isOwned)?.itemIds);
  const others = claims.filter(({ importId }) => importId !== ownerId);
  const result: JudgementClaim[] = [];
  for (const own of groupBy(others, ({ importId }) => importId).values()) {
    const owned = own.find(({ isOwned }) => isOwned)?.itemIds ?? [];
    const restated: number[] = [];
    for (const itemId of own.find(({ isOwned }) => !isOwned)?.itemIds ?? [])
      (released.delete(itemId) ? owned : restated).push(itemId);
    result.push(
      { ...own[0]!, isOwned: true, itemIds: owned },
      { ...own[0]!, isOwned: false, itemIds: restated },
    );
  }
  result.push({ ...claims[0]!, importId: ownerId, isOwned: true, itemIds: [...released] });
  return result.filter(({ itemIds }) => itemIds.length > 0);
}

/** Deletes the judgements that `importId` owns, and the items and participants that are left without any. */
export async function deleteOwnedJudgements(tx: Transaction, importId: string): Promise<void> {
  const claims = Prisma.sql`"JudgementClaim" c WHERE c."importId" = ${importId} AND c."isOwned"`;
  await tx.$executeRaw`CREATE TEMPORARY TABLE released ("assignmentId" int, aspect "Aspect", "itemId" int) ON COMMIT DROP`;
  await tx.$executeRaw`INSERT INTO released SELECT "assignmentId", aspect, unnest("itemIds") FROM ${claims}`;
  await tx.$executeRaw`ANALYZE released`;
  await tx.$executeRaw`
    DELETE FROM "Judgement" j USING released r
    WHERE (j."itemId", j.aspect, j."assignmentId") = (r."itemId", r.aspect, r."assignmentId")`;
  await tx.$executeRaw`
    DELETE FROM "Item" i WHERE id IN (SELECT "itemId" FROM released)
      AND NOT EXISTS (SELECT FROM "Judgement" WHERE "itemId" = i.id)`;
  await tx.$executeRaw`
    DELETE FROM "Participant" p USING "Assignment" a
    WHERE p.id = a."participantId" AND a.id IN (SELECT "assignmentId" FROM ${claims})
      AND NOT EXISTS (SELECT FROM "Judgement" WHERE "assignmentId" = a.id)`;
}
