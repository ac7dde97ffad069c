import { exportTable, EXPORTS, type TableName } from "@/lib/exporting/export-tables";
import { db } from "@/lib/platform/database";

const toSortedJson = (rows: object[]): string[] => rows.map((row) => JSON.stringify(row)).sort();

/** Everything that imports store in a dataset, without ids and row order, so that two datasets can be compared. */
export async function describeDatasetState(datasetId: string): Promise<Record<string, unknown>> {
  const state: Record<string, unknown> = {};
  for (const name of Object.keys(EXPORTS) as TableName[]) {
    const { rows } = await exportTable(name, datasetId, {});
    state[name] = toSortedJson(rows.map(({ rater, assignment, ...row }) => row));
  }
  const where = { datasetId };
  const compound = { select: { key: true } };
  const terms = await db().term.findMany({
    where,
    select: {
      text: true,
      concreteness: true,
      compound: { select: { category: true, example: true } },
      definitions: { omit: { id: true, termId: true }, orderBy: { position: "asc" } },
      images: {
        omit: { id: true, termId: true },
        include: { scores: { omit: { imageId: true }, orderBy: { metric: "asc" } } },
        orderBy: { name: "asc" },
      },
      _count: { select: { vectors: true } },
    },
  });
  const studies = await db().study.findMany({
    where,
    select: {
      name: true,
      participants: { select: { externalId: true } },
      items: { select: { shown: true } },
    },
    orderBy: { createdAt: "asc" },
  });
  const golds = await db().gold.findMany({
    where,
    omit: { id: true, datasetId: true, createdAt: true },
    include: {
      studies: { select: { study: { select: { name: true } } } },
      scores: { omit: { goldId: true, compoundId: true }, include: { compound } },
    },
    orderBy: { createdAt: "asc" },
  });
  const { credits } = await db().dataset.findUniqueOrThrow({ where: { id: datasetId } });
  return {
    ...state,
    credits,
    terms: toSortedJson(terms),
    studies: studies.map(({ name, participants, items }) => ({
      name,
      participants: toSortedJson(participants),
      items: toSortedJson(items),
    })),
    golds: golds.map((gold) => ({
      ...gold,
      studies: toSortedJson(gold.studies),
      scores: toSortedJson(gold.scores),
    })),
    runs: toSortedJson(
      await db().run.findMany({ where, select: { label: true, provenance: true, skipped: true } }),
    ),
    correctionCount: await db().correction.count({ where: { compound: where } }),
  };
}
