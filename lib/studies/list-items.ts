import { loadFinishedAnswers } from "@/lib/datasets/finished-answers";
import { untilRatingsChange } from "@/lib/datasets/until-ratings-change";
import { paginate, type Paging } from "@/lib/paginate";
import { db } from "@/lib/platform/database";
import { createSearchFilter } from "@/lib/semantics/search";
import { getStudy } from "./find-study";
import type { Shown } from "./question-types/question-type";
import { QUESTION_TYPES } from "./question-types/registry";

export interface ListedItem {
  id: number;
  shown: Shown;
  /** Counted judgements, in the aspect that has fewest. */
  counted: number;
  /** How many would count. In an adaptive study it grows from wave to wave. */
  wanted: number;
  /** Accepted raters who did not know it or could not see it. */
  skipped: number;
}

/** The items that are being rated, those with the fewest ratings first. */
export const listItems = untilRatingsChange(countRatings);

/** One page of those whose first shown word holds `search`. Runs in a compute process. */
export async function browseItems(
  studyId: string,
  search: string,
  page: string | undefined,
): Promise<Paging & { rows: ListedItem[]; total: number }> {
  const [field] = QUESTION_TYPES[(await getStudy(studyId)).protocol.question].shownFields;
  const matchesSearch = createSearchFilter(search);
  const found = (await listItems(studyId)).filter(({ shown }) => matchesSearch(shown[field]!));
  return { ...paginate(found, page), total: found.length };
}

async function countRatings(studyId: string): Promise<ListedItem[]> {
  const fewest = new Map<number, number>();
  for (const { item, counted } of (await loadFinishedAnswers(studyId)).answers)
    if (counted > 0) fewest.set(item.id, Math.min(counted, fewest.get(item.id) ?? counted));
  const items = await db().$queryRaw<Omit<ListedItem, "counted">[]>`
    WITH skipped AS (
      SELECT s."itemId", count(*)::int AS n FROM "Assignment" a JOIN "Screen" s ON s."assignmentId" = a.id
      WHERE a."studyId" = ${studyId} AND a.verdict = 'accepted' AND s.skip IS NOT NULL GROUP BY s."itemId"
    )
    SELECT i.id, i.shown, coalesce(skipped.n, 0) AS skipped, coalesce(i.raters, s."ratersPerItem") AS wanted
    FROM "Item" i JOIN "Study" s ON s.id = i."studyId" LEFT JOIN skipped ON skipped."itemId" = i.id
    WHERE i."studyId" = ${studyId} AND NOT i."isRetired"`;
  return items
    .map((item) => ({ ...item, counted: fewest.get(item.id) ?? 0 }))
    .sort((a, b) => a.counted - b.counted || a.id - b.id);
}
