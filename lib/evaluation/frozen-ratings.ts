// A frozen gold changes for one reason only: a participant's ratings are deleted.
import { db, type Transaction } from "@/lib/platform/database";
import type { CompoundAspect } from "@/lib/semantics/vocabulary";
import { mean, sampleSd } from "@/lib/stats/moments";
import { fitGold } from "./adjust-scores";
import type { GoldInfo } from "./find-gold";
import { loadFirstParticipantIds } from "./identify-people";

interface FrozenScore {
  compoundId: number;
  aspect: CompoundAspect;
  ratings: number[];
  participantIds: number[];
}

/**
 * A gold that was frozen before participants were recorded has ratings with participant id 0, such as those of someone
 * who was excluded afterwards. Attributes one of equal value to each judgement of `participantId` that predates the gold.
 */
async function attributeRatings(tx: Transaction, goldId: string, participantId: number): Promise<void> {
  await tx.$executeRaw`
    UPDATE "StoredScore" s SET "participantIds"[matched.position] = ${participantId}
    FROM (
      SELECT s."compoundId", s.aspect, min(r.position)::int AS position
      FROM "Gold" g
      JOIN "Assignment" a ON a."participantId" = ${participantId} AND a."finishedAt" <= g."createdAt"
      JOIN "Judgement" j ON j."assignmentId" = a.id JOIN "Item" i ON i.id = j."itemId"
      JOIN "StoredScore" s ON (s."goldId", s."compoundId", s.aspect) = (g.id, i."compoundId", j.aspect),
        unnest(s.ratings, s."participantIds") WITH ORDINALITY r(value, id, position)
      WHERE g.id = ${goldId} AND r.id = 0 AND r.value = j.value AND ${participantId}::int <> ALL(s."participantIds")
        AND NOT coalesce(g.rule->'leftOut', '[]') @> to_jsonb(a."participantId")
      GROUP BY 1, 2
    ) matched
    WHERE (s."goldId", s."compoundId", s.aspect) = (${goldId}, matched."compoundId", matched.aspect)`;
}

/**
 * Removes a participant's ratings from each frozen gold of their study. Call it before their judgements are deleted.
 * `tx` must hold the study's lock.
 */
export async function removeFrozenRatings(tx: Transaction, participantId: number): Promise<void> {
  // The row lock orders withdrawals from different studies of one gold.
  const golds = await tx.$queryRaw<{ id: string; isAdjusted: boolean }[]>`
    SELECT g.id, g.scoring <> 'mean' AS "isAdjusted" FROM "Gold" g
    JOIN "GoldStudy" s ON s."goldId" = g.id JOIN "Participant" p ON p."studyId" = s."studyId"
    WHERE p.id = ${participantId} AND g.kind = 'frozen' ORDER BY g.id FOR NO KEY UPDATE OF g`;
  for (const { id: goldId, isAdjusted } of golds) {
    await attributeRatings(tx, goldId, participantId);
    const scores = await tx.$queryRaw<FrozenScore[]>`
      DELETE FROM "StoredScore" WHERE "goldId" = ${goldId} AND ${participantId}::int = ANY("participantIds")
      RETURNING "compoundId", aspect::text, to_json(ratings) AS ratings, to_json("participantIds") AS "participantIds"`;
    if (scores.length === 0) continue;
    await tx.storedScore.createMany({
      data: scores.flatMap((score) => {
        const isRetained = (_: number, index: number): boolean =>
          score.participantIds[index] !== participantId;
        const ratings = score.ratings.filter(isRetained);
        if (ratings.length === 0) return [];
        return {
          ...score,
          goldId,
          ratings,
          participantIds: score.participantIds.filter(isRetained),
          mean: mean(ratings),
          sd: sampleSd(ratings),
          n: ratings.length,
          plainMean: isAdjusted ? mean(ratings) : null,
        };
      }),
    });
    // Every score of the rater model depends on every rating. The web process must not fit it; `refitFrozenGold` does.
    if (isAdjusted)
      await tx.$executeRaw`UPDATE "StoredScore" SET mean = "plainMean", low = NULL, high = NULL WHERE "goldId" = ${goldId}`;
    await tx.gold.update({ where: { id: goldId }, data: { withdrawalCount: { increment: 1 } } });
  }
}

/** For a gold that `tx` has just frozen: removes the ratings of those who withdrew after its scores were read. */
export async function removeConcurrentWithdrawals(tx: Transaction, studyIds: string[]): Promise<void> {
  // Waits for withdrawals in progress. Later ones wait for this transaction, and then find the gold.
  await tx.$executeRaw`SELECT FROM "Study" WHERE id = ANY(${studyIds}::text[]) ORDER BY id FOR SHARE`;
  const departed = await tx.$queryRaw<{ id: number }[]>`
    SELECT "participantId" AS id FROM "Assignment" WHERE "studyId" = ANY(${studyIds}::text[]) AND departure IN ('withdrawn', 'erased')
    INTERSECT SELECT unnest("participantIds") FROM "StoredScore"
    WHERE "goldId" IN (SELECT "goldId" FROM "GoldStudy" WHERE "studyId" = ANY(${studyIds}::text[]))`;
  for (const { id } of departed) await removeFrozenRatings(tx, id);
}

/** Fits the rater model again if a withdrawal has cleared an adjusted gold's scores. Not for the web process. */
export async function refitFrozenGold(gold: GoldInfo): Promise<void> {
  const { id: goldId, studyIds } = gold;
  for (;;) {
    const { withdrawalCount } = await db().gold.findUniqueOrThrow({ where: { id: goldId } });
    if (withdrawalCount === 0) return;
    const scores = await db().$queryRaw<FrozenScore[]>`
      SELECT "compoundId", aspect::text, to_json(ratings) AS ratings, to_json("participantIds") AS "participantIds"
      FROM "StoredScore" s WHERE "goldId" = ${goldId} AND low IS NULL ORDER BY "compoundId", s.aspect`;
    if (scores.length === 0) return;

    const firstIds = await loadFirstParticipantIds(studyIds);
    // A rating whose participant is unknown gets a rater of its own.
    let unknownId = 0;
    const model = await fitGold(
      gold,
      scores.map((score) => ({
        ...score,
        raters: score.participantIds.map((id) => (id === 0 ? --unknownId : (firstIds.get(id) ?? id))),
      })),
    );
    const rows = scores.map(({ compoundId, aspect }, index) => {
      const { score, low, high } = model.scores[index]!;
      return { compoundId, aspect, mean: score, low, high };
    });
    const isStored = await db().$transaction(async (tx) => {
      const lockedCount = await tx.$executeRaw`
        SELECT FROM "Gold" WHERE id = ${goldId} AND "withdrawalCount" = ${withdrawalCount} FOR NO KEY UPDATE`;
      if (lockedCount === 0) return false;
      await tx.$executeRaw`
        UPDATE "StoredScore" s SET mean = n.mean, low = n.low, high = n.high
        FROM json_populate_recordset(NULL::"StoredScore", ${JSON.stringify(rows)}::text::json) n
        WHERE (s."goldId", s."compoundId", s.aspect) = (${goldId}, n."compoundId", n.aspect) AND s.low IS NULL`;
      return true;
    });
    if (isStored) return;
  }
}
