import { z } from "zod";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import type { Transaction } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";
import { type Actor, logEvent } from "@/lib/studies/log-event";
import { withLaunchedStudy } from "@/lib/studies/study-lock";
import { UNSEEN } from "./statuses";
import { loadSubmissions } from "./submissions";

const ERASED = { claimHash: null, submissionId: null, externalId: null, enteredCode: null, isErased: true };

/** Call it while the participant still has their ids. */
export async function eraseSubmissions(
  tx: Transaction,
  studyId: string,
  participantId: number,
): Promise<void> {
  const participant = await tx.participant.findFirst({
    where: { id: participantId, studyId, study: { prolific: { isNot: null } } },
    include: { assignments: true },
  });
  if (!participant) return;
  const { externalId, assignments } = participant;
  const hashes = assignments.flatMap(({ submissionId }) => (submissionId ? sha256(submissionId) : []));
  // Also those that no sync has seen yet, or the next one would store their ids.
  await tx.prolificSubmission.createMany({
    data: hashes.map((hash) => ({ studyId, hash, status: UNSEEN, ...ERASED })),
    skipDuplicates: true,
  });
  await tx.prolificSubmission.updateMany({
    where: { studyId, OR: [{ hash: { in: hashes } }, ...(externalId ? [{ externalId }] : [])] },
    data: ERASED,
  });
}

/** For someone who handed in on Prolific without taking a place, and so has no participant's page. */
export function eraseUnassignedSubmissions(studyId: string, input: unknown, actor: Actor): Promise<void> {
  const { externalId } = parseInput(z.object({ externalId: z.string() }), input);
  return withLaunchedStudy(studyId, async (tx) => {
    const hashes = (await loadSubmissions(studyId, tx))
      .filter((submission) => submission.externalId === externalId && !submission.assignment)
      .map(({ hash }) => hash);
    if (hashes.length === 0)
      throw new LabError("not-found", "This id has no submission without an assignment in this study.");
    await tx.prolificSubmission.updateMany({ where: { studyId, hash: { in: hashes } }, data: ERASED });
    await logEvent(tx, studyId, actor, "Erased the ids of someone who never took a place.");
  });
}
