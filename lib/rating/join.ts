import { z } from "zod";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";
import { identify } from "@/lib/recruitment/identify";
import { addQuestionnaires } from "@/lib/studies/add-questionnaires";
import { getStudyByLink, planOf } from "@/lib/studies/find-study";
import { findOpening, releaseLapsedPlaces } from "@/lib/studies/places";
import { farewell, farewellTo } from "./farewell";
import { secretSchema } from "./find-assignment";
import { openSitting } from "./open-sitting";
import { textsOf } from "./present";
import { type Cookies, querySchema, recognise } from "./recognise";
import { seat } from "./seat";
import { takeTurn } from "./take-turn";
import type { Farewell, Sitting } from "./wire";

const joinSchema = z.object({
  query: querySchema,
  secret: secretSchema,
  consent: z.string(),
  after: z.int32().optional(),
});

/** Takes a place, on consent. Calling it again with the same secret gives the same place. */
export async function join(linkToken: string, input: unknown, cookies: Cookies): Promise<Sitting | Farewell> {
  const { query, secret, consent, after } = parseInput(joinSchema, input);
  const linked = await getStudyByLink(linkToken);
  // Asking the panel can be slow, so it happens before the lock.
  const identity = await identify(linked, query);

  const outcome = await takeTurn(linked.id, async (tx, study) => {
    const known = await recognise(tx, study, { secret, identity, cookies, after });
    if (known.stage !== "candidate") return known;
    const externalId = known.participant?.externalId ?? identity?.externalId ?? null;
    const submissionId = identity?.submissionId ?? null;
    if (submissionId && (await tx.assignment.count({ where: { studyId: study.id, submissionId } })) > 0)
      return farewell(study, "already", externalId);

    await releaseLapsedPlaces(tx, study.id);
    const opening = await findOpening(tx, study, known.participant?.id);
    if ("ending" in opening)
      return known.participant
        ? farewellTo(tx, study, opening.ending, known.participant)
        : farewell(study, opening.ending, externalId);
    const plan = await planOf(study, tx);
    if (consent !== textsOf(study.protocol, plan).consent)
      throw new LabError("conflict", "The consent text has changed. Please reload the page.");

    const questionnaireId =
      "questionnaireId" in opening
        ? opening.questionnaireId
        : (await addQuestionnaires(tx, study.id, [opening.topUpItemIds], { places: 1, isTopUp: true }))[0]!;
    const taker = {
      participant: known.participant,
      externalId,
      keyHash: sha256(secret),
      submissionId,
      consent,
    };
    return { study, seat: await seat(tx, study, taker, questionnaireId, plan.timeLimitMinutes) };
  });
  return "seat" in outcome ? openSitting(db(), outcome.study, outcome.seat, secret) : outcome;
}
