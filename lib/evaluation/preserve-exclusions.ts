import type { Transaction } from "@/lib/platform/database";
import { listGolds } from "./find-gold";
import { loadFirstParticipantIds } from "./identify-people";

/**
 * Runs `removeParticipants`, which deletes or erases participants of a dataset, and updates the rules of its live
 * golds. A rule excludes a person by one of their participant ids, so a removed id is replaced by a remaining one.
 */
export async function preserveExclusions(
  tx: Transaction,
  datasetId: string,
  removeParticipants: () => Promise<unknown>,
): Promise<void> {
  await tx.$executeRaw`
    SELECT FROM "Gold" WHERE "datasetId" = ${datasetId} AND kind = 'live' AND rule->'leftOut' <> '[]'
    ORDER BY id FOR NO KEY UPDATE`;
  const exclusions = [];
  for (const { id: goldId, kind, rule, studyIds } of await listGolds(datasetId, tx)) {
    if (kind !== "live" || !rule?.leftOut.length) continue;
    const firstIds = await loadFirstParticipantIds(studyIds, tx);
    // For each excluded person: the id in the rule, and then all of their ids.
    const idsByPerson = rule.leftOut.map((id) => {
      const firstId = firstIds.get(id) ?? id;
      return [id, firstId, ...[...firstIds.keys()].filter((laterId) => firstIds.get(laterId) === firstId)];
    });
    exclusions.push({ goldId, rule, idsByPerson });
  }

  await removeParticipants();

  for (const { goldId, rule, idsByPerson } of exclusions) {
    const remaining = await tx.participant.findMany({
      where: { id: { in: idsByPerson.flat() }, assignments: { none: { departure: "erased" } } },
      select: { id: true },
    });
    const remainingIds = new Set(remaining.map(({ id }) => id));
    const leftOut = [...new Set(idsByPerson.flatMap((ids) => ids.find((id) => remainingIds.has(id)) ?? []))];
    await tx.gold.updateMany({ where: { id: goldId }, data: { rule: { ...rule, leftOut } } });
  }
}
