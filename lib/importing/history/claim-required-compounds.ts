import { groupBy } from "@/lib/group-by";
import type { Transaction } from "@/lib/platform/database";
import type { Compound } from "@/lib/platform/generated/client";
import { type Claim, type ClaimType, loadClaimSets, saveClaimSet, type StoredClaimSet } from "./claims";

type CompoundTerms = Pick<Compound, "id" | "termId" | "modifierId" | "headId">;

const listRowIds = (sets: StoredClaimSet[]): number[] =>
  sets.flatMap(({ owned, restated }) => owned.concat(restated).map(([rowId]) => rowId));

/**
 * Before `undoneId` is undone, gives other imports claims on those of its compounds that they need but did not state.
 * Predictions, definitions and images add compounds only to an empty dataset, and otherwise skip unknown ones, so they
 * need theirs only if the dataset would have been empty. Image ratings always need a compound that has the rated term.
 */
export async function claimRequiredCompounds(
  tx: Transaction,
  datasetId: string,
  undoneId: string,
): Promise<void> {
  const compoundSets = await loadClaimSets(tx, datasetId, { types: ["compound"] });
  if (!compoundSets.some(({ importId, owned }) => importId === undoneId && owned.length > 0)) return;
  const compounds = await tx.$queryRaw<CompoundTerms[]>`
    SELECT id, "termId", "modifierId", "headId" FROM "Compound" WHERE "datasetId" = ${datasetId} ORDER BY id`;
  const importedIds = new Set(compoundSets.flatMap(({ owned }) => owned.map(([id]) => id)));
  const claimedIds = new Set(listRowIds(compoundSets.filter(({ importId }) => importId !== undoneId)));
  const isRetained = ({ id }: CompoundTerms): boolean => claimedIds.has(id) || !importedIds.has(id);
  const compoundsByTerm = groupBy(
    compounds.flatMap((compound) =>
      [compound.termId, compound.modifierId, compound.headId].map((termId) => ({ termId, compound })),
    ),
    ({ termId }) => termId,
  );

  let isEmpty = compounds.every(({ id }) => importedIds.has(id));
  const imports = await tx.import.findMany({
    where: { datasetId, id: { not: undoneId } },
    orderBy: { position: "asc" },
    select: { id: true },
  });
  for (const { id: importId } of imports) {
    const loadRowIds = async (type: ClaimType): Promise<number[]> =>
      listRowIds(await loadClaimSets(tx, datasetId, { types: [type], importId }));
    const set = compoundSets.find((other) => other.importId === importId);
    const requiredIds = new Set<number>();
    if (isEmpty && !set) {
      for (const id of await loadRowIds("prediction")) requiredIds.add(id);
      const imageTerms = await tx.$queryRaw<{ termId: number }[]>`
        SELECT "termId" FROM "Image" WHERE id = ANY(${await loadRowIds("image")}::int[])`;
      const termIds = new Set(
        (await loadRowIds("definition")).concat(imageTerms.map(({ termId }) => termId)),
      );
      for (const { id, termId } of compounds) if (termIds.has(termId)) requiredIds.add(id);
    }
    for (const termId of await loadRowIds("ratedTerm")) {
      const users = compoundsByTerm.get(termId)?.map(({ compound }) => compound) ?? [];
      // A compound that stays may belong to an import that is undone later, which repeats this check.
      if (users[0] && !users.some((compound) => isRetained(compound) || requiredIds.has(compound.id)))
        requiredIds.add(users[0].id);
    }
    if (set || requiredIds.size > 0) isEmpty = false;
    if (requiredIds.size === 0) continue;
    const references = [...requiredIds].map((id): Claim => [id, ""]);
    const { owned = [], restated = [] } = set ?? {};
    await saveClaimSet(tx, {
      importId,
      type: "compound",
      scope: "",
      owned,
      restated: restated.concat(references),
    });
    for (const id of requiredIds) claimedIds.add(id);
  }
}
