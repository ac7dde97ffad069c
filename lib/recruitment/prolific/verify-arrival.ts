import pTimeout from "p-timeout";
import { isLabError } from "@/lib/errors";
import { db } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import { logEvent } from "@/lib/studies/log-event";
import { findOpening } from "@/lib/studies/places";
import { withStudyLock } from "@/lib/studies/study-lock";
import { findSubmission } from "./api";
import { findCaller } from "./connection";
import { findCounterpart, type LinkedStudy } from "./counterpart";
import { isDraft, isVacated } from "./statuses";
import { claimHashOf, recordSubmissions } from "./submissions";
import { syncWithProlific } from "./sync";

/** An unchecked visitor may take a new place, so an outage turns nobody away, but opens nobody's assignment. */
export type Finding = "confirmed" | "denied" | "unchecked";

const WAIT_FOR_SYNC_MS = 6000;

/** Whether Prolific knows this submission as this participant's, in this study. */
export async function verifyArrival(
  study: LaunchedStudy,
  externalId: string,
  submissionId: string | null,
): Promise<Finding> {
  const counterpart = await findCounterpart(study.id);
  // A draft has no submissions, and its preview has to get in.
  const caller = counterpart && !isDraft(counterpart.status) ? await findCaller() : null;
  if (!counterpart || !caller) return "unchecked";
  if (submissionId === null) return "denied";

  const linked = { study, counterpart, caller: { ...caller, isHurried: true } };
  const finding = await check(linked, externalId, submissionId);
  if (finding !== "confirmed") return finding;
  return (await settleEarlierClaim(linked, externalId, submissionId)) ? "confirmed" : "unchecked";
}

async function check(linked: LinkedStudy, externalId: string, submissionId: string): Promise<Finding> {
  const { study, counterpart, caller } = linked;
  const studyId = study.id;
  const known = await db().prolificSubmission.findUnique({
    where: { studyId_hash: { studyId, hash: sha256(submissionId) } },
  });
  if (known && known.claimHash !== claimHashOf(submissionId, externalId)) return "denied";

  let status = known?.status;
  if (status === undefined) {
    const found = await findSubmission(caller, counterpart.remoteId, submissionId).catch(ignoreOutage);
    if (found === undefined) return "unchecked";
    if (found?.externalId !== externalId) return "denied";
    await recordSubmissions(study, [found]);
    await makeRoom(study);
    status = found.status;
  }
  // Prolific would not pay for new work on a vacated one, but they may still see how their assignment ended.
  if (isVacated(status) && (await db().assignment.count({ where: { studyId, submissionId } })) === 0)
    return "denied";
  return "confirmed";
}

function ignoreOutage(error: unknown): undefined {
  if (!isLabError(error)) throw error;
}

/** Prolific hands a returned place on at once, so the replacement can arrive before a poll has seen the return. */
async function makeRoom(study: LaunchedStudy): Promise<void> {
  if (study.status !== "open" || !("ending" in (await findOpening(db(), study)))) return;
  await pTimeout(syncWithProlific(study.id).catch(ignoreOutage), {
    milliseconds: WAIT_FOR_SYNC_MS,
    message: false,
  });
}

/**
 * Someone may have got in under this id during an outage. If Prolific denies their submissions, the id
 * goes back to its owner, who would otherwise share an assignment with them. False if that cannot be told yet.
 */
async function settleEarlierClaim(
  linked: LinkedStudy,
  externalId: string,
  submissionId: string,
): Promise<boolean> {
  const studyId = linked.study.id;
  const claims = await db().assignment.findMany({ where: { studyId, participant: { externalId } } });
  if (claims.length === 0 || claims.some((claim) => [submissionId, null].includes(claim.submissionId)))
    return true;
  const findings = await Promise.all(claims.map((claim) => check(linked, externalId, claim.submissionId!)));
  if (findings.includes("confirmed")) return true;
  if (findings.includes("unchecked")) return false;

  await withStudyLock(studyId, async (tx) => {
    const { participantId } = claims[0]!;
    const { count } = await tx.participant.updateMany({
      where: { id: participantId, externalId },
      data: { externalId: null },
    });
    const text = "Lost the Prolific id that they came with, since Prolific confirmed it for someone else.";
    const assignmentIds = claims.map(({ id }) => id);
    if (count > 0) await logEvent(tx, studyId, null, text, assignmentIds);
  });
  return true;
}
