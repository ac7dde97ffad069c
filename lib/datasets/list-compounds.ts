import { db, type Transaction } from "@/lib/platform/database";
import { categoryOf } from "@/lib/semantics/concreteness";
import type { Category } from "@/lib/semantics/vocabulary";

export interface ListedCompound {
  id: number;
  key: string;
  compound: string;
  modifier: string;
  head: string;
  termId: number;
  modifierId: number;
  headId: number;
  /** As imported, or else from the constituents' concreteness. */
  category: Category | null;
  frequency: number | null;
  example: string | null;
  modifierConcreteness: number | null;
  headConcreteness: number | null;
}

/** In the order of import. */
export async function listCompounds(datasetId: string, tx: Transaction = db()): Promise<ListedCompound[]> {
  // Subqueries, not joins: inside an import the planner has no statistics yet and picks quadratic joins.
  const rows = await tx.$queryRaw<ListedCompound[]>`
    SELECT c.id, c.key, c."termId", c."modifierId", c."headId", c.category::text, c.frequency, c.example,
           (SELECT text FROM "Term" WHERE id = c."termId") AS compound,
           (SELECT text FROM "Term" WHERE id = c."modifierId") AS modifier,
           (SELECT text FROM "Term" WHERE id = c."headId") AS head,
           (SELECT concreteness FROM "Term" WHERE id = c."modifierId") AS "modifierConcreteness",
           (SELECT concreteness FROM "Term" WHERE id = c."headId") AS "headConcreteness"
    FROM "Compound" c WHERE c."datasetId" = ${datasetId} ORDER BY c.id`;
  for (const row of rows) row.category ??= categoryOf(row.modifierConcreteness, row.headConcreteness);
  return rows;
}
