import { parseInput } from "@/lib/parse-input";
import { deleteAnswers } from "@/lib/studies/depart";
import { getStudyByLink } from "@/lib/studies/find-study";
import { logEvent } from "@/lib/studies/log-event";
import { withLaunchedStudy } from "@/lib/studies/study-lock";
import { farewellTo } from "./farewell";
import { lockOwnAssignment, ticketSchema } from "./find-assignment";
import type { Farewell } from "./wire";

/** Deletes all of the participant's answers in this study, before or after finishing. */
export async function withdraw(linkToken: string, input: unknown): Promise<Farewell> {
  const ticket = parseInput(ticketSchema, input);
  return withLaunchedStudy((await getStudyByLink(linkToken)).id, async (tx, study) => {
    const assignment = await lockOwnAssignment(tx, study.id, ticket);
    const { id, participant, departure } = assignment;
    if (departure !== "withdrawn") {
      await deleteAnswers(tx, participant.id, "withdrawn");
      await logEvent(tx, study.id, null, "Withdrew. Their answers were deleted.", [id]);
    }
    return farewellTo(tx, study, "withdrawn", participant, assignment);
  });
}
