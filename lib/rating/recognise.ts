import { z } from "zod";
import { db, type Transaction } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";
import { claimedId, givesOwnCodes, type Identity } from "@/lib/recruitment/channels";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import { logEvent } from "@/lib/studies/log-event";
import { farewell, farewellTo } from "./farewell";
import { findParticipant, holdingSecret, type KnownParticipant } from "./find-assignment";
import { endingOf, mayTakeAnother, openSitting } from "./open-sitting";
import type { Farewell, Query, Sitting } from "./wire";

export const querySchema = z.record(z.string().max(100), z.string().max(4000));

export type Cookies = ReadonlyMap<string, string>;

const COOKIE_PREFIX = "rater-";

/** One for each study and panel id, so that people who share a computer stay apart. */
export function cookieName(study: LaunchedStudy, query: Query): string {
  return COOKIE_PREFIX + sha256(`${study.id} ${claimedId(study.protocol, query) ?? ""}`).slice(0, 12);
}

export interface Visitor {
  secret: string;
  /** Null if their address lacks the id that this study needs. */
  identity: Identity | null;
  cookies: Cookies;
  /** The finished assignment after which they ask for another. */
  after?: number;
}

/** Someone who may be given a place. */
export interface Candidate {
  stage: "candidate";
  participant: KnownParticipant | null;
}

/** Takes a visitor back to where they were, turns them away, or lets them go on to a place. */
export async function recognise(
  tx: Transaction,
  study: LaunchedStudy,
  visitor: Visitor,
): Promise<Sitting | Farewell | Candidate> {
  const { secret, identity } = visitor;
  let participant = await findParticipant(tx, holdingSecret(study.id, secret));
  if (!participant) {
    if (!identity) return farewell(study, "unrecognised", null);
    const { externalId, isVerified } = identity;
    participant = externalId === null ? null : await findParticipant(tx, { studyId: study.id, externalId });
    // Anyone can type an id, so it opens nothing unless the panel vouches for it.
    if (participant && !isVerified) return farewell(study, "already", externalId);
    if (participant)
      await tx.participantKey.createMany({
        data: { hash: sha256(secret), participantId: participant.id },
        skipDuplicates: true,
      });
  }

  const externalId = participant?.externalId ?? identity?.externalId ?? null;
  const last = participant?.assignments[0];
  if (!participant || !last) {
    return (await isBarred(study, externalId, visitor.cookies, tx))
      ? farewell(study, "already", externalId)
      : { stage: "candidate", participant };
  }

  const submissionId = identity?.submissionId;
  const ofSubmission = participant.assignments.find(
    (assignment) => submissionId && assignment.submissionId === submissionId,
  );
  const isNewSubmission = Boolean(submissionId) && !ofSubmission;
  const asksForAnother = givesOwnCodes(study.protocol) ? visitor.after === last.id : isNewSubmission;
  if (asksForAnother && last.finishedAt) {
    return mayTakeAnother(study.protocol, last)
      ? { stage: "candidate", participant }
      : farewellTo(tx, study, "already", participant);
  }

  const assignment = { ...(ofSubmission ?? last), participant };
  const ending = await endingOf(tx, study, assignment, secret);
  if (ending) return ending;
  await logEvent(tx, study.id, null, "Opened the questionnaire again.", [assignment.id]);
  return openSitting(tx, study, assignment, secret);
}

/** Goes by panel id where there is one, and else by this browser's cookies from the other studies. */
async function isBarred(
  study: LaunchedStudy,
  externalId: string | null,
  cookies: Cookies,
  tx: Transaction = db(),
): Promise<boolean> {
  const { barredStudyIds } = study.protocol;
  if (barredStudyIds.length === 0) return false;
  const hashes = [...cookies]
    .filter(([name]) => name.startsWith(COOKIE_PREFIX))
    .map(([, secret]) => sha256(secret));
  const sameBrowser = { keys: { some: { hash: { in: hashes } } } };
  const OR = externalId === null ? [sameBrowser] : [{ externalId }, { externalId: null, ...sameBrowser }];
  return (
    (await tx.participant.count({
      where: { studyId: { in: barredStudyIds }, assignments: { some: {} }, OR },
    })) > 0
  );
}
