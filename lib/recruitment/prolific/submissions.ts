import { z } from "zod";
import { db, type Transaction } from "@/lib/platform/database";
import type { Assignment, ProlificSubmission } from "@/lib/platform/generated/client";
import { sha256 } from "@/lib/platform/tokens";
import { giveUpPlaces } from "@/lib/studies/depart";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import { type Actor, logEvent } from "@/lib/studies/log-event";
import { withStudyLock } from "@/lib/studies/study-lock";
import type { RemoteSubmission } from "./api";
import { isUnderway, isVacated } from "./statuses";

export type Submission = ProlificSubmission & {
  /** Null unless both the submission's id and the participant's agree. */
  assignment: Pick<Assignment, "id" | "participantId" | "finishedAt" | "pay"> | null;
};

export type NamedSubmission = Submission & { submissionId: string };

export const submissionIdsSchema = z
  .array(z.string().max(200))
  .min(1, "must name at least one submission")
  .max(200, "must name at most 200 submissions at a time");

export function claimHashOf(submissionId: string, externalId: string): string {
  return sha256(`${submissionId} ${externalId}`);
}

/** With the ids of their assignments filled in. */
export async function loadSubmissions(studyId: string, tx: Transaction = db()): Promise<Submission[]> {
  const assignments = await tx.assignment.findMany({
    where: { studyId },
    select: {
      ...{ id: true, participantId: true, finishedAt: true, pay: true, submissionId: true },
      participant: { select: { externalId: true } },
    },
  });
  const claims = new Map<string | null, Pick<Submission, "submissionId" | "externalId" | "assignment">>();
  for (const { submissionId, participant, ...assignment } of assignments) {
    const { externalId } = participant;
    if (submissionId && externalId)
      claims.set(claimHashOf(submissionId, externalId), { submissionId, externalId, assignment });
  }
  const rows = await tx.prolificSubmission.findMany({ where: { studyId }, orderBy: { hash: "asc" } });
  return rows.map((row) => ({ ...row, assignment: null, ...claims.get(row.claimHash) }));
}

export async function chooseSubmissions(studyId: string, ids: string[]): Promise<NamedSubmission[]> {
  return (await loadSubmissions(studyId)).filter(
    (submission): submission is NamedSubmission =>
      submission.submissionId !== null && ids.includes(submission.submissionId),
  );
}

export function assignmentIdsOf(submissions: Submission[]): number[] {
  return submissions.flatMap(({ assignment }) => assignment?.id ?? []);
}

/** On the timeline of each submission's assignment, and once in the study's log for those that have none. */
export async function logForSubmissions(
  tx: Transaction,
  studyId: string,
  actor: Actor,
  text: string,
  submissions: Submission[],
): Promise<void> {
  const assignmentIds = assignmentIdsOf(submissions);
  await logEvent(tx, studyId, actor, text, assignmentIds);
  const others = submissions.length - assignmentIds.length;
  if (others > 0) await logEvent(tx, studyId, actor, `${text} Submissions with no assignment: ${others}.`);
}

/** Stores what Prolific reports, reopens the places that were given up, and notes who has been paid. */
export function recordSubmissions(study: LaunchedStudy, reported: RemoteSubmission[]): Promise<void> {
  const studyId = study.id;
  return withStudyLock(studyId, async (tx) => {
    const known = await loadSubmissions(studyId, tx);
    const assigned = new Set(known.filter(({ assignment }) => assignment).map(({ hash }) => hash));
    const rows = reported.map(({ submissionId, externalId, ...facts }) => {
      const hash = sha256(submissionId);
      // Whoever has not consented is told that nothing about them is stored.
      const mayBeOwed =
        !isUnderway(facts.status) && !isVacated(facts.status) && facts.enteredCode !== study.codes.declined;
      const ids = mayBeOwed && !assigned.has(hash) && { submissionId, externalId };
      return { ...facts, ...ids, studyId, hash, claimHash: claimHashOf(submissionId, externalId) };
    });
    await tx.$executeRaw`
      INSERT INTO "ProlificSubmission" AS s ("studyId", hash, "claimHash", "submissionId", "externalId", status, "enteredCode", "isReturnRequested")
      SELECT "studyId", hash, "claimHash", "submissionId", "externalId", status, "enteredCode", "isReturnRequested"
      FROM json_populate_recordset(NULL::"ProlificSubmission", ${JSON.stringify(rows)}::json)
      ON CONFLICT ("studyId", hash) DO UPDATE SET status = excluded.status, "isReturnRequested" = excluded."isReturnRequested",
        ("claimHash", "submissionId", "externalId", "enteredCode") =
          (SELECT excluded."claimHash", excluded."submissionId", excluded."externalId", excluded."enteredCode" WHERE NOT s."isErased")`;

    const submissions = await loadSubmissions(studyId, tx);
    const vacated = submissions.filter(({ status }) => isVacated(status));
    await giveUpPlaces(tx, studyId, assignmentIdsOf(vacated), "returned");
    const approved = submissions.filter(({ status }) => status === "APPROVED");
    await markApprovedAsPaid(tx, studyId, approved);
  });
}

export async function markApprovedAsPaid(
  tx: Transaction,
  studyId: string,
  submissions: Submission[],
): Promise<void> {
  const changed = await tx.assignment.updateManyAndReturn({
    where: { id: { in: assignmentIdsOf(submissions) }, pay: { in: ["due", "withheld"] } },
    data: { pay: "paid" },
    select: { id: true },
  });
  const ids = changed.map(({ id }) => id);
  await logEvent(tx, studyId, null, "Approved on Prolific, and so marked as paid.", ids);
}
