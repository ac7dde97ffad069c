import { db } from "@/lib/platform/database";
import type { CompoundAspect } from "@/lib/semantics/vocabulary";

/** For each aspect, the scores by compound id. A compound without a score is absent, never zero. */
export type ScoresByAspect = Record<CompoundAspect, Map<number, number>>;

export async function loadRunScores(runId: string): Promise<ScoresByAspect> {
  const rows = await db().$queryRaw<{ aspect: CompoundAspect; pairs: [number, number][] }[]>`
    SELECT aspect::text, json_agg(json_build_array("compoundId", score) ORDER BY "compoundId") AS pairs
    FROM "Prediction" WHERE "runId" = ${runId} GROUP BY aspect`;
  const scores: ScoresByAspect = { modifier: new Map(), head: new Map(), phrase: new Map() };
  for (const { aspect, pairs } of rows) scores[aspect] = new Map(pairs);
  return scores;
}
