// Gives inherited rows the values that their new owner stated, so that nothing of the undone import remains in them.
import { isDeepStrictEqual } from "node:util";
import { Prisma, type Transaction } from "@/lib/platform/database";
import type { ContainerType } from "./claims";
import { applyFactAttributes, isFactType } from "./fact-types";
import { respellCompounds } from "./respell-compounds";
import type { Transfer, TransferResult } from "./transfer-claims";

interface ContainerAttributes {
  createdAt: string;
  /** Of a study or gold. */
  name: string;
  /** Of a study. */
  collection?: Prisma.InputJsonObject | null;
  /** Of a run. */
  parameters: Prisma.InputJsonObject;
  provenance: Prisma.InputJsonObject;
  skipped?: Prisma.InputJsonArray;
}

/** Call it after the released rows are deleted, whose names may be needed. */
export async function applyTransfers(
  tx: Transaction,
  datasetId: string,
  results: TransferResult[],
): Promise<void> {
  for (const { type, scope, transfers } of results)
    for (const inherited of transfers) {
      const changed = inherited.filter(({ from, to }) => !isDeepStrictEqual(from[2], to[2]));
      if (changed.length === 0) continue;
      if (isFactType(type))
        await applyFactAttributes(
          tx,
          type,
          scope,
          changed.map(({ to }) => to),
        );
      else if (type === "compound") await respellCompounds(tx, datasetId, changed);
      else if (type === "image") await updateImages(tx, changed);
      else if (type === "study" || type === "gold" || type === "run")
        await updateContainer(tx, datasetId, type, scope, changed[0]!);
    }
}

async function updateImages(tx: Transaction, transfers: Transfer[]): Promise<void> {
  const rows = JSON.stringify(transfers.map(({ to: [id, , attributes] }) => ({ id, ...attributes })));
  await tx.$executeRaw`
    UPDATE "Image" i SET strength = n.strength, model = n.model, recipe = n.recipe,
      name = CASE WHEN EXISTS (SELECT FROM "Image" WHERE "termId" = i."termId" AND name = n.name) THEN i.name ELSE n.name END
    FROM json_populate_recordset(NULL::"Image", ${rows}::text::json) n WHERE n.id = i.id`;
}

async function updateContainer(
  tx: Transaction,
  datasetId: string,
  type: ContainerType,
  id: string,
  transfer: Transfer,
): Promise<void> {
  const from = transfer.from[2] as unknown as ContainerAttributes;
  const to = transfer.to[2] as unknown as ContainerAttributes;
  const { name, createdAt } = to;
  if (type === "run") {
    const { parameters, provenance, skipped = Prisma.DbNull } = to;
    await tx.run.updateMany({ where: { id }, data: { createdAt, parameters, skipped } });
    // Unless a member has edited the provenance since.
    await tx.run.updateMany({ where: { id, provenance: { equals: from.provenance } }, data: { provenance } });
    return;
  }
  const table = type === "study" ? "Study" : "Gold";
  await tx.$executeRawUnsafe(
    `UPDATE "${table}" SET "createdAt" = $3::text::timestamptz,
       name = CASE WHEN name = $4 AND NOT EXISTS (SELECT FROM "${table}" WHERE "datasetId" = $2 AND name = $5) THEN $5 ELSE name END
     WHERE id = $1`,
    id,
    datasetId,
    createdAt,
    from.name,
    name,
  );
  if (type === "study")
    await tx.$executeRaw`
      UPDATE "Study" SET protocol = protocol || ${JSON.stringify({ collection: to.collection ?? null })}::text::jsonb WHERE id = ${id}`;
}
