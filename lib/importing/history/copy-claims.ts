import type { Transaction } from "@/lib/platform/database";
import { type Claim, type ClaimType, loadClaimSets, saveClaimSet } from "./claims";
import { FACT_TYPES, getFactDefinition, isFactStored, isFactType, type SubjectTable } from "./fact-types";

const ROW_CLAIM_TYPES = { Compound: "compound", Term: "ratedTerm", Image: "image" } as const;

/**
 * Extends the imports' claims on row `fromId` to row `toId`, whose facts a correction is about to merge or copy.
 * Call it before the facts move: what `toId` already has is restated and not owned, so that an undo leaves it.
 * With `isNewRow`, `toId` is a copy that was just created, and it has the same owners as `fromId`.
 */
export async function copyClaims(
  tx: Transaction,
  datasetId: string,
  table: SubjectTable,
  fromId: number,
  toId: number,
  { isNewRow = false } = {},
): Promise<void> {
  const factTypes = Object.keys(FACT_TYPES)
    .filter(isFactType)
    .filter((type) => getFactDefinition(type).subject === table);
  const types: ClaimType[] = [ROW_CLAIM_TYPES[table], ...factTypes];
  const copyMatching = (claims: Claim[]): Claim[] =>
    claims.filter(([rowId]) => rowId === fromId).map((claim) => claim.with(0, toId) as Claim);

  for (const set of await loadClaimSets(tx, datasetId, { types })) {
    const { type, scope } = set;
    const [owned, restated] = [copyMatching(set.owned), copyMatching(set.restated)];
    if (owned.length + restated.length === 0) continue;
    for (const claim of [...owned, ...restated]) {
      const existsAtTarget = !isNewRow && (!isFactType(type) || (await isFactStored(tx, type, scope, claim)));
      // The attributes describe the source row, and must not be applied to a row that was there before.
      if (existsAtTarget) set.restated.push([toId, claim[1]]);
      else set[owned.includes(claim) ? "owned" : "restated"].push(claim);
    }
    await saveClaimSet(tx, set);
  }
}
