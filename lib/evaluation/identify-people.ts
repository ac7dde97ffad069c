import { groupBy } from "@/lib/group-by";
import { db, type Transaction } from "@/lib/platform/database";
import type { Protocol } from "@/lib/studies/protocol";

/** Ids that name one person wherever they occur: an email address, a Prolific id, an MTurk worker id, a UUID. */
const GLOBAL_ID_PATTERNS = [
  /^[^\s@]+@[^\s@.]+\.[^\s@]+$/,
  /^[\da-f]{24}$/i,
  /^A(?=.*\d)(?!.*0{3})(?![A-Z]{5,}\d+$)[\dA-Z]{11,20}$/,
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
];
/** Labels such as `1`, `P07` or `rater 3`, which each study assigns anew. */
const SERIAL_LABEL = /^\D*\d+$|^.$/;

/**
 * Equal for participants of different studies who are known to be one person. Null if `externalId` identifies
 * nobody outside its study. `recruitment` is null for an imported study.
 */
export function getPersonKey(externalId: string, recruitment: Protocol["recruitment"] | null): string | null {
  if (GLOBAL_ID_PATTERNS.some((pattern) => pattern.test(externalId)))
    return `global ${externalId.toLowerCase()}`;
  if (recruitment === "prolific" || recruitment === "panel") return `panel ${externalId}`;
  return recruitment === "personal" && !SERIAL_LABEL.test(externalId) ? `label ${externalId}` : null;
}

/** For each participant who is the same person as an earlier one in these studies, the id of the earliest. */
export async function loadFirstParticipantIds(
  studyIds: string[],
  tx: Transaction = db(),
): Promise<Map<number, number>> {
  if (studyIds.length < 2) return new Map();
  const participants = await tx.$queryRaw<
    { id: number; externalId: string; recruitment: Protocol["recruitment"] | null }[]
  >`
    SELECT p.id, p."externalId", CASE WHEN s.source = 'recruited' THEN s.protocol->>'recruitment' END AS recruitment
    FROM "Participant" p JOIN "Study" s ON s.id = p."studyId"
    WHERE s.id = ANY(${studyIds}::text[]) AND s.source <> 'simulated' AND p."externalId" IS NOT NULL ORDER BY p.id`;
  const people = groupBy(participants, ({ externalId, recruitment }) =>
    getPersonKey(externalId, recruitment),
  );
  people.delete(null);
  return new Map([...people.values()].flatMap(([first, ...later]) => later.map(({ id }) => [id, first!.id])));
}

/**
 * The indices of the answers to one item that count, given the participant behind each.
 * Of one person's answers, that of their earliest participant counts.
 */
export function selectFirstAnswers(participantIds: number[], firstIds: Map<number, number>): number[] {
  const earliest = new Map<number, number>();
  for (const id of participantIds) {
    const personId = firstIds.get(id) ?? id;
    earliest.set(personId, Math.min(id, earliest.get(personId) ?? id));
  }
  return participantIds.flatMap((id, index) => (earliest.get(firstIds.get(id) ?? id) === id ? index : []));
}
