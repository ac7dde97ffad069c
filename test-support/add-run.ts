import { db } from "@/lib/platform/database";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { convertOrigin, IMPORTED_METHOD } from "@/lib/prediction/provenance";
import type { DeclaredOrigin } from "@/lib/semantics/run-origin";

/** A finished run with these head scores, in the order of the dataset's compounds. Null is no score. */
export async function addRun(
  datasetId: string,
  label: string,
  scores: (number | null)[],
  origin: DeclaredOrigin = { fitted: false },
): Promise<void> {
  const compounds = await listCompounds(datasetId);
  const data = scores.flatMap((score, index) =>
    score === null ? [] : { compoundId: compounds[index]!.id, aspect: "head" as const, score },
  );
  await db().run.create({
    data: {
      ...{
        datasetId,
        label,
        method: IMPORTED_METHOD,
        parameters: {},
        provenance: convertOrigin(origin),
        isCurrent: true,
        finishedAt: new Date(),
      },
      predictions: { createMany: { data } },
    },
  });
}
