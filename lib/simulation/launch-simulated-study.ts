import { LabError } from "@/lib/errors";
import { db } from "@/lib/platform/database";
import { cleanText } from "@/lib/semantics/spelling";
import { deleteStudy } from "@/lib/studies/delete-study";
import { createDraft } from "@/lib/studies/drafts";
import { getStudy, isOwnStudy, type LaunchedStudy } from "@/lib/studies/find-study";
import { launchStudy } from "@/lib/studies/launch-study";
import type { Protocol } from "@/lib/studies/protocol";
import { quoted } from "@/lib/wording";

/** What a simulated study is modelled on: a preset, or one of the lab's studies. */
export interface Template {
  title: string;
  protocol: Protocol;
}

export async function templateOfStudy(datasetId: string, nameOrId: string): Promise<Template> {
  const studies = (await db().study.findMany({ where: { datasetId }, orderBy: { name: "asc" } })).filter(
    isOwnStudy,
  );
  const found = studies.find(({ id, name }) => id === nameOrId || name === cleanText(nameOrId));
  if (!found) {
    const names = studies.map(({ name }) => quoted(name)).join(", ");
    throw new LabError(
      "not-found",
      `This dataset has no study named ${quoted(nameOrId)}.${names && ` It has ${names}.`}`,
    );
  }
  const { name, protocol, ratersPerItem } = await getStudy(found.id);
  return { title: name, protocol: { ...protocol, ratersPerItem: ratersPerItem ?? protocol.ratersPerItem } };
}

/** Always a new study, so that simulated ratings never lie among those of people. */
export async function launchSimulatedStudy(
  datasetId: string,
  { title, protocol }: Template,
): Promise<LaunchedStudy> {
  const { id } = await createDraft(
    datasetId,
    `${title.slice(0, 80)} (simulated)`,
    {
      ...protocol,
      // No panel knows simulated annotators, and none may be contacted on their account.
      recruitment: "open",
      // Only an open link caps unfinished places, so a study of another kind is given a cap that never binds.
      ...(protocol.recruitment !== "open" && { mostUnfinished: 10_000 }),
    },
    { source: "simulated" },
  );
  return launchStudy(id, null).catch(async (error: unknown) => {
    await deleteStudy(id);
    throw error;
  });
}
