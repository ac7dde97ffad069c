import type { Dataset } from "@/lib/datasets/find-dataset";
import { RELEASE_NAME } from "@/lib/formats/composigen/layout";
import { db } from "@/lib/platform/database";

const COMPOSIGEN_CREDIT = `Godbersen, Kurtyigit, Raimundo Schulz, Rakshit, Frassinelli, Schulte im Walde and Silberer (2026). Fruitcakes and Cupcakes Emerging from Noise: The ComposiGen Dataset of Compounds and their Compositionality. https://github.com/jule-go/ComposiGen`;

/** The credits that an admin wrote or a release brought, and ComposiGen's wherever its data is recognised. */
export async function listCredits({ id: datasetId, credits }: Dataset): Promise<string[]> {
  const traces = await Promise.all([
    db().study.count({ where: { datasetId, source: "imported", name: { startsWith: RELEASE_NAME } } }),
    db().run.count({ where: { datasetId, provenance: { path: ["source"], equals: RELEASE_NAME } } }),
    db().definition.count({ where: { term: { datasetId }, source: { endsWith: RELEASE_NAME } } }),
  ]);
  return [...new Set([...(traces.some((count) => count > 0) ? [COMPOSIGEN_CREDIT] : []), ...credits])];
}
