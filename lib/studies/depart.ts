import { removeFrozenRatings } from "@/lib/evaluation/frozen-ratings";
import type { Transaction } from "@/lib/platform/database";
import { logEvent } from "./log-event";

const REASONS = {
  screened: "Failed the comprehension check.",
  returned: "Returned the submission or timed out at the panel.",
};

/** Ends unfinished assignments and reopens their places. Finished ones stay as they are. */
export async function giveUpPlaces(
  tx: Transaction,
  studyId: string,
  assignmentIds: number[],
  departure: keyof typeof REASONS,
): Promise<void> {
  const ended = await tx.assignment.updateManyAndReturn({
    where: { id: { in: assignmentIds }, studyId, finishedAt: null, departure: null },
    data: { departure, holdsPlace: false },
    select: { id: true },
  });
  await logEvent(
    tx,
    studyId,
    null,
    REASONS[departure],
    ended.map(({ id }) => id),
  );
}

/** Deletes everything that a participant answered, in frozen golds too, and reopens their places. Pay that is owed stays owed. */
export async function deleteAnswers(
  tx: Transaction,
  participantId: number,
  departure: "withdrawn" | "erased",
): Promise<void> {
  // First, because it waits for a save in flight and turns away later ones.
  await tx.$executeRaw`
    UPDATE "Assignment" SET departure = ${departure}::"Departure", "holdsPlace" = false, "comprehensionAnswers" = '{}',
      verdict = CASE WHEN "finishedAt" IS NOT NULL THEN 'excluded'::"Verdict" END
    WHERE "participantId" = ${participantId}`;
  await removeFrozenRatings(tx, participantId);
  await tx.judgement.deleteMany({ where: { assignment: { participantId } } });
  await tx.screen.deleteMany({ where: { participantId } });
  await tx.$executeRaw`UPDATE "Participant" SET background = NULL WHERE id = ${participantId}`;
}
