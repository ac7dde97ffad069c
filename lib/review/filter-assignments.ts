import type { ReviewedAssignment } from "./review-assignments";
import { pseudonymOf } from "./standing";

export const REVIEW_FILTERS = {
  all: { title: "Everyone", admits: () => true },
  flagged: { title: "Flagged", admits: ({ flags }) => flags.length > 0 },
  excluded: { title: "Left out", admits: ({ standing }) => standing === "excluded" },
  due: { title: "To pay", admits: ({ pay }) => pay === "due" },
  unfinished: { title: "Unfinished", admits: ({ finishedAt }) => finishedAt === null },
} satisfies Record<string, { title: string; admits: (assignment: ReviewedAssignment) => boolean }>;

export type ReviewFilter = keyof typeof REVIEW_FILTERS;

/** `search` finds someone by whatever they can quote: their panel id, their submission's id, their code or their pseudonym. */
export function filterAssignments(
  assignments: ReviewedAssignment[],
  filter: ReviewFilter,
  search: string,
  isSimulated: boolean,
): ReviewedAssignment[] {
  const wanted = search.trim().toLowerCase();
  const isFound = ({
    externalId,
    submissionId,
    completionCode,
    participantId,
  }: ReviewedAssignment): boolean =>
    pseudonymOf(participantId, isSimulated).toLowerCase() === wanted ||
    [externalId, submissionId, completionCode].some((text) => (text ?? "").toLowerCase().includes(wanted));
  return assignments.filter((assignment) => REVIEW_FILTERS[filter].admits(assignment) && isFound(assignment));
}
