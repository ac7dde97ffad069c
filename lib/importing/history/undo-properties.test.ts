import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { deleteDataset } from "@/lib/datasets/delete-dataset";
import { emptyBundle } from "@/lib/formats/bundle";
import { db } from "@/lib/platform/database";
import { arbitraryDataset } from "@/test-support/arbitrary-dataset";
import { describeDatasetState } from "@/test-support/describe-dataset-state";
import { exportEverything } from "@/test-support/export-everything";
import { useLab } from "@/test-support/use-lab";
import { storeBundle } from "../store-bundle";
import { listImports } from "./list-imports";
import { undoImport } from "./undo-import";

useLab();

const IMPORT_COUNT = 3;

/** Overlapping, compatible subsets of one bundle. `flags` yields the booleans that select records. */
function sampleBundles(bundle, flags) {
  const nextFlag = () => flags.next().value;
  const sample = (records) => records.filter(() => nextFlag() || nextFlag());
  const sampleValue = (value) => (nextFlag() ? value : null);
  // A run cannot grow, so each import of a label is a subset of the one before.
  const lastPredictions = new Map(
    bundle.predictionSets.map(({ label, predictions }) => [label, predictions]),
  );

  return Array.from({ length: IMPORT_COUNT }, (_, index) => {
    const compounds = sample(bundle.compounds).map((record) => ({
      ...record,
      category: sampleValue(record.category),
      frequency: sampleValue(record.frequency),
      example: sampleValue(record.example),
    }));
    const terms = new Set(compounds.flatMap(({ compound, modifier, head }) => [compound, modifier, head]));
    const sampleKnown = (records) =>
      sample(
        records.filter(({ term, compound, subject }) => terms.has(term ?? compound ?? subject.compound)),
      );
    const sampleSets = (sets, field, getRecords) =>
      sample(sets)
        .map((set) => ({ ...set, [field]: getRecords(set) }))
        .filter((set) => set[field].length > 0);
    const source = `import ${index}`;
    const predictionSets = sampleSets(bundle.predictionSets, "predictions", ({ label }) =>
      sampleKnown(lastPredictions.get(label)),
    ).map((set) => ({ ...set, source }));
    for (const { label, predictions } of predictionSets) lastPredictions.set(label, predictions);
    return {
      ...emptyBundle(),
      // A stated category may not contradict the one that follows from concreteness.
      ...(bundle.compounds.length % 2 === 0
        ? { compounds }
        : {
            compounds: compounds.map((record) => ({ ...record, category: null })),
            concreteness: sampleKnown(bundle.concreteness),
          }),
      definitions: sampleKnown(bundle.definitions).map((record) => ({ ...record, source })),
      images: sampleKnown(bundle.images).map((record) => ({
        ...record,
        model: sampleValue(record.model),
        scores: sampleValue(record.scores) ?? {},
      })),
      ratingSets: sampleSets(bundle.ratingSets, "judgements", ({ judgements }) =>
        nextFlag() ? sampleKnown(judgements) : [],
      ),
      meanSets: sampleSets(bundle.meanSets, "means", ({ means }) =>
        sampleKnown(means).map((record) => ({
          ...record,
          sd: sampleValue(record.sd),
          n: sampleValue(record.n),
        })),
      ),
      predictionSets,
    };
  });
}

const arbitraryBundles = fc
  .tuple(arbitraryDataset, fc.infiniteStream(fc.noBias(fc.boolean())))
  .map(([{ bundle }, flags]) => sampleBundles(bundle, flags));

async function importBundles(bundles) {
  const target = { name: randomUUID(), language: "en" };
  const { id: datasetId } = await db().dataset.create({ data: target });
  const importIds = [];
  for (const bundle of bundles) importIds.push((await storeBundle(target, bundle)).importId);
  return { target, datasetId, importIds };
}

test("an import and its undo leave every export unchanged", () =>
  fc.assert(
    fc.asyncProperty(arbitraryBundles, fc.nat(IMPORT_COUNT - 1), async (bundles, index) => {
      const { target, datasetId } = await importBundles(bundles.slice(0, index));
      const describeLab = async () => [
        await exportEverything(),
        await describeDatasetState(datasetId),
        await listImports(datasetId),
      ];
      const before = await describeLab();
      await undoImport(datasetId, (await storeBundle(target, bundles[index])).importId);
      expect(await describeLab()).toEqual(before);
      await deleteDataset(datasetId);
    }),
    { seed: 14, numRuns: 8, endOnFailure: true },
  ));

test("undoing imports in any order equals never having made them, and a dry run predicts each undo", () =>
  fc.assert(
    fc.asyncProperty(
      arbitraryBundles,
      fc.shuffledSubarray([...Array(IMPORT_COUNT).keys()], { minLength: IMPORT_COUNT }),
      async (bundles, order) => {
        const { datasetId, importIds } = await importBundles(bundles);
        for (const [step, index] of order.entries()) {
          const preview = await undoImport(datasetId, importIds[index], { dryRun: true });
          expect(await undoImport(datasetId, importIds[index])).toEqual({ ...preview, isDryRun: false });
          const expected = await importBundles(bundles.filter((_, other) => order.indexOf(other) > step));
          expect(await describeDatasetState(datasetId)).toEqual(
            await describeDatasetState(expected.datasetId),
          );
        }
      },
    ),
    { seed: 14, numRuns: 8, endOnFailure: true },
  ));
