import { capitalise } from "@/lib/wording";

// Prolific adds statuses, so each rule names the ones it is about and leaves any other alone.

/** Prolific spells one status with a space, a hyphen or an underscore, depending on where. */
export function normaliseStatus(status: string): string {
  return status.toUpperCase().replace(/[-_]/g, " ");
}

export function describeStatus(status: string): string {
  return isDraft(status) ? "Draft" : capitalise(status.toLowerCase());
}

export const isDraft = (studyStatus: string): boolean => studyStatus === "UNPUBLISHED";

/** In these a study sends people, or may begin to without being paid for again. */
export const RECRUITING_STATUSES = ["SCHEDULED", "PUBLISHING", "ACTIVE", "PAUSED"];

/** Filled or stopped. Only more places make it recruit again. */
export const hasEnded = (studyStatus: string): boolean =>
  ["AWAITING REVIEW", "COMPLETED"].includes(studyStatus);

export const isUnderway = (submissionStatus: string): boolean =>
  ["RESERVED", "ACTIVE"].includes(submissionStatus);

export const awaitsReview = (submissionStatus: string): boolean => submissionStatus === "AWAITING REVIEW";

/** It earns no reward, and Prolific gives its place to someone else. */
export const isVacated = (submissionStatus: string): boolean =>
  ["RETURNED", "TIMED OUT", "REJECTED", "SCREENED OUT"].includes(submissionStatus);

/** Our own status, for a submission that was erased before Prolific had reported it. */
export const UNSEEN = "UNSEEN";

export const takesPlace = (submissionStatus: string): boolean =>
  submissionStatus !== UNSEEN && !isVacated(submissionStatus);
