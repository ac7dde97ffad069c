import { db } from "@/lib/platform/database";
import { logEvent } from "@/lib/studies/log-event";
import { findOpening } from "@/lib/studies/places";
import { type Transition, transitionStudy } from "./api";
import { countPlaces } from "./count-places";
import { type LinkedStudy, recordCounterpart } from "./counterpart";

/** Has Prolific send people only while the lab can take them. It never publishes or adds places, which cost money. */
export async function followStatus(linked: LinkedStudy): Promise<void> {
  const { study, counterpart } = linked;
  const { status, places, isPausedByLab } = counterpart;
  if (status !== "ACTIVE" && status !== "PAUSED") return;
  if (study.status === "closed") return transition(linked, "STOP", "Stopped the study on Prolific.");

  const hasRoom = !("ending" in (await findOpening(db(), study)));
  if (status === "PAUSED") {
    if (hasRoom && isPausedByLab) await transition(linked, "START", "Resumed the study on Prolific.");
    return;
  }
  const mustPause =
    study.status === "paused" || (!hasRoom && (await countPlaces(study, counterpart)).taken < places);
  // Before the call, whose reply may be lost.
  await setPausedByLab(study.id, mustPause);
  if (mustPause) await transition(linked, "PAUSE", "Paused the study on Prolific, as nobody can join now.");
}

async function transition(linked: LinkedStudy, action: Transition, logged: string): Promise<void> {
  const { study, counterpart, caller } = linked;
  const remote = await transitionStudy(caller, counterpart.remoteId, action);
  if (action !== "PAUSE") await setPausedByLab(study.id, false);
  await logEvent(db(), study.id, null, logged);
  await recordCounterpart(linked, remote);
}

async function setPausedByLab(studyId: string, isPausedByLab: boolean): Promise<void> {
  await db().prolificStudy.update({ where: { studyId }, data: { isPausedByLab } });
}
