import { LabError } from "@/lib/errors";
import { quoted } from "@/lib/wording";
import { withDatasetLock } from "./change-dataset";
import { hasRatedPictures, inWords, lockCompound, unusedTerms, usesOf } from "./compound-uses";

/** Deletes a compound that nothing was asked or computed about, with the terms that only it used. */
export function deleteCompound(datasetId: string, id: number): Promise<void> {
  return withDatasetLock(datasetId, async (tx) => {
    const { term, modifierId, headId } = await lockCompound(tx, datasetId, id);
    const keptFor = (uses: string[]): LabError =>
      new LabError("conflict", `${quoted(term.text)} has ${inWords(uses)}, so it is kept.`);
    const uses = await usesOf(tx, id);
    if (uses.length > 0) throw keptFor(uses);

    await tx.compound.delete({ where: { id } });
    const unused = await unusedTerms(tx, [term.id, modifierId, headId]);
    if (await hasRatedPictures(tx, unused)) throw keptFor(["pictures in a study"]);
    await tx.term.deleteMany({ where: { id: { in: unused } } });
  });
}
