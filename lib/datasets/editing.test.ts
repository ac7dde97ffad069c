import { expect, test } from "vitest";
import { findGold } from "@/lib/evaluation/find-gold";
import { loadGoldScores } from "@/lib/evaluation/load-gold-scores";
import { importPaths } from "@/lib/importing/import-paths";
import { db } from "@/lib/platform/database";
import { importCompounds } from "@/test-support/import-compounds";
import { scratchFolder } from "@/test-support/scratch";
import { finished, launch } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { writeRelease } from "@/test-support/write-release";
import { activityStamp } from "./activity-stamp";
import { changeDataset } from "./change-dataset";
import { correctCompound } from "./correct-compound";
import { deleteCompound } from "./delete-compound";
import { deleteDataset } from "./delete-dataset";
import { describeCompound } from "./describe-compound";
import { getDataset } from "./find-dataset";
import { listCompounds } from "./list-compounds";

useLab();

async function firstOf(datasetId) {
  const [{ id }] = await listCompounds(datasetId);
  return { id, correct: (input) => correctCompound(datasetId, id, input, "admin") };
}
const termsOf = async (datasetId) =>
  (await db().term.findMany({ where: { datasetId } })).map(({ text }) => text).sort();

test("a compound that nothing hangs on is corrected freely, and its neighbours keep their words", async () => {
  const datasetId = await importCompounds(["weding cake", "cup cake"]);
  const { id, correct } = await firstOf(datasetId);
  await correct({ compound: "wedding_cakes", modifier: "wedding", head: "cakes", frequency: 7 });
  expect(await listCompounds(datasetId)).toMatchObject([
    { id, key: "wedding cakes", modifier: "wedding", head: "cakes", frequency: 7 },
    { compound: "cup cake", head: "cake" },
  ]);
  await correct({ modifier: "cakes", head: "wedding" });
  expect(await termsOf(datasetId)).toEqual(["cake", "cakes", "cup", "cup cake", "wedding", "wedding cakes"]);
  await expect(correct({ compound: "Cup-cake" })).rejects.toThrow('has "cup cake" already');
  await expect(correct({ frequency: 7 })).rejects.toThrow("Nothing was changed");
});

test("an open dashboard learns of a correction", async () => {
  const datasetId = await importCompounds(1);
  const stamp = await activityStamp(datasetId);
  await (await firstOf(datasetId)).correct({ category: "AA" });
  expect(await activityStamp(datasetId)).not.toBe(stamp);
});

test("new words on a rated compound need a confirmation, are logged, and leave the judgements as they were", async () => {
  const study = await launch(await importCompounds(["weding cake"]));
  await finished(study);
  const { datasetId } = study;
  const { id, correct } = await firstOf(datasetId);
  const before = await loadGoldScores(await findGold(datasetId));
  const words = { compound: "wedding cake", modifier: "wedding" };

  await expect(correct(words)).rejects.toThrow("2 judgements would stay with the new words");
  expect(await termsOf(datasetId)).toEqual(["cake", "weding", "weding cake"]);
  await correct({ ...words, isSameMeaning: true });
  expect(await loadGoldScores(await findGold(datasetId))).toEqual(before);
  expect((await db().item.findFirst({ where: { compoundId: id } })).shown.compound).toBe("weding cake");
  expect((await describeCompound(datasetId, id)).corrections).toMatchObject([
    { actor: "admin", text: expect.stringContaining("compound from “weding cake” to “wedding cake”") },
  ]);

  await expect(correct({ modifier: "cake", head: "wedding", isSameMeaning: true })).rejects.toThrow(
    "roles swapped",
  );
  await expect(deleteCompound(datasetId, id)).rejects.toThrow("has 2 judgements, so it is kept");
  await expect(deleteDataset(datasetId)).rejects.toThrow("People have taken part");
});

test("stored gold scores and predictions hold a compound as judgements do", async () => {
  const datasetId = await importCompounds(1);
  const { id, correct } = await firstOf(datasetId);
  const score = { compoundId: id, aspect: "head" };
  await db().gold.create({
    data: {
      datasetId,
      name: "means",
      kind: "means",
      isDefault: true,
      scaleMin: 0,
      scaleMax: 5,
      scores: { create: { ...score, mean: 2 } },
    },
  });
  await db().run.create({
    data: {
      datasetId,
      label: "run",
      method: "imported",
      parameters: {},
      isCurrent: true,
      predictions: { create: { ...score, score: 1 } },
    },
  });
  await expect(correct({ head: "heads" })).rejects.toThrow("1 stored gold score and 1 prediction would stay");
  await expect(deleteCompound(datasetId, id)).rejects.toThrow("1 stored gold score and 1 prediction");
});

test("a correction never strands a term's rated pictures", async () => {
  const { dataset } = await importPaths("/", [await writeRelease(scratchFolder())], { dataset: "release" });
  const { correct } = await firstOf(dataset.id);
  const countImageJudgements = (text) =>
    db().judgement.count({ where: { item: { image: { term: { datasetId: dataset.id, text } } } } });
  const expectedCount = (await countImageJudgements("pear")) + (await countImageJudgements("plum"));
  await correct({ compound: "plum tarts", modifier: "plum", isSameMeaning: true });
  expect(await termsOf(dataset.id)).not.toContain("pear");
  expect(await countImageJudgements("plum")).toBe(expectedCount);
  await deleteDataset(dataset.id);
  expect(await termsOf(dataset.id)).toEqual([]);
});

test("deleting a compound takes the terms that only it used", async () => {
  const datasetId = await importCompounds(["corn dog", "hot dog"]);
  await deleteCompound(datasetId, (await firstOf(datasetId)).id);
  expect(await termsOf(datasetId)).toEqual(["dog", "hot", "hot dog"]);
});

test("of two datasets renamed alike at once, one keeps its name", async () => {
  const ids = [await importCompounds(1), await importCompounds(1)];
  const outcomes = await Promise.allSettled(ids.map((id) => changeDataset(id, { name: " Pilot " })));
  expect(outcomes.map(({ reason }) => reason?.message).sort()).toEqual([
    'There is a dataset named "Pilot" already.',
    undefined,
  ]);
  expect(
    (await Promise.all(ids.map((id) => getDataset(id)))).filter(({ name }) => name === "Pilot"),
  ).toHaveLength(1);
});
