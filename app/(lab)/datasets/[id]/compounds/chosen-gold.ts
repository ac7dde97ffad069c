import { findGold, type GoldInfo, listGolds } from "@/lib/evaluation/find-gold";

/** The gold in the address, or else the default, or else any. */
export async function chosenGold(
  datasetId: string,
  wanted: string | undefined,
): Promise<{ gold?: GoldInfo; golds: GoldInfo[]; goldId?: string }> {
  const golds = await listGolds(datasetId);
  const gold = (await findGold(datasetId, wanted)) ?? golds[0];
  return { gold, golds, goldId: wanted && gold?.id };
}
