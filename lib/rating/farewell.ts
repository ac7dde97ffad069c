import type { Transaction } from "@/lib/platform/database";
import type { Assignment, Participant } from "@/lib/platform/generated/client";
import { givesOwnCodes, returnUrlOf } from "@/lib/recruitment/channels";
import type { Ending } from "@/lib/studies/endings";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import type { Farewell } from "./wire";

/** The only place from which a code leaves the server: that of the ending reached, or one that was earned. */
export function farewell(
  study: LaunchedStudy,
  ending: Ending,
  externalId: string | null,
  code = study.codes[ending],
): Farewell {
  return { stage: "ended", ending, code, returnUrl: returnUrlOf(study.protocol, ending, code, externalId) };
}

/**
 * People claim their pay with the code on their last page, so one that they have earned outranks the ending's.
 * At a panel that holds only for the assignment in hand, since one code would be paid for each submission.
 */
export async function farewellTo(
  tx: Transaction,
  study: LaunchedStudy,
  ending: Ending,
  { id: participantId, externalId }: Participant,
  assignment?: Pick<Assignment, "completionCode">,
): Promise<Farewell> {
  const work = givesOwnCodes(study.protocol)
    ? await tx.assignment.findMany({
        where: { participantId },
        orderBy: { id: "desc" },
        select: { completionCode: true },
      })
    : [assignment];
  const [code, ...earlierCodes] = work.flatMap((done) => done?.completionCode ?? []);
  if (code === undefined) return farewell(study, ending, externalId);
  return { ...farewell(study, "done", externalId, code), ending, earlierCodes };
}
