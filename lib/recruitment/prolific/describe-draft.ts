import { textsOf } from "@/lib/rating/present";
import type { Ending } from "@/lib/studies/endings";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import type { Plan } from "@/lib/studies/plan";
import { entryPath } from "../channels";

/**
 * Approving spends money and so is left to a click. Whoever may have done work is reviewed by a person;
 * only those who never saw an item are asked to return.
 */
export const CODE_ACTIONS: Record<Ending, "MANUALLY_REVIEW" | "REQUEST_RETURN"> = {
  done: "MANUALLY_REVIEW",
  already: "MANUALLY_REVIEW",
  withdrawn: "MANUALLY_REVIEW",
  expired: "MANUALLY_REVIEW",
  declined: "REQUEST_RETURN",
  full: "REQUEST_RETURN",
  busy: "REQUEST_RETURN",
  closed: "REQUEST_RETURN",
  screened: "REQUEST_RETURN",
  unrecognised: "REQUEST_RETURN",
};

const CODE_TYPES: Partial<Record<Ending, string>> = { done: "COMPLETED", declined: "NO_CONSENT" };

/** What participants read on Prolific before they start. */
export interface Listing {
  title: string;
  description: string;
}

export function suggestListing({ protocol }: LaunchedStudy, plan: Plan): Listing {
  const { title, instructions } = textsOf(protocol, plan);
  return { title, description: instructions };
}

/** By this the lab finds its draft again when the reply to creating it was lost. */
export function internalNameOf({ id }: LaunchedStudy): string {
  return `Compound Lab ${id}`;
}

export function entryUrlOf({ protocol, linkToken }: LaunchedStudy, address: string): string {
  return address + entryPath(protocol, linkToken);
}

/** The fields of Prolific's study that follow from the lab's. */
export function describeDraft(study: LaunchedStudy, plan: Plan, listing: Listing, address: string): object {
  const texts = textsOf(study.protocol, plan);
  return {
    name: listing.title,
    internal_name: internalNameOf(study),
    description: toParagraphs(listing.description),
    external_study_url: entryUrlOf(study, address),
    prolific_id_option: "url_parameters",
    reward: plan.reward,
    estimated_completion_time: plan.minutes,
    maximum_allowed_time: plan.timeLimitMinutes,
    device_compatibility: ["desktop", "tablet", "mobile"],
    submissions_config: { max_submissions_per_participant: study.protocol.allowRepeat ? plan.batches : 1 },
    completion_codes: (Object.keys(CODE_ACTIONS) as Ending[]).map((ending) => {
      const action = CODE_ACTIONS[ending];
      return {
        code: study.codes[ending],
        code_type: CODE_TYPES[ending] ?? "OTHER",
        actions: [{ action, ...(action === "REQUEST_RETURN" && { return_reason: texts[`${ending}Title`] }) }],
      };
    }),
  };
}

/** Prolific reads a description as HTML. */
function toParagraphs(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .split(/\s*\n\s*/)
    .map((line) => `<p>${line}</p>`)
    .join("");
}
