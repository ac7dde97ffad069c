import { db, type Transaction } from "@/lib/platform/database";

/** The name of the member who acts, or null for the lab itself and for participants. */
export type Actor = string | null;

/** Researchers never see the log, but it outlives erasure, so `text` must hold no panel id. */
export async function logEvent(
  tx: Transaction,
  studyId: string,
  actor: Actor,
  text: string,
  assignmentIds?: number[],
): Promise<void> {
  await tx.studyEvent.createMany({
    data: (assignmentIds ?? [null]).map((assignmentId) => ({ studyId, assignmentId, actor, text })),
  });
}

export interface LoggedEvent {
  id: number;
  at: Date;
  actor: Actor;
  text: string;
  assignment: { participantId: number } | null;
}

/** What admins did, newest first. What happened to each participant is on their own timeline. */
export function listDecisions(studyId: string): Promise<LoggedEvent[]> {
  return db().studyEvent.findMany({
    where: { studyId, OR: [{ actor: { not: null } }, { assignmentId: null }] },
    orderBy: { id: "desc" },
    select: { id: true, at: true, actor: true, text: true, assignment: { select: { participantId: true } } },
  });
}
