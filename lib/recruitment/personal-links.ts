import { z } from "zod";
import { LabError } from "@/lib/errors";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import type { Transaction } from "@/lib/platform/database";
import { randomToken, sha256 } from "@/lib/platform/tokens";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import { type Actor, logEvent } from "@/lib/studies/log-event";
import { withLaunchedStudy } from "@/lib/studies/study-lock";
import { plural } from "@/lib/wording";

// Only a key's hash is stored, so a link is shown once. Earlier links keep working: one may be in use.

async function issueLinks(
  tx: Transaction,
  study: LaunchedStudy,
  participantIds: number[],
): Promise<string[]> {
  const secrets = participantIds.map(() => randomToken());
  await tx.participantKey.createMany({
    data: participantIds.map((participantId, index) => ({ participantId, hash: sha256(secrets[index]!) })),
  });
  return secrets.map((secret) => `/rate/${study.linkToken}?key=${secret}`);
}

/** One link for each label, such as an address. A label that is there already gets another link to the same person. */
export function issuePersonalLinks(
  studyId: string,
  input: unknown,
  actor: Actor,
): Promise<{ label: string; path: string }[]> {
  const labels = [
    ...new Set(
      parseInput(z.object({ labels: z.array(nameSchema).min(1, "must name someone").max(5000) }), input)
        .labels,
    ),
  ];
  return withLaunchedStudy(studyId, async (tx, study) => {
    if (study.protocol.recruitment !== "personal")
      throw new LabError("conflict", "This study does not recruit by personal links.");
    await tx.participant.createMany({
      data: labels.map((externalId) => ({ studyId, externalId })),
      skipDuplicates: true,
    });
    const participants = await tx.participant.findMany({
      where: { studyId, externalId: { in: labels } },
      orderBy: { id: "asc" },
    });
    const paths = await issueLinks(
      tx,
      study,
      participants.map(({ id }) => id),
    );
    await logEvent(tx, studyId, actor, `Made ${plural(paths.length, "personal link")}.`);
    return participants.map(({ externalId }, index) => ({ label: externalId!, path: paths[index]! }));
  });
}

/** A link that takes a participant back to their questionnaire or, once finished, to their code. */
export function reissueLink(studyId: string, participantId: number, actor: Actor): Promise<{ path: string }> {
  return withLaunchedStudy(studyId, async (tx, study) => {
    const participant = await tx.participant.findFirst({
      where: { id: participantId, studyId, assignments: { none: { departure: "erased" } } },
      include: { assignments: { orderBy: { id: "desc" }, take: 1 } },
    });
    if (!participant) throw new LabError("not-found", "This study has no such participant.");
    const [path] = await issueLinks(tx, study, [participantId]);
    await logEvent(
      tx,
      studyId,
      actor,
      "Issued a new link.",
      participant.assignments.map(({ id }) => id),
    );
    return { path: path! };
  });
}
