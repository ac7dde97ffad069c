import { beforeAll, expect, test } from "vitest";
import { findGold } from "@/lib/evaluation/find-gold";
import { importPaths } from "@/lib/importing/import-paths";
import { addRun } from "@/test-support/add-run";
import { importCompounds } from "@/test-support/import-compounds";
import { scratchFolder } from "@/test-support/scratch";
import { finished, launch, seated } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { RELEASE_COMPOUNDS, writeRelease } from "@/test-support/write-release";
import { browseCompounds } from "./browse-compounds";
import { describeCompound } from "./describe-compound";
import { describeFamily } from "./describe-family";
import { listCompounds } from "./list-compounds";
import { lookUpGold, rankByGold } from "./look-up-gold";

useLab();

let release;
beforeAll(async () => {
  release = (await importPaths("/", [await writeRelease(scratchFolder())], { dataset: "release" })).dataset
    .id;
});

const shown = async (id, view) => (await browseCompounds(id, view)).compounds.map(({ compound }) => compound);
const meanOf = (values) => values.reduce((a, b) => a + b) / values.length;

test("a search finds any spelling and constituents that changed shape, and takes wildcards as text", async () => {
  const id = await importCompounds([
    { compound: "Schulbuch", modifier: "Schule", head: "Buch" },
    { compound: "wedding cake", modifier: "wedding", head: "cake" },
  ]);
  expect(await shown(id, { search: "SCHULE" })).toEqual(["Schulbuch"]);
  expect(await shown(id, { search: "Wedding_cake" })).toEqual(["wedding cake"]);
  for (const search of ["%", "w_dding", "\\"]) expect(await shown(id, { search })).toEqual([]);
});

test("filters combine, and a page past the end gives the last", async () => {
  const concrete = RELEASE_COMPOUNDS.filter(({ category }) => category === "CC").map(
    ({ compound }) => compound,
  );
  expect(await shown(release, { category: "CC", filter: "rated" })).toEqual(concrete.sort());
  expect(await shown(release, { filter: "unrated" })).toEqual([]);
  expect(await shown(release, { filter: "pictured" })).toEqual(["pear tart"]);
  expect(await browseCompounds(await importCompounds(120), { page: "9" })).toMatchObject({
    ...{ total: 120, page: 3, pages: 3 },
    compounds: { length: 20 },
  });
});

test("the table can be ordered by rating", async () => {
  const order = await rankByGold(await findGold(release), "head", "lowest");
  const ratings = (await shown(release, { order })).map((text) =>
    meanOf(RELEASE_COMPOUNDS.find(({ compound }) => compound === text).ratings.head),
  );
  expect(ratings).toHaveLength(RELEASE_COMPOUNDS.length);
  expect(ratings).toEqual(ratings.toSorted((a, b) => a - b));
});

test("a compound comes with its sweeps, its ratings and its rank under each method", async () => {
  const [{ id, headId }] = await listCompounds(release);
  const [pearTart] = RELEASE_COMPOUNDS;
  const { whole, familySize, predictions } = await describeCompound(release, id);
  expect(whole.pictures.filter(({ origin }) => origin === "head").map(({ strength }) => strength)).toEqual([
    0.8, 0.88, 0.96,
  ]);
  expect(whole.pictures[0].ratings).toMatchObject([{ study: "ComposiGen images", simulated: false }]);
  const score = pearTart.predictions.head.ChatGPT;
  const order = RELEASE_COMPOUNDS.map((other) => other.predictions.head.ChatGPT).sort((a, b) => b - a);
  const rank = 1 + (order.indexOf(score) + order.lastIndexOf(score)) / 2;
  expect(predictions).toContainEqual(
    expect.objectContaining({ method: "ChatGPT", aspect: "head", score, rank, outOf: 12 }),
  );
  expect((await lookUpGold(await findGold(release), [id])).map(({ ratings }) => ratings)).toEqual([
    pearTart.ratings.modifier,
    pearTart.ratings.head,
  ]);
  expect(familySize).toBe(2);
  expect((await describeFamily(release, headId)).compounds).toMatchObject([
    { compound: "pear tart" },
    { compound: "plum tart" },
  ]);
  await expect(describeCompound(await importCompounds(1), id)).rejects.toThrow("no such compound");
});

test("equal scores and equal ratings share their average rank, so a constant puts nothing first", async () => {
  const study = await launch(4);
  await finished(study, { rating: () => 3 });
  await addRun(study.datasetId, "flat", [1, 1, 1, 1]);
  const [{ id }] = await listCompounds(study.datasetId);
  const middle = { rank: 2.5, outOf: 4 };
  expect((await describeCompound(study.datasetId, id)).predictions).toMatchObject([middle]);
  expect(await lookUpGold(await findGold(study.datasetId), [id])).toMatchObject([middle, middle]);
});

test("a comment shows under a pseudonym, without the panel id that its writer pasted in", async () => {
  const study = await launch(1, { recruitment: "panel", checksPerQuestionnaire: 0 });
  const rater = await seated(study, { id: "panel-4711" });
  await rater.save({ ...rater.answer(0), comment: "Odd word. I am panel-4711" });
  await rater.finish();
  const [{ id }] = await listCompounds(study.datasetId);
  expect((await describeCompound(study.datasetId, id)).remarks).toMatchObject([
    { text: "Odd word. I am [id]", rater: expect.stringMatching(/^P\d+$/) },
  ]);
});

test("a remembered gold follows new judgements", async () => {
  const study = await launch(1, { ratersPerItem: 2 });
  const [{ id }] = await listCompounds(study.datasetId);
  const gold = await findGold(study.datasetId);
  for (const [rating, mean] of [
    [1, 1],
    [4, 2.5],
  ]) {
    await finished(study, { rating: () => rating });
    expect(await lookUpGold(gold, [id])).toMatchObject([{ mean }, { mean }]);
  }
});
