import { LabError } from "@/lib/errors";
import { db } from "@/lib/platform/database";
import type { Protocol } from "@/lib/studies/protocol";
import { listFilters } from "./api";
import type { Caller } from "./request";
import { isDraft } from "./statuses";

type Filter = { filter_id: string } & (
  { selected_values: string[] } | { selected_range: { lower: number; upper: number } }
);

/** Fails if Prolific lacks one, since the wrong people would be paid. */
export async function eligibilityFilters(
  caller: Caller,
  workspaceId: string,
  { nativeSpeakersOnly, language, leastApprovalRate, barredStudyIds }: Protocol,
): Promise<Filter[]> {
  const offered = new Map(
    (await listFilters(caller, workspaceId)).map((one) => [one.filter_id, one.choices]),
  );
  const filters: Filter[] = [];
  if (nativeSpeakersOnly) {
    // Choices are numbered, and named in English.
    const name = new Intl.DisplayNames("en", { type: "language" }).of(new Intl.Locale(language).language);
    const choice = Object.entries(offered.get("first-language") ?? {}).find(([, label]) => label === name);
    if (!choice) throw lacking(`${name} as a first language`);
    filters.push({ filter_id: "first-language", selected_values: [choice[0]] });
  }
  if (leastApprovalRate > 0) {
    if (!offered.has("approval_rate")) throw lacking("the approval rate");
    filters.push({ filter_id: "approval_rate", selected_range: { lower: leastApprovalRate, upper: 100 } });
  }
  // The lab turns barred people away in any case. This spares them the trip.
  const barred = (await db().prolificStudy.findMany({ where: { studyId: { in: barredStudyIds } } }))
    .filter(({ status }) => !isDraft(status))
    .map(({ remoteId }) => remoteId)
    .filter((remoteId) => Object.hasOwn(offered.get("previous_studies_blocklist") ?? {}, remoteId));
  if (barred.length > 0) filters.push({ filter_id: "previous_studies_blocklist", selected_values: barred });
  return filters;
}

function lacking(what: string): LabError {
  return new LabError(
    "conflict",
    `Prolific offers no filter for ${what}. Clone the study without that setting, or set it up on Prolific by pasting.`,
  );
}
