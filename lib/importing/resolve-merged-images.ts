import { formatMergedImageName } from "@/lib/datasets/merge-terms";
import { groupBy } from "@/lib/group-by";
import type { CorrectionHistory } from "@/lib/semantics/correction-history";
import type { ImportSession } from "./import-session";

/** Maps the image name that a file gives for `writtenTerm` (null if it gives none) to the name under `currentTerm`. */
export type ImageResolver = (writtenTerm: string, currentTerm: string, name: string | null) => string | null;

/** After a merge a term has the images of both spellings, some of them renamed. */
export async function loadImageResolver(
  { tx, datasetId }: ImportSession,
  history: CorrectionHistory,
): Promise<ImageResolver> {
  const terms = history.listRespellings().map(({ current }) => current);
  const images = await tx.$queryRaw<{ term: string; name: string; ratedAs: string[] }[]>`
    SELECT t.text AS term, m.name, ARRAY(
      SELECT i.shown->>'term' FROM "Item" i JOIN "Study" s ON s.id = i."studyId"
      WHERE i."imageId" = m.id AND i.sweep = '{}' AND s."linkToken" IS NULL) AS "ratedAs"
    FROM "Term" t JOIN "Image" m ON m."termId" = t.id WHERE t."datasetId" = ${datasetId} AND t.text = ANY(${terms}::text[])`;
  const imagesByTerm = groupBy(images, ({ term }) => term);
  return (writtenTerm, currentTerm, name) => {
    const candidates = imagesByTerm.get(currentTerm) ?? [];
    const matches = candidates.filter((image) =>
      name === null
        ? image.ratedAs.includes(writtenTerm)
        : image.name === formatMergedImageName(name, writtenTerm),
    );
    return matches.length === 1 ? matches[0]!.name : name;
  };
}
