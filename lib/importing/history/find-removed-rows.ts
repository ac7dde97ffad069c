import type { Transaction } from "@/lib/platform/database";
import type { ClaimType } from "./claims";
import type { TransferResult } from "./transfer-claims";

interface NamedRow {
  id: string;
  name: string;
}

/** The existing rows that an undo deletes, and on which other rows can depend. */
export interface RemovedRows {
  compoundIds: number[];
  /** The terms that only those compounds use. */
  termIds: number[];
  /** The import's own images. Any other image of a removed term is a dependant. */
  imageIds: number[];
  studies: NamedRow[];
  golds: NamedRow[];
  runs: NamedRow[];
}

export function listReleasedIds(results: TransferResult[], type: ClaimType): number[] {
  return results.flatMap((result) => (result.type === type ? result.released.map(([rowId]) => rowId) : []));
}

/** Locks the compounds and images, so that no study can be launched on them before the undo commits. */
export async function findRemovedRows(
  tx: Transaction,
  datasetId: string,
  results: TransferResult[],
): Promise<RemovedRows> {
  const compounds = await tx.$queryRaw<{ id: number }[]>`
    SELECT id FROM "Compound" WHERE id = ANY(${listReleasedIds(results, "compound")}::int[]) FOR UPDATE`;
  const compoundIds = compounds.map(({ id }) => id);
  const terms = await tx.$queryRaw<{ id: number }[]>`
    SELECT part AS id FROM "Compound" c CROSS JOIN unnest(ARRAY["termId", "modifierId", "headId"]) part
    WHERE "datasetId" = ${datasetId} GROUP BY part HAVING bool_and(c.id IN (SELECT unnest(${compoundIds}::int[])))`;
  const images = await tx.$queryRaw<{ id: number }[]>`
    SELECT id FROM "Image" WHERE id = ANY(${listReleasedIds(results, "image")}::int[]) FOR UPDATE`;
  const filterReleased = (type: ClaimType): { id: { in: string[] } } => ({
    id: {
      in: results.flatMap((result) =>
        result.type === type && result.released.length > 0 ? result.scope : [],
      ),
    },
  });
  const query = { select: { id: true, name: true }, orderBy: { createdAt: "asc" } } as const;
  const runs = await tx.run.findMany({
    where: filterReleased("run"),
    select: { id: true, label: true },
    orderBy: { label: "asc" },
  });
  return {
    compoundIds,
    termIds: terms.map(({ id }) => id),
    imageIds: images.map(({ id }) => id),
    studies: await tx.study.findMany({ where: filterReleased("study"), ...query }),
    golds: await tx.gold.findMany({ where: filterReleased("gold"), ...query }),
    runs: runs.map(({ id, label }) => ({ id, name: label })),
  };
}
