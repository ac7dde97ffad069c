import { db } from "@/lib/platform/database";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import { countOpenPlaces, occupancyOf } from "@/lib/studies/places";
import type { Counterpart } from "./counterpart";
import { hasEnded, isDraft, isUnderway, takesPlace } from "./statuses";
import { loadSubmissions } from "./submissions";

export interface PlaceCount {
  /** Prolific's places that someone holds or has filled. */
  taken: number;
  /** What Prolific's total should be. */
  wanted: number;
  /** How many more people could earn the reward if it were. */
  toBuy: number;
  /** People whom the study needs and its spending cap does not allow. */
  beyondCap: number;
}

export async function countNeededPeople(
  study: LaunchedStudy,
): Promise<{ allowed: number; beyondCap: number }> {
  const open = await countOpenPlaces(db(), study);
  const { committed } = await occupancyOf(db(), study);
  const allowed = Math.max(0, Math.min(open, study.mostPaid - committed));
  return { allowed, beyondCap: open - allowed };
}

/** Work that is left out of the gold keeps its place on Prolific, so each exclusion needs one more there. */
export async function countPlaces(
  study: LaunchedStudy,
  { status, places }: Counterpart,
): Promise<PlaceCount> {
  const { allowed, beyondCap } = await countNeededPeople(study);
  if (isDraft(status)) return { taken: 0, wanted: allowed, toBuy: allowed, beyondCap };

  const holders = (await loadSubmissions(study.id)).filter((submission) => takesPlace(submission.status));
  const taken = holders.length;
  const working = await db().$queryRaw<{ id: number }[]>`
    SELECT id FROM "Assignment" WHERE "studyId" = ${study.id} AND "holdsPlace" AND "expiresAt" > (SELECT lab_now())`;
  const workingIds = new Set(working.map(({ id }) => id));
  // Those who are about to consent or have drifted off: each will fill a place here, or free theirs on Prolific.
  const undecided = holders.filter(
    ({ status, assignment }) =>
      isUnderway(status) && !(assignment && (assignment.finishedAt || workingIds.has(assignment.id))),
  ).length;
  const toRecruit = Math.max(0, allowed - undecided);

  if (hasEnded(status) && toRecruit > 0) {
    const wanted = Math.max(places + 1, taken + toRecruit);
    return { taken, wanted, toBuy: wanted - taken, beyondCap };
  }
  const wanted = toRecruit > 0 ? Math.max(places, taken + toRecruit) : places;
  return { taken, wanted, toBuy: wanted - places, beyondCap };
}
