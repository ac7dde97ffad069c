import { z } from "zod";
import { LabError } from "@/lib/errors";
import { requiredText } from "@/lib/free-text";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { getLaunchedStudy, planOf } from "@/lib/studies/find-study";
import { type Actor, logEvent } from "@/lib/studies/log-event";
import { plural } from "@/lib/wording";
import { createStudy, deleteStudy, findStudyNamed, getStudy } from "./api";
import { findAccount, getCaller } from "./connection";
import { countNeededPeople } from "./count-places";
import { findCounterpart, inProlificTurn, withLinkedStudy } from "./counterpart";
import { describeDraft, internalNameOf } from "./describe-draft";
import { eligibilityFilters } from "./eligibility";
import { nullIfMissing } from "./request";
import { isDraft } from "./statuses";

const draftSchema = z.object({
  projectId: z.string(),
  title: requiredText(255),
  description: requiredText(20_000),
});

/** A draft costs nothing, and no participant sees it. */
export function createProlificDraft(
  studyId: string,
  input: unknown,
  address: string,
  actor: Actor,
): Promise<void> {
  const { projectId, ...listing } = parseInput(draftSchema, input);
  return inProlificTurn(studyId, async () => {
    const study = await getLaunchedStudy(studyId);
    const { protocol } = study;
    if (protocol.recruitment !== "prolific" || study.source !== "recruited")
      throw new LabError("conflict", "This study does not recruit on Prolific.");
    if (await findCounterpart(studyId)) throw new LabError("conflict", "This study is on Prolific already.");
    const caller = await getCaller();
    const project = (await findAccount())?.projects.find(({ id }) => id === projectId);
    if (!project) throw new LabError("invalid", "The Prolific account has no such project.");
    // Prolific takes the reward as a bare number, in the workspace's currency.
    if (project.currency !== protocol.currency)
      throw new LabError(
        "conflict",
        `This study pays in ${protocol.currency} and that workspace in ${project.currency}. Choose another, or clone the study and change its currency.`,
      );
    const { allowed: places } = await countNeededPeople(study);
    if (places === 0) throw new LabError("conflict", "This study has no place to fill.");

    const remote =
      (await findStudyNamed(caller, projectId, internalNameOf(study))) ??
      (await createStudy(caller, {
        ...describeDraft(study, await planOf(study), listing, address),
        project: projectId,
        total_available_places: places,
        filters: await eligibilityFilters(caller, project.workspaceId, protocol),
      }));
    // One that is published already was made after the backup from which this lab came.
    await db().prolificStudy.create({ data: { studyId, ...remote, isRestored: !isDraft(remote.status) } });
    await logEvent(
      db(),
      studyId,
      actor,
      `Created a draft on Prolific with ${plural(remote.places, "place")}.`,
    );
  });
}

/** Also lets go of a draft that was deleted on Prolific's site. */
export function discardProlificDraft(studyId: string, actor: Actor): Promise<void> {
  return withLinkedStudy(studyId, async ({ counterpart, caller }) => {
    const remote = await getStudy(caller, counterpart.remoteId).catch(nullIfMissing);
    if (!isDraft((remote ?? counterpart).status))
      throw new LabError("conflict", "A study that has been published can be closed, but not discarded.");
    if (remote) await deleteStudy(caller, remote.remoteId);
    await db().prolificStudy.delete({ where: { studyId } });
    await logEvent(db(), studyId, actor, "Discarded the draft on Prolific.");
  });
}
