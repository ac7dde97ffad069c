import type { Transaction } from "@/lib/platform/database";
import { type Claim, type ClaimType, getClaimKey, loadClaimSets, saveClaimSet } from "./claims";

export interface Transfer {
  /** The claim of the import that is undone. */
  from: Claim;
  /** The claim of the import that owns the fact from now on. */
  to: Claim;
}

/** What happens to the facts of one type and scope that an import owned. */
export interface TransferResult {
  type: ClaimType;
  scope: string;
  /** No other import stated these. */
  released: Claim[];
  /** One list for each import that inherits facts. */
  transfers: Transfer[][];
}

/** Transfers each fact that `importId` owns to the earliest other import that stated it. Changes only claims. */
export async function transferClaims(
  tx: Transaction,
  datasetId: string,
  importId: string,
): Promise<TransferResult[]> {
  const results: TransferResult[] = [];
  const keys = await tx.importClaim.findMany({
    where: { importId, NOT: { owned: { equals: [] } } },
    select: { type: true, scope: true },
  });
  for (const { type, scope } of keys as Pick<TransferResult, "type" | "scope">[]) {
    const sets = await loadClaimSets(tx, datasetId, { types: [type], scope });
    const { owned } = sets.find((set) => set.importId === importId)!;
    const others = sets.filter((set) => set.importId !== importId);
    const released = new Map(owned.map((claim) => [getClaimKey(claim), claim]));
    // A fact has two owners if a member removed it between their imports.
    for (const set of others) for (const claim of set.owned) released.delete(getClaimKey(claim));

    const transfers: Transfer[][] = [];
    for (const set of others) {
      const inherited: Transfer[] = [];
      const restated: Claim[] = [];
      for (const claim of set.restated) {
        const from = released.get(getClaimKey(claim));
        // A mere reference takes over the attributes too, since they still describe the row.
        if (from) inherited.push({ from, to: claim[2] ? claim : from });
        else restated.push(claim);
        released.delete(getClaimKey(claim));
      }
      if (inherited.length === 0) continue;
      transfers.push(inherited);
      await saveClaimSet(tx, { ...set, owned: set.owned.concat(inherited.map(({ to }) => to)), restated });
    }
    results.push({ type, scope, released: [...released.values()], transfers });
  }
  return results;
}
