import { redirect } from "next/navigation";
import { getStudy, isLaunched, type LaunchedStudy } from "@/lib/studies/find-study";

/** A draft has only its settings to show. */
export async function launchedStudy(id: string): Promise<LaunchedStudy> {
  const study = await getStudy(id);
  return isLaunched(study) ? study : redirect(`/studies/${id}/settings`);
}
