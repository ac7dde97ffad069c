import { z } from "zod";
import { LabError } from "@/lib/errors";
import { requiredText } from "@/lib/free-text";
import { parseInput } from "@/lib/parse-input";
import type { Actor } from "@/lib/studies/log-event";
import { withStudyLock } from "@/lib/studies/study-lock";
import { actOnSubmissions } from "./act-on-submissions";
import { requestReturn } from "./api";
import { withLinkedStudy } from "./counterpart";
import { awaitsReview, isUnderway } from "./statuses";
import { assignmentIdsOf, chooseSubmissions, logForSubmissions, submissionIdsSchema } from "./submissions";
import { refresh } from "./sync";

const requestSchema = z.object({ submissionIds: submissionIdsSchema, reason: requiredText(500) });

/** Has Prolific send each participant the reason, once. Their work is marked as not to be paid, which can be undone. */
export function askForReturn(studyId: string, input: unknown, actor: Actor): Promise<{ asked: number }> {
  const { submissionIds, reason } = parseInput(requestSchema, input);
  return withLinkedStudy(studyId, async (linked) => {
    await refresh(linked);
    const submissions = (await chooseSubmissions(studyId, submissionIds)).filter(
      ({ status, isReturnRequested }) => (awaitsReview(status) || isUnderway(status)) && !isReturnRequested,
    );
    if (submissions.length === 0)
      throw new LabError("conflict", "Each of these is settled on Prolific, or has been asked already.");
    await actOnSubmissions(submissions, async (submission) => {
      await requestReturn(linked.caller, submission.submissionId, reason);
      await withStudyLock(studyId, async (tx) => {
        await tx.prolificSubmission.update({
          where: { studyId_hash: { studyId, hash: submission.hash } },
          data: { isReturnRequested: true },
        });
        const { count } = await tx.assignment.updateMany({
          where: { id: { in: assignmentIdsOf([submission]) }, pay: "due" },
          data: { pay: "withheld" },
        });
        const text = `Asked for a return on Prolific${count > 0 ? ", and marked as not to be paid" : ""}.`;
        // The reason may name them, and only an assignment's timeline can be erased.
        const logged = submission.assignment ? `${text} Reason: ${reason}` : text;
        await logForSubmissions(tx, studyId, actor, logged, [submission]);
      });
    });
    return { asked: submissions.length };
  });
}
