import { freeName } from "@/lib/free-name";
import { lockName, type Transaction } from "@/lib/platform/database";
import type { Study } from "@/lib/platform/generated/client";
import type { Scale } from "@/lib/semantics/vocabulary";

/**
 * A dataset's first gold is its default, and later ones never take that place by themselves.
 * Simulated ratings are the default only in the sample.
 */
export async function createStudyGold(
  tx: Transaction,
  study: Pick<Study, "id" | "datasetId" | "name" | "source">,
  scale: Scale,
): Promise<void> {
  const { datasetId, name } = study;
  await lockName(tx, `golds of ${datasetId}`);
  const { isSample, golds } = await tx.dataset.findUniqueOrThrow({
    where: { id: datasetId },
    include: { golds: true },
  });
  const isDefault = !golds.some((gold) => gold.isDefault) && (study.source !== "simulated" || isSample);
  await tx.gold.create({
    data: {
      datasetId,
      name: freeName(name, golds),
      isDefault,
      scaleMin: scale.min,
      scaleMax: scale.max,
      studies: { create: { studyId: study.id } },
    },
  });
}
