import { applyCorrection } from "@/lib/datasets/correct-compound";
import { getCompound } from "@/lib/datasets/describe-compound";
import { getWords } from "@/lib/datasets/respell-compound";
import type { Transaction } from "@/lib/platform/database";
import type { Item } from "@/lib/platform/generated/client";
import { deriveConstituents, replaceConstituent } from "@/lib/semantics/replace-words";
import type { Shown } from "./question-types/question-type";

/**
 * Applies the `amended` fields of an item to its compound, or to each compound that uses its image's term.
 * `tx` must hold the dataset's lock.
 */
export async function correctItemSubject(
  tx: Transaction,
  datasetId: string,
  { compoundId, imageId }: Item,
  amended: Shown,
  actor: string,
): Promise<void> {
  const correct = (id: number, fields: Shown): Promise<boolean> =>
    applyCorrection(tx, datasetId, id, { ...fields, isSameMeaning: true }, actor);
  if (compoundId !== null) return void (await correct(compoundId, amended));
  if (amended.term === undefined) return;

  const { term } = await tx.image.findUniqueOrThrow({ where: { id: imageId! }, include: { term: true } });
  const compounds = await tx.compound.findMany({
    where: { OR: [{ termId: term.id }, { modifierId: term.id }, { headId: term.id }] },
    orderBy: { id: "asc" },
  });
  for (const { id, termId } of compounds) {
    const words = getWords(await getCompound(datasetId, id, tx));
    await correct(
      id,
      termId === term.id
        ? deriveConstituents(words, amended.term)
        : replaceConstituent(words, term.text, amended.term),
    );
  }
}
