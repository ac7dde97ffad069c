import { db } from "@/lib/platform/database";
import type { CompoundAspect } from "@/lib/semantics/vocabulary";
import { mean, sampleSd } from "@/lib/stats/moments";
import { fitGold } from "./adjust-scores";
import type { GoldInfo } from "./find-gold";
import { refitFrozenGold } from "./frozen-ratings";
import { loadRatedItems, type RatedItem, ratersLeftOut, withoutRaters } from "./raters";

/** The 95% interval of a score from the rater model, and the ratings' own mean. */
export type Adjustment = Record<"low" | "high" | "plainMean", number | null>;

/** Only a gold that is not the plain mean has the fields of an `Adjustment`. */
export interface GoldScore extends Partial<Adjustment> {
  compoundId: number;
  aspect: CompoundAspect;
  /** The gold's score, however it is made. */
  mean: number;
  sd: number | null;
  n: number | null;
  /** Ascending. Empty for imported means. */
  ratings: number[];
}

/** For showing and exporting. To evaluate or fit a method, use `loadGoldForEvaluation`. */
export async function loadGoldScores(gold: GoldInfo): Promise<GoldScore[]> {
  if (gold.kind !== "live") {
    if (gold.kind === "frozen" && gold.scoring !== "mean") await refitFrozenGold(gold);
    const stored = await db().$queryRaw<(GoldScore & Adjustment)[]>`
      SELECT "compoundId", aspect::text, mean, sd, n, to_json(ratings) AS ratings, low, high, "plainMean"
      FROM "StoredScore" s WHERE "goldId" = ${gold.id} ORDER BY "compoundId", s.aspect`;
    return gold.scoring === "mean" ? stored.map(({ low, high, plainMean, ...score }) => score) : stored;
  }
  return scoreItems(gold, await loadIncludedItems(gold));
}

/** A live gold's scores as rows of a frozen one, with the participant behind each rating. */
export async function loadScoresToFreeze(
  gold: GoldInfo,
): Promise<(GoldScore & { participantIds: number[] })[]> {
  const items = await loadIncludedItems(gold);
  const scores = await scoreItems(gold, items);
  return scores.map((score, index) => ({ ...score, participantIds: items[index]!.participantIds }));
}

async function loadIncludedItems({ studyIds, rule }: GoldInfo): Promise<RatedItem[]> {
  const items = await loadRatedItems(...studyIds);
  return rule ? withoutRaters(items, await ratersLeftOut(items, rule, studyIds)) : items;
}

async function scoreItems(gold: GoldInfo, items: RatedItem[]): Promise<GoldScore[]> {
  const model = gold.scoring === "mean" ? null : await fitGold(gold, items);
  return items.map(({ compoundId, aspect, ratings }, index) => {
    const plain = {
      compoundId,
      aspect,
      mean: mean(ratings),
      sd: sampleSd(ratings),
      n: ratings.length,
      ratings,
    };
    if (!model) return plain;
    const { score, low, high } = model.scores[index]!;
    return { ...plain, mean: score, low, high, plainMean: plain.mean };
  });
}
