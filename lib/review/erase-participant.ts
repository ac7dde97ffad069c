import { LabError } from "@/lib/errors";
import { preserveExclusions } from "@/lib/evaluation/preserve-exclusions";
import { redactImports } from "@/lib/importing/history/redact-imports";
import { eraseSubmissions } from "@/lib/recruitment/prolific/erase-submissions";
import { deleteAnswers } from "@/lib/studies/depart";
import { type Actor, logEvent } from "@/lib/studies/log-event";
import { withLaunchedStudy } from "@/lib/studies/study-lock";

/** Deletes a participant's answers, ids, codes and timeline. A nameless row stays, so that the spending still adds up. */
export function eraseParticipant(studyId: string, participantId: number, actor: Actor): Promise<void> {
  return withLaunchedStudy(studyId, async (tx, { datasetId }) => {
    const participant = await tx.participant.findFirst({ where: { id: participantId, studyId } });
    if (participant?.externalId) await redactImports(tx, datasetId, participant.externalId);
    await eraseSubmissions(tx, studyId, participantId);
    await preserveExclusions(tx, datasetId, async () => {
      const { count } = await tx.participant.updateMany({
        where: { id: participantId, studyId },
        data: { externalId: null },
      });
      if (count === 0) throw new LabError("not-found", "This study has no such participant.");
      await deleteAnswers(tx, participantId, "erased");
    });
    await tx.participantKey.deleteMany({ where: { participantId } });
    await tx.studyEvent.deleteMany({ where: { assignment: { participantId } } });
    await tx.assignment.updateMany({
      where: { participantId },
      data: { submissionId: null, completionCode: null, consent: null, failedChecks: null },
    });
    await logEvent(tx, studyId, actor, "Erased a participant.");
  });
}
