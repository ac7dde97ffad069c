import type { Transaction } from "@/lib/platform/database";
import { plural } from "@/lib/wording";
import { getCompound, type StoredCompound } from "./describe-compound";

/** Holds off new items, scores and predictions for the compound until the transaction ends. */
export async function lockCompound(tx: Transaction, datasetId: string, id: number): Promise<StoredCompound> {
  await tx.$executeRaw`SELECT FROM "Compound" WHERE id = ${id} AND "datasetId" = ${datasetId} FOR UPDATE`;
  return getCompound(datasetId, id, tx);
}

/** What was asked, answered or computed about the compound, such as `["30 judgements", "18 predictions"]`. */
export async function usesOf(
  tx: Transaction,
  compoundId: number,
  { includeRetired = true } = {},
): Promise<string[]> {
  const item = { compoundId, isRetired: includeRetired ? undefined : false };
  const judgements = await tx.judgement.count({ where: { item, value: { not: null } } });
  return countsInWords({
    judgement: judgements,
    "questionnaire item": judgements > 0 ? 0 : await tx.item.count({ where: item }),
    "stored gold score": await tx.storedScore.count({ where: { compoundId } }),
    prediction: await tx.prediction.count({ where: { compoundId } }),
  });
}

/** What hangs on a term itself, and so follows it when it is respelt. */
export async function belongingsOf(tx: Transaction, termIds: number[]): Promise<string[]> {
  const where = { termId: { in: termIds } };
  return countsInWords({
    definition: await tx.definition.count({ where }),
    picture: await tx.image.count({ where }),
    "concreteness norm": await tx.term.count({ where: { id: { in: termIds }, concreteness: { not: null } } }),
  });
}

/** Those of these terms that no compound uses any more. */
export async function unusedTerms(tx: Transaction, termIds: number[]): Promise<number[]> {
  const terms = await tx.term.findMany({
    where: { id: { in: termIds }, compound: null, asModifier: { none: {} }, asHead: { none: {} } },
  });
  return terms.map(({ id }) => id);
}

export async function hasRatedPictures(tx: Transaction, termIds: number[]): Promise<boolean> {
  return (await tx.item.count({ where: { image: { termId: { in: termIds } } } })) > 0;
}

export function inWords(parts: string[]): string {
  return new Intl.ListFormat("en-GB").format(parts);
}

function countsInWords(counts: Record<string, number>): string[] {
  return Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? [plural(count, noun)] : []));
}
