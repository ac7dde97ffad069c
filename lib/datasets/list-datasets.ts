import { db } from "@/lib/platform/database";
import type { Dataset } from "./find-dataset";

export type ListedDataset = Dataset & { _count: { compounds: number; studies: number; runs: number } };

export function listDatasets(): Promise<ListedDataset[]> {
  return db().dataset.findMany({
    orderBy: { createdAt: "desc" },
    include: {
      _count: {
        select: { compounds: true, studies: true, runs: { where: { isCurrent: true, isHidden: false } } },
      },
    },
  });
}
