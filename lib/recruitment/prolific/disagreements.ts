import { db } from "@/lib/platform/database";
import type { Ending } from "@/lib/studies/endings";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import type { Counterpart } from "./counterpart";
import { awaitsReview, isUnderway, isVacated } from "./statuses";
import { assignmentIdsOf, type Submission } from "./submissions";

export interface Disagreement {
  problem: string;
  submissionId: string | null;
  externalId: string | null;
  participantId: number | null;
  /** Null if Prolific does not list the submission. */
  status: string | null;
  /** The ending whose code they entered on Prolific. */
  ending: Ending | null;
}

function problemOf({ status, assignment, isReturnRequested }: Submission): string | null {
  if (isUnderway(status)) return null;
  if (isVacated(status)) return assignment?.pay === "due" ? "Finished here, but Prolific will not pay" : null;
  if (isReturnRequested && awaitsReview(status)) return "Asked to return, and has not yet";
  if (!assignment) return "Never took a place here";
  if (status === "APPROVED") return null;
  if (!assignment.finishedAt) return "Did not finish here";
  if (!awaitsReview(status)) return "Has a status that the lab does not act on";
  if (assignment.pay === "withheld") return "Marked “Do not pay”, but still awaits review";
  return assignment.pay === "paid" ? "Marked as paid, but not approved" : null;
}

/** Where Prolific's records and the lab's tell different stories, for a person to look at. */
export async function findDisagreements(
  study: LaunchedStudy,
  { syncedAt }: Counterpart,
  submissions: Submission[],
): Promise<Disagreement[]> {
  const endings = new Map(Object.entries(study.codes).map(([ending, code]) => [code, ending as Ending]));
  const theirs = submissions.flatMap((submission) => {
    const { submissionId, externalId, status, enteredCode, assignment, isErased } = submission;
    const problem = isErased ? null : problemOf(submission);
    if (!problem) return [];
    const ending = endings.get(enteredCode ?? "") ?? null;
    const participantId = assignment?.participantId ?? null;
    return { problem, submissionId, externalId, participantId, status, ending };
  });
  if (!syncedAt) return theirs;

  const unlisted = await db().assignment.findMany({
    where: {
      studyId: study.id,
      id: { notIn: assignmentIdsOf(submissions) },
      startedAt: { lt: syncedAt },
      OR: [{ pay: "due" }, { finishedAt: null, holdsPlace: true }],
    },
    include: { participant: true },
    orderBy: { id: "asc" },
  });
  const ours = unlisted
    .filter(({ departure }) => departure !== "erased")
    .map(({ submissionId, participant }) => ({
      problem: "Took part here, but Prolific has no such submission",
      ...{ submissionId, externalId: participant.externalId, participantId: participant.id },
      ...{ status: null, ending: null },
    }));
  return [...theirs, ...ours];
}
