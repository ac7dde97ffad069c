import { db } from "@/lib/platform/database";
import type { Study } from "./find-study";
import type { Question } from "./question-types/registry";

export type ListedStudy = Pick<
  Study,
  "id" | "datasetId" | "name" | "source" | "status" | "ratersPerItem" | "linkToken" | "isTrial"
> & {
  datasetName: string;
  question: Question;
  items: number;
  accepted: number;
};

/** Newest first. Without a dataset, those of the whole lab. */
export async function listStudies(datasetId?: string): Promise<ListedStudy[]> {
  const studies = await db().study.findMany({
    where: { datasetId },
    orderBy: { createdAt: "desc" },
    include: {
      dataset: true,
      _count: {
        select: { items: { where: { isRetired: false } }, assignments: { where: { verdict: "accepted" } } },
      },
    },
  });
  return studies.map(
    ({ id, dataset, name, source, status, ratersPerItem, linkToken, isTrial, protocol, _count }) => ({
      ...{ id, name, source, status, ratersPerItem, linkToken, isTrial },
      datasetId: dataset.id,
      datasetName: dataset.name,
      question: (protocol as { question: Question }).question,
      items: _count.items,
      accepted: _count.assignments,
    }),
  );
}
