import type { Prisma, Transaction } from "@/lib/platform/database";

/** Removes an erased participant's `externalId` from the file names and options in a dataset's import history. */
export async function redactImports(tx: Transaction, datasetId: string, externalId: string): Promise<void> {
  const escapedId = externalId.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${escapedId}(?![\\p{L}\\p{N}])`, "giu");
  for (const { id, files, decisions, summary } of await tx.import.findMany({ where: { datasetId } })) {
    const original = { files, decisions, summary };
    const redacted = JSON.stringify(original, (_, value: unknown) =>
      typeof value === "string" ? value.replace(pattern, "[erased]") : value,
    );
    if (redacted !== JSON.stringify(original))
      await tx.import.updateMany({
        where: { id },
        data: JSON.parse(redacted) as Prisma.ImportUpdateManyMutationInput,
      });
  }
}
