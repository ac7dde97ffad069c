import type { Transaction } from "@/lib/platform/database";
import { givesOwnCodes } from "@/lib/recruitment/channels";
import type { Ending } from "@/lib/studies/endings";
import { type LaunchedStudy, planOf } from "@/lib/studies/find-study";
import type { Protocol } from "@/lib/studies/protocol";
import type { Shown } from "@/lib/studies/question-types/question-type";
import { QUESTION_TYPES } from "@/lib/studies/question-types/registry";
import { farewellTo } from "./farewell";
import type { OwnAssignment } from "./find-assignment";
import { presentCheck, presentItem, textsOf } from "./present";
import type { Answer, Farewell, ScreenView, Sitting } from "./wire";

/** What a sitting needs to know of an assignment. */
export type Seat = Pick<OwnAssignment, "id" | "comprehensionAnswers"> & {
  participant: Pick<OwnAssignment["participant"], "background">;
};

const ENDING_AFTER = {
  screened: "screened",
  returned: "expired",
  withdrawn: "withdrawn",
  erased: "withdrawn",
} as const;

/** How the assignment ended, or null while it can still be finished. */
export async function endingOf(
  tx: Transaction,
  study: LaunchedStudy,
  assignment: OwnAssignment,
  secret: string,
): Promise<Farewell | null> {
  const { protocol } = study;
  const ticket = assignment.departure === "withdrawn" ? undefined : { secret, assignmentId: assignment.id };
  const end = async (ending: Ending): Promise<Farewell> => ({
    ...(await farewellTo(tx, study, ending, assignment.participant, assignment)),
    ticket,
  });
  if (assignment.departure) return end(ENDING_AFTER[assignment.departure]);
  if (assignment.finishedAt) {
    const mayRepeat =
      givesOwnCodes(protocol) && mayTakeAnother(protocol, assignment) && study.status === "open";
    return { ...(await end("done")), mayRepeat };
  }
  const [clock] = await tx.$queryRaw<{ isOver: boolean }[]>`
    SELECT "expiresAt" + make_interval(secs => ${protocol.graceMinutes * 60}) <= lab_now() AS "isOver" FROM "Assignment" WHERE id = ${assignment.id}`;
  return clock!.isOver ? end("expired") : null;
}

/** Someone whose last work was left out of the gold is not paid for more. */
export function mayTakeAnother(protocol: Protocol, last: Pick<OwnAssignment, "verdict">): boolean {
  return protocol.allowRepeat && last.verdict === "accepted";
}

export function needsComprehension({ comprehension }: Protocol, { comprehensionAnswers }: Seat): boolean {
  return comprehension !== null && !comprehensionAnswers.includes(comprehension.correct);
}

export interface StoredScreen extends Answer {
  itemId: number | null;
  shown: Shown | null;
  imageId: number | null;
  sweep: number[] | null;
  checkTarget: number | null;
}

export function loadScreens(
  tx: Transaction,
  protocol: Protocol,
  assignmentId: number,
): Promise<StoredScreen[]> {
  return tx.$queryRaw`
    SELECT s.position, s.session, s.counter, s.skip::text, s.comment, s.sentence, s.milliseconds, s."checkTarget", s."itemId", i.shown, i."imageId", i.sweep,
      CASE WHEN i.id IS NULL THEN json_build_array(s."checkAnswer") ELSE (
        SELECT json_agg(j.value ORDER BY asked.place)
        FROM unnest(${QUESTION_TYPES[protocol.question].aspects(protocol)}::text[]::"Aspect"[]) WITH ORDINALITY asked(aspect, place)
        LEFT JOIN "Judgement" j ON (j."itemId", j.aspect, j."assignmentId") = (i.id, asked.aspect, s."assignmentId")
      ) END AS ratings
    FROM "Screen" s LEFT JOIN "Item" i ON i.id = s."itemId" WHERE s."assignmentId" = ${assignmentId} ORDER BY s.position`;
}

export async function presentScreens(
  tx: Transaction,
  study: LaunchedStudy,
  screens: StoredScreen[],
): Promise<ScreenView[]> {
  const { protocol, linkToken } = study;
  const texts = textsOf(protocol, await planOf(study, tx));
  return screens.map((screen) =>
    screen.itemId === null
      ? presentCheck(texts, screen.checkTarget!)
      : { ...presentItem(protocol, texts, screen, `/api/rate/${linkToken}/pictures`), itemId: screen.itemId },
  );
}

/** Starts a new session, whose saves outrank those of every earlier one. */
export async function openSitting(
  tx: Transaction,
  study: LaunchedStudy,
  assignment: Seat,
  secret: string,
): Promise<Sitting> {
  const { protocol } = study;
  const { session } = await tx.assignment.update({
    where: { id: assignment.id },
    data: { session: { increment: 1 } },
    select: { session: true },
  });
  const stored = await loadScreens(tx, protocol, assignment.id);
  return {
    stage: "rating",
    secret,
    assignmentId: assignment.id,
    session,
    screens: await presentScreens(tx, study, stored),
    amendmentCount: study.amendmentCount,
    answers: stored
      .filter((screen) => screen.session > 0)
      .map(({ position, session, counter, ratings, skip, comment, sentence, milliseconds }) => ({
        position,
        session,
        counter,
        ratings,
        skip,
        comment,
        sentence,
        milliseconds,
      })),
    needsComprehension: needsComprehension(protocol, assignment),
    needsBackground: protocol.background.length > 0 && assignment.participant.background === null,
  };
}
