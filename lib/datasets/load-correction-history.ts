import { db, type Transaction } from "@/lib/platform/database";
import { CorrectionHistory, type LoggedCorrection } from "@/lib/semantics/correction-history";
import { listCompounds } from "./list-compounds";

export async function loadCorrectionHistory(
  datasetId: string,
  tx: Transaction = db(),
): Promise<CorrectionHistory> {
  const corrections = await tx.correction.findMany({
    where: { compound: { datasetId } },
    orderBy: [{ at: "desc" }, { id: "desc" }],
    select: { compoundId: true, previous: true },
  });
  if (corrections.length === 0) return new CorrectionHistory();
  return new CorrectionHistory(await listCompounds(datasetId, tx), corrections as LoggedCorrection[]);
}
