import { z } from "zod";
import { LabError } from "@/lib/errors";
import { freeText } from "@/lib/free-text";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";
import { getStudyByLink } from "@/lib/studies/find-study";
import { getFrozenStudy } from "@/lib/studies/frozen-study";
import { reclaimPlaces } from "@/lib/studies/places";
import { withStudyLock } from "@/lib/studies/study-lock";
import { getOwnAssignment, ticketSchema } from "./find-assignment";
import { loadAmendedScreens } from "./load-amended-screens";
import { endingOf } from "./open-sitting";
import { storeAnswers } from "./store-answers";
import { type Answer, isNewer, LONGEST_COMMENT, type SaveResult } from "./wire";

const count = z.int32().min(0);
const saveSchema = ticketSchema.extend({
  answers: z
    .array(
      z.object({
        position: count,
        session: count.min(1),
        counter: count,
        ratings: z.array(z.int32().nullable()).min(1).max(3),
        skip: z.enum(["unknown", "unloaded"]).nullable(),
        comment: freeText(LONGEST_COMMENT),
        sentence: freeText(LONGEST_COMMENT),
        milliseconds: count,
      }),
    )
    .max(500),
  amendmentCount: count.optional(),
});

/** Stores each answer unless a newer one is there, and keeps the place alive. */
export async function saveAnswers(linkToken: string, input: unknown): Promise<SaveResult> {
  const { answers, amendmentCount, ...ticket } = parseInput(saveSchema, input);
  const study = await getFrozenStudy(linkToken);
  const { id: studyId, protocol } = study;

  // How far a pick can go depends on its sweep, so the database checks that.
  const arePicks = protocol.question === "pick";
  const { min, max } = protocol.scale;
  const isOffScale = (rating: number): boolean => !arePicks && (rating < min || rating > max);

  const newest = new Map<number, Answer>();
  for (const answer of answers) {
    const { ratings, skip } = answer;
    if (ratings.some((rating) => rating !== null && (skip || isOffScale(rating)))) {
      throw new LabError(
        "invalid",
        arePicks
          ? "A skipped item has no pick."
          : `A rating must be from ${min} to ${max}, and a skipped item has none.`,
      );
    }
    if (
      (skip === "unknown" && !protocol.allowUnknown) ||
      (skip === "unloaded" && protocol.question === "compositionality")
    ) {
      throw new LabError("invalid", "This study's items cannot be skipped in that way.");
    }
    if (isNewer(answer, newest.get(answer.position))) newest.set(answer.position, answer);
  }

  const { assignmentId, secret } = ticket;
  const receipt = await storeAnswers(study, {
    assignmentId,
    keyHash: sha256(secret),
    answers: [...newest.values()],
  });
  if (!receipt) {
    const ending = await endingOf(
      db(),
      await getStudyByLink(linkToken),
      await getOwnAssignment(studyId, ticket),
      secret,
    );
    if (ending) return ending;
    throw new LabError("unavailable", "The answers were not stored. Please try again.");
  }
  if (!receipt.fits) throw new LabError("invalid", "An answer does not belong to this questionnaire.");
  if (receipt.isBack) await withStudyLock(studyId, (tx) => reclaimPlaces(tx, studyId, [assignmentId]));
  const result = { stage: "stored", session: receipt.session } as const;
  if (amendmentCount === undefined || amendmentCount === receipt.amendmentCount) return result;
  return { ...result, amended: await loadAmendedScreens(linkToken, assignmentId) };
}
