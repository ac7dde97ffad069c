import { z } from "zod";
import { freeText } from "@/lib/free-text";
import { parseInput } from "@/lib/parse-input";
import type { Prisma } from "@/lib/platform/database";
import { type Actor, logEvent } from "@/lib/studies/log-event";
import { reclaimPlaces } from "@/lib/studies/places";
import { withLaunchedStudy } from "@/lib/studies/study-lock";

interface Rule {
  appliesTo: Prisma.AssignmentWhereInput;
  change: Prisma.AssignmentUpdateManyMutationInput;
  logged: string;
}

/** The first two are about the gold and the rest about pay. Neither kind touches the other. */
const DECISIONS = {
  exclude: {
    appliesTo: { verdict: "accepted" },
    change: { verdict: "excluded", holdsPlace: false },
    logged: "Left out of the gold.",
  },
  include: {
    appliesTo: { verdict: "excluded", departure: null },
    change: { verdict: "accepted" },
    logged: "Taken into the gold.",
  },
  withhold: { appliesTo: { pay: "due" }, change: { pay: "withheld" }, logged: "Marked as not to be paid." },
  owe: {
    appliesTo: { pay: { in: ["withheld", "paid"] } },
    change: { pay: "due" },
    logged: "Marked as to be paid.",
  },
  settle: { appliesTo: { pay: "due" }, change: { pay: "paid" }, logged: "Marked as paid." },
} satisfies Record<string, Rule>;

export type Decision = keyof typeof DECISIONS;

const decisionSchema = z.object({
  decision: z.enum(Object.keys(DECISIONS) as Decision[]),
  assignmentIds: z.array(z.int32()).min(1, "must name at least one assignment").max(5000),
  reason: freeText(500).default(""),
});

/** Applies a decision to those of the assignments that it fits. Each one can be undone by its opposite. */
export function decide(studyId: string, input: unknown, actor: Actor): Promise<{ changed: number }> {
  const { decision, assignmentIds, reason } = parseInput(decisionSchema, input);
  const { appliesTo, change, logged }: Rule = DECISIONS[decision];
  return withLaunchedStudy(studyId, async (tx) => {
    const changed = await tx.assignment.updateManyAndReturn({
      where: { studyId, id: { in: assignmentIds }, ...appliesTo },
      data: change,
      select: { id: true },
    });
    const ids = changed.map(({ id }) => id).sort((a, b) => a - b);
    await logEvent(
      tx,
      studyId,
      actor,
      reason.trim() === "" ? logged : `${logged} Reason: ${reason.trim()}`,
      ids,
    );
    if (decision === "include") await reclaimPlaces(tx, studyId, ids);
    return { changed: ids.length };
  });
}
