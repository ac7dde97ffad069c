import { LabError } from "@/lib/errors";
import { RECRUITING_STATUSES } from "@/lib/recruitment/prolific/statuses";
import { withDatasetLock } from "./change-dataset";

/** Refuses a dataset that holds people's answers, since nothing could import those again. */
export async function deleteDataset(id: string): Promise<void> {
  await withDatasetLock(id, async (tx) => {
    await tx.$executeRaw`SELECT FROM "Study" WHERE "datasetId" = ${id} FOR UPDATE`;
    const answered = await tx.study.findFirst({
      where: { datasetId: id, source: "recruited", assignments: { some: {} }, isTrial: false },
    });
    if (answered)
      throw new LabError(
        "conflict",
        `People have taken part in the study "${answered.name}", so this dataset is kept. Close and delete that study first.`,
      );
    const status = { in: RECRUITING_STATUSES };
    if ((await tx.prolificStudy.count({ where: { study: { datasetId: id }, status } })) > 0)
      throw new LabError("conflict", "A study of this dataset is published on Prolific. Close it first.");
    await tx.study.deleteMany({ where: { datasetId: id } });
    await tx.gold.deleteMany({ where: { datasetId: id } });
    await tx.dataset.delete({ where: { id } });
  });
}
