import { type Answers, loadFinishedAnswers, poolCounted } from "@/lib/datasets/finished-answers";
import { untilRatingsChange } from "@/lib/datasets/until-ratings-change";
import { groupBy } from "@/lib/group-by";
import { type Evidence, rhoWithOthers } from "@/lib/review/flags";
import { COMPOUND_ASPECTS, type CompoundAspect } from "@/lib/semantics/vocabulary";
import { mean, sum } from "@/lib/stats/moments";
import type { GoldRule } from "./gold-rule";
import { loadFirstParticipantIds, selectFirstAnswers } from "./identify-people";

export interface RatedItem {
  compoundId: number;
  aspect: CompoundAspect;
  /** Ascending, so that equal sets of ratings sum to exactly equal means and tie. */
  ratings: number[];
  /** The participant behind each rating. */
  participantIds: number[];
  /** The person behind each rating: the id of their earliest participant in the pooled studies. */
  raters: number[];
}

/** The counted judgements of these studies, pooled by compound and aspect. A person counts once for each. */
export const loadRatedItems = untilRatingsChange(async (...studyIds): Promise<RatedItem[]> => {
  const studies: Answers[][] = [];
  for (const id of studyIds) studies.push((await loadFinishedAnswers(id)).answers);
  const firstIds = await loadFirstParticipantIds(studyIds);
  const counted = studies.flat().filter(({ item, counted }) => counted > 0 && item.compoundId !== null);
  return [...groupBy(counted, ({ item }) => item.compoundId!)]
    .sort(([a], [b]) => a - b)
    .flatMap(([compoundId, answers]) =>
      COMPOUND_ASPECTS.flatMap((aspect) => {
        const parts = answers.filter((part) => part.aspect === aspect);
        if (parts.length === 0) return [];
        const { ratings, raters: participantIds } = poolCounted(parts);
        const item = { compoundId, aspect, ratings, participantIds, raters: participantIds };
        if (firstIds.size === 0) return item;
        const raters = participantIds.map((id) => firstIds.get(id) ?? id);
        return selectRatings({ ...item, raters }, selectFirstAnswers(participantIds, firstIds));
      }),
    );
});

function selectRatings(item: RatedItem, indices: number[]): RatedItem {
  const select = (values: number[]): number[] => indices.map((index) => values[index]!);
  return {
    ...item,
    ratings: select(item.ratings),
    participantIds: select(item.participantIds),
    raters: select(item.raters),
  };
}

export interface RaterProfile {
  id: number;
  ratings: number;
  mean: number;
  rho: number | null;
}

export function profileRaters(items: RatedItem[]): RaterProfile[] {
  const byRater = new Map<number, Evidence["ratings"]>();
  for (const { ratings, raters } of items) {
    const total = sum(ratings);
    ratings.forEach((value, index) => {
      const own = byRater.get(raters[index]!) ?? byRater.set(raters[index]!, []).get(raters[index]!)!;
      own.push({ value, others: ratings.length > 2 ? (total - value) / (ratings.length - 1) : null });
    });
  }
  return [...byRater].map(([id, ratings]) => ({
    id,
    ratings: ratings.length,
    mean: mean(ratings.map(({ value }) => value)),
    rho: rhoWithOthers({ ratings }),
  }));
}

/** Raters are judged once, against everyone else. One with too few ratings to judge stays in. */
export async function ratersLeftOut(
  items: RatedItem[],
  { leftOut, leastRho }: GoldRule,
  studyIds: string[],
): Promise<Set<number>> {
  const firstIds = await loadFirstParticipantIds(studyIds);
  const disagreeing =
    leastRho === null ? [] : profileRaters(items).filter(({ rho }) => rho !== null && rho < leastRho);
  return new Set([...leftOut.map((id) => firstIds.get(id) ?? id), ...disagreeing.map(({ id }) => id)]);
}

/** An item that only they rated goes too. */
export function withoutRaters(items: RatedItem[], leftOut: Set<number>): RatedItem[] {
  return items.flatMap((item) => {
    const indices = [...item.raters.keys()].filter((index) => !leftOut.has(item.raters[index]!));
    return indices.length === 0 ? [] : selectRatings(item, indices);
  });
}
