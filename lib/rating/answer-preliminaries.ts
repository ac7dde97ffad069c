import { z } from "zod";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { giveUpPlaces } from "@/lib/studies/depart";
import { getStudyByLink } from "@/lib/studies/find-study";
import { lockOwnAssignment, ticketSchema } from "./find-assignment";
import { endingOf, needsComprehension } from "./open-sitting";
import type { ComprehensionResult } from "./wire";

const TRIES = 2;

/** The same option twice is one try, so that a repeated request costs nothing. */
export async function answerComprehension(linkToken: string, input: unknown): Promise<ComprehensionResult> {
  const { option, ...ticket } = parseInput(ticketSchema.extend({ option: z.int32().min(0) }), input);
  const study = await getStudyByLink(linkToken);
  const { comprehension } = study.protocol;
  if (comprehension?.options[option] === undefined) throw new LabError("invalid", "There is no such option.");

  return db().$transaction(async (tx) => {
    const assignment = await lockOwnAssignment(tx, study.id, ticket);
    const ending = await endingOf(tx, study, assignment, ticket.secret);
    if (ending) return ending;
    if (!needsComprehension(study.protocol, assignment)) return { stage: "passed" };

    const comprehensionAnswers = [...new Set([...assignment.comprehensionAnswers, option])];
    await tx.assignment.update({ where: { id: assignment.id }, data: { comprehensionAnswers } });
    if (option === comprehension.correct) return { stage: "passed" };
    if (comprehensionAnswers.length < TRIES) return { stage: "retry" };
    await giveUpPlaces(tx, study.id, [assignment.id], "screened");
    return (await endingOf(tx, study, { ...assignment, departure: "screened" }, ticket.secret))!;
  });
}

export async function answerBackground(linkToken: string, input: unknown): Promise<void> {
  const { options, ...ticket } = parseInput(
    ticketSchema.extend({ options: z.array(z.int32().nullable()).max(100) }),
    input,
  );
  const { id, protocol } = await getStudyByLink(linkToken);
  const background = protocol.background.map(
    (question, index) => question.options[options[index] ?? -1] ?? null,
  );
  await db().$transaction(async (tx) => {
    const { participantId, finishedAt, departure } = await lockOwnAssignment(tx, id, ticket);
    if (!finishedAt && !departure)
      await tx.participant.update({ where: { id: participantId }, data: { background } });
  });
}
