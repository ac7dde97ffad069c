import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { givesOwnCodes } from "@/lib/recruitment/channels";
import { newCode } from "@/lib/studies/codes";
import { getFrozenStudy } from "@/lib/studies/frozen-study";
import { logEvent } from "@/lib/studies/log-event";
import { reclaimPlaces } from "@/lib/studies/places";
import { lockOwnAssignment, ticketSchema } from "./find-assignment";
import { endingOf, loadScreens, needsComprehension, openSitting } from "./open-sitting";
import { takeTurn } from "./take-turn";
import { type Farewell, isComplete, type Sitting } from "./wire";

/** Freezes the answers, scores the checks once, and only then gives the code. */
export async function finish(linkToken: string, input: unknown): Promise<Sitting | Farewell> {
  const ticket = parseInput(ticketSchema, input);
  const outcome = await takeTurn((await getFrozenStudy(linkToken)).id, async (tx, study) => {
    const { protocol } = study;
    const assignment = await lockOwnAssignment(tx, study.id, ticket);
    const earlier = await endingOf(tx, study, assignment, ticket.secret);
    if (earlier) return earlier;

    const screens = await loadScreens(tx, protocol, assignment.id);
    if (!screens.every(isComplete) || needsComprehension(protocol, assignment))
      return openSitting(tx, study, assignment, ticket.secret);

    const failedChecks = screens.filter(
      ({ checkTarget, ratings }) => checkTarget !== null && ratings[0] !== checkTarget,
    ).length;
    const isAccepted = failedChecks <= protocol.failedChecksAllowed;
    const finished = await tx.assignment.update({
      where: { id: assignment.id },
      data: {
        finishedAt: new Date(),
        failedChecks,
        verdict: isAccepted ? "accepted" : "excluded",
        holdsPlace: isAccepted && assignment.holdsPlace,
        // Failed checks keep work out of the gold. Only a person can decide not to pay for it.
        pay: "due",
        completionCode: givesOwnCodes(protocol) ? newCode() : study.codes.done,
      },
    });
    if (!isAccepted)
      await logEvent(tx, study.id, null, "Left out of the gold for failed attention checks.", [
        assignment.id,
      ]);
    else if (!assignment.holdsPlace) await reclaimPlaces(tx, study.id, [assignment.id]);
    return { study, finished: { ...finished, participant: assignment.participant } };
  });
  return "finished" in outcome
    ? (await endingOf(db(), outcome.study, outcome.finished, ticket.secret))!
    : outcome;
}
