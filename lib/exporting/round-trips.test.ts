import { randomUUID } from "node:crypto";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { getDataset } from "@/lib/datasets/find-dataset";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { loadTerms } from "@/lib/datasets/load-terms";
import { evaluate } from "@/lib/evaluation/evaluate";
import { findGold, listGolds } from "@/lib/evaluation/find-gold";
import { loadEvaluationInputs } from "@/lib/evaluation/load-inputs";
import { importPaths } from "@/lib/importing/import-paths";
import { addDerivedGolds, arbitraryDataset, goldsOf, storeMadeUp } from "@/test-support/arbitrary-dataset";
import { scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { saveExport, TABLE_FORMATS } from "./export-file";
import { EXPORTS } from "./export-tables";

useLab();

const RELEASE = { licence: "CC-BY-4.0", authors: "The lab" };

const forAllDatasets = (numRuns, check) =>
  fc.assert(
    fc.asyncProperty(arbitraryDataset, async (madeUp) => check(await storeMadeUp(madeUp))),
    { numRuns, endOnFailure: true },
  );

/** Exports these, each as `[what, file name, options]`, and imports them as a new dataset. */
async function copyThrough(datasetId, exports, target = {}) {
  const folder = scratchFolder();
  for (const [what, name, options] of exports)
    await saveExport(what, datasetId, options, join(folder, name), true);
  const names = exports.map(([, name]) => name);
  return (await importPaths(folder, names, { dataset: randomUUID(), ...target })).dataset.id;
}

describe.each(TABLE_FORMATS)("as %s", (format) => {
  const table = (what, options) => [what, `${what}.${format}`, { format, ...options }];

  test("compounds and predictions read back unchanged", () =>
    forAllDatasets(12, async (id) => {
      const copy = await copyThrough(id, [table("compounds"), table("predictions")]);
      expect(await EXPORTS.compounds(copy)).toEqual(await EXPORTS.compounds(id));
      const byMethod = (rows) => rows.toSorted((a, b) => a.method.localeCompare(b.method));
      expect(byMethod(await EXPORTS.predictions(copy))).toEqual(byMethod(await EXPORTS.predictions(id)));
    }));

  test("every gold reads back with its scale, and as simulated if it was", () =>
    forAllDatasets(8, async (id) => {
      for (const { name, scale, simulated } of await listGolds(id)) {
        const copy = await copyThrough(id, [table("compounds"), table("gold", { gold: name })]);
        expect(await listGolds(copy)).toMatchObject([{ scale, simulated }]);
        expect(await EXPORTS.gold(copy, { gold: "gold" })).toEqual(await EXPORTS.gold(id, { gold: name }));
      }
    }));

  test("judgements read back into the same golds", () =>
    forAllDatasets(8, async (id) => {
      const copy = await copyThrough(id, [table("compounds"), table("judgements")]);
      const live = async (datasetId) =>
        (await goldsOf(datasetId))
          .filter(({ name }) => name !== "@means")
          .map(({ isDefault, ...gold }) => gold);
      expect(await live(copy)).toEqual(await live(id));
    }));
});

const termsOf = async (datasetId, keep = (term) => term) =>
  [...(await loadTerms(datasetId)).values()]
    .map(({ id, pictures, ...term }) =>
      keep({ ...term, pictures: pictures.map(({ id, ...picture }) => picture) }),
    )
    .sort((a, b) => (a.text < b.text ? -1 : 1));

test("all.json reads back with everything that its layout has room for", () =>
  forAllDatasets(12, async (id) => {
    const [{ name, scale, simulated }] = await listGolds(id);
    const copy = await copyThrough(id, [["all.json", "all.json", { gold: name }]]);
    expect(await EXPORTS.compounds(copy)).toEqual(await EXPORTS.compounds(id));

    const scores = (rows) =>
      rows
        .filter(({ aspect }) => aspect !== "phrase")
        .map(({ method, compound, aspect, score, mean }) =>
          [method, compound, aspect, score ?? mean].join("|"),
        )
        .sort();
    expect(scores(await EXPORTS.predictions(copy))).toEqual(scores(await EXPORTS.predictions(id)));
    const [means] = await listGolds(copy);
    expect(means).toMatchObject({ scale, simulated });
    expect(scores(await EXPORTS.gold(copy, { gold: means.name }))).toEqual(
      scores(await EXPORTS.gold(id, { gold: name })),
    );

    const constituents = (await listCompounds(id)).flatMap(({ modifier, head }) => [modifier, head]);
    const held = ({ text, concreteness, definitions, pictures }) => ({
      text,
      concreteness: constituents.includes(text) && concreteness,
      definitions: definitions.map(({ text }) => text),
      pictures: pictures.map(({ origin, strength, scores }) => ({ origin, strength, scores })),
    });
    expect(await termsOf(copy, held)).toEqual(await termsOf(id, held));
    expect(JSON.stringify(await termsOf(copy))).not.toMatch(/ComposiGen|FLUX/);
  }));

test("a release, and a release of that, gives the same data and the same evaluation for every gold", () =>
  forAllDatasets(8, async (id) => {
    await addDerivedGolds(id);
    async function everything(datasetId) {
      const golds = await goldsOf(datasetId);
      const evaluations = [];
      for (const { name } of golds)
        evaluations.push(evaluate(await loadEvaluationInputs(datasetId, await findGold(datasetId, name))));
      const compounds = (await listCompounds(datasetId)).map(
        ({ id, termId, modifierId, headId, ...rest }) => rest,
      );
      const { language } = await getDataset(datasetId);
      return {
        language,
        compounds,
        terms: await termsOf(datasetId),
        golds,
        evaluations,
        predictions: await EXPORTS.predictions(datasetId),
      };
    }
    const original = await everything(id);
    const copy = await copyThrough(id, [["release", "release.zip", RELEASE]]);
    expect(await everything(copy)).toEqual(original);
    expect(await everything(await copyThrough(copy, [["release", "release.zip", RELEASE]]))).toEqual(
      original,
    );
  }));
