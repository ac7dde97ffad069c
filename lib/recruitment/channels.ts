import type { Query } from "@/lib/rating/wire";
import type { Ending } from "@/lib/studies/endings";
import { fillText } from "@/lib/studies/placeholders";
import type { Protocol } from "@/lib/studies/protocol";

/** Who a visitor is, as far as their address says. */
export interface Identity {
  externalId: string | null;
  submissionId: string | null;
  /** True only if the panel itself has confirmed it. */
  isVerified: boolean;
}

export const CHANNELS: Record<Protocol["recruitment"], { title: string; summary: string }> = {
  open: {
    title: "Open link",
    summary: "Anyone with the link. Unverified: one person with two browsers counts as two.",
  },
  personal: { title: "Personal links", summary: "One private link for each person whom you invite." },
  panel: {
    title: "Another panel",
    summary: "SONA or any panel that passes an id and takes a return address.",
  },
  prolific: {
    title: "Prolific",
    summary: "Paste the link and the codes into Prolific, or connect with an API token.",
  },
};

const PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}";
const PROLIFIC_PARAMETERS =
  "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}";

/** A panel knows one code for finishing; elsewhere each assignment has its own, which cannot be passed on. */
export function givesOwnCodes({ recruitment }: Protocol): boolean {
  return recruitment === "open" || recruitment === "personal";
}

/** Null for a blank, and for a placeholder that the panel did not fill in, which would make everyone one person. */
export function readId(value: string | undefined): string | null {
  const id = value?.trim() ?? "";
  return /^[^\p{C}{}%[\]<>$]{1,200}$/u.test(id) ? id : null;
}

export function claimedId({ recruitment, idParameter }: Protocol, query: Query): string | null {
  if (recruitment === "prolific") return readId(query.PROLIFIC_PID);
  return recruitment === "panel" && Object.hasOwn(query, idParameter) ? readId(query[idParameter]) : null;
}

/** The path that annotators open, with the placeholders that a panel fills in. */
export function entryPath({ recruitment, idParameter }: Protocol, linkToken: string): string {
  const path = `/rate/${linkToken}`;
  if (recruitment === "prolific") return `${path}?${PROLIFIC_PARAMETERS}`;
  return recruitment === "panel" ? `${path}?${idParameter}=%ID%` : path;
}

export function returnUrlOf(
  { recruitment, returnUrl }: Protocol,
  ending: Ending,
  code: string,
  externalId: string | null,
): string | null {
  if (recruitment === "prolific") return fillText(PROLIFIC_RETURN, { code });
  if (recruitment !== "panel" || returnUrl === "") return null;
  // An address that is the same for every ending grants credit, as SONA's does, so only finishers may see it.
  if (ending !== "done" && !/\{(code|ending)\}/.test(returnUrl)) return null;
  return fillText(returnUrl, { code, ending, id: encodeURIComponent(externalId ?? "") });
}
