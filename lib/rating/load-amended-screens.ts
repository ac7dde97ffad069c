import { db } from "@/lib/platform/database";
import { getStudyByLink } from "@/lib/studies/find-study";
import { loadScreens, presentScreens } from "./open-sitting";
import type { AmendedScreens } from "./wire";

/** An assignment's screens as they are now, for a page that loaded them before an amendment. */
export async function loadAmendedScreens(linkToken: string, assignmentId: number): Promise<AmendedScreens> {
  // Read before the screens, so that an amendment in between causes another reload.
  const study = await getStudyByLink(linkToken);
  const stored = await loadScreens(db(), study.protocol, assignmentId);
  return { amendmentCount: study.amendmentCount, screens: await presentScreens(db(), study, stored) };
}
