import { expect, test } from "vitest";
import { getDataset } from "@/lib/datasets/find-dataset";
import { importPaths } from "@/lib/importing/import-paths";
import { db } from "@/lib/platform/database";
import { Random } from "@/lib/stats/random";
import { addRun } from "@/test-support/add-run";
import { importCompounds } from "@/test-support/import-compounds";
import { predict } from "@/test-support/predict";
import { runCliJson } from "@/test-support/run-cli";
import { scratchFile } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { findOutdatedRuns } from "../../find-outdated-runs";

useLab();

const random = new Random(1);
const ITEMS = [...Array(36).keys()];
const NAMES = ITEMS.map((item) => `mod${item} head${item % 12}`);
const RATINGS = ITEMS.map(() => random.below(50) / 10);
const RUNS = {
  good: RATINGS.map((rating) => rating + random.normal()),
  fair: RATINGS.map((rating) => rating + 2 * random.normal()),
};
const STACK = { runs: ["good", "fair"], combine: "stack" };

async function withRuns(datasetId) {
  for (const [label, scores] of Object.entries(RUNS)) await addRun(datasetId, label, scores);
  return datasetId;
}

async function importRated(dataset, ratings = RATINGS) {
  const rows = NAMES.map((name, item) => `${name},${name.replace(" ", ",")},${ratings[item]}`);
  const file = scratchFile("ratings.csv", ["compound,modifier,head,head mean", ...rows].join("\n"));
  return withRuns((await importPaths("/", [file], { dataset })).dataset.id);
}

test("the command averages the ranks of any runs, and the run goes out of date with them", async () => {
  const datasetId = await importCompounds(4);
  await addRun(datasetId, "a, first", [1, 2, 3, null]);
  await addRun(datasetId, "b", [90, 10, null, null]);
  const { name } = await getDataset(datasetId);
  expect(
    await runCliJson(["predict", "ensemble", "--runs", "a, first", "b", "--dataset", name]),
  ).toMatchObject({
    scores: 3,
    skipped: [{ compounds: ["mod4 head4"] }],
  });
  const { head } = await predict(datasetId, "ensemble", { runs: ["a, first", "b"] });
  expect(head).toEqual([(1 / 6 + 3 / 4) / 2, (1 / 2 + 1 / 4) / 2, 5 / 6].map((x) => expect.closeTo(x, 12)));
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
  await db().run.deleteMany({ where: { datasetId, label: "b" } });
  await addRun(datasetId, "b", [1, 2, 3, 4]);
  expect(await findOutdatedRuns(datasetId)).toEqual(["ensemble", "ensemble-2"]);
});

test("a stack records its gold, folds and weights, and no family's score depends on its ratings", async () => {
  const datasetId = await importRated("stacked");
  const { head, provenance } = await predict(datasetId, "ensemble", STACK);
  expect(provenance.fittedOn).toContain('of "stacked"');
  expect(provenance.details["head weights"]).toMatch(/^good 0\.[5-9]\d+, fair 0\.\d+; penalty/);
  const heldOut = Object.values(provenance.details).flatMap((text) => String(text).match(/head\d+/g) ?? []);
  expect([heldOut.length, new Set(heldOut).size]).toEqual([12, 12]);

  const inFamily = (item) => item % 12 === 5;
  const flipped = RATINGS.map((rating, item) => (inFamily(item) ? 5 - rating : rating));
  const changed = await predict(await importRated("flipped", flipped), "ensemble", STACK);
  expect(ITEMS.filter(inFamily).map((item) => changed.head[item])).toEqual(
    head.filter((_, i) => inFamily(i)),
  );
  expect(changed.head).not.toEqual(head);

  expect(await findOutdatedRuns(datasetId)).toEqual([]);
  await db().storedScore.updateMany({ where: { gold: { datasetId }, mean: RATINGS[0] }, data: { mean: 5 } });
  expect(await findOutdatedRuns(datasetId)).toEqual(["ensemble"]);
});

test("a stack from another dataset scores one without ratings, and never learns from shared compounds", async () => {
  const names = NAMES.map((name, item) => (item < 6 ? name : `other${name}`));
  const datasetId = await withRuns(await importCompounds(names));
  await expect(predict(datasetId, "ensemble", STACK)).rejects.toThrow("has no ratings to fit a stack on");
  await importRated("source");
  await importRated(
    "altered",
    RATINGS.map((rating, item) => (item < 6 ? 5 - rating : rating)),
  );
  const run = await predict(datasetId, "ensemble", { ...STACK, fitOn: "source" });
  expect([run.head.length, run.provenance.details["shared compounds left out"]]).toEqual([36, 6]);
  expect((await predict(datasetId, "ensemble", { ...STACK, fitOn: "altered" })).head).toEqual(run.head);
});

test("a stack refuses runs that ratings have shaped, however indirectly", async () => {
  const datasetId = await importRated("leaky");
  await addRun(datasetId, "late fusion", RUNS.good, { fitted: true });
  await predict(datasetId, "ensemble", STACK);
  await predict(datasetId, "late-fusion", { text: "ensemble", image: "fair", beta: 0.5 });
  const average = await predict(datasetId, "ensemble", { runs: ["late-fusion", "good"] });
  expect(average.provenance.caveat).toContain("fitted on the gold");
  for (const label of ["late fusion", "ensemble", "late-fusion", average.label])
    await expect(predict(datasetId, "ensemble", { ...STACK, runs: ["good", label] })).rejects.toThrow(
      "was itself fitted on",
    );
});

test("a stack from another dataset refuses a run that was fitted on this one", async () => {
  await importRated("clean");
  const datasetId = await withRuns(await importCompounds(36));
  await db().run.updateMany({
    where: { datasetId, label: "good" },
    data: { provenance: { fittedOn: "it" } },
  });
  await expect(predict(datasetId, "ensemble", { ...STACK, fitOn: "clean" })).rejects.toThrow("itself fitted");
});

test("a stack on an adjusted gold is fitted on each compound's own ratings", async () => {
  const datasetId = await importRated("adjusted");
  const { head } = await predict(datasetId, "ensemble", STACK);
  const { id } = await db().gold.findFirst({ where: { datasetId } });
  await db().gold.update({ where: { id }, data: { scoring: "adjusted" } });
  await db().$executeRaw`UPDATE "StoredScore" SET "plainMean" = mean, mean = 5 - mean WHERE "goldId" = ${id}`;
  expect((await predict(datasetId, "ensemble", STACK)).head).toEqual(head);
});

test("a run keeps the caveats of those that it is built on", async () => {
  const datasetId = await importRated("caveats");
  const provenance = { caveat: "Simulated.", fit: "unfitted" };
  await db().run.updateMany({ where: { datasetId, label: "fair" }, data: { provenance } });
  await predict(datasetId, "late-fusion", { text: "good", image: "fair", beta: 0.5 });
  for (const parameters of [STACK, { runs: ["good", "late-fusion"] }])
    expect((await predict(datasetId, "ensemble", parameters)).provenance.caveat).toContain(
      'From "fair": Simulated.',
    );
});

test("refuses at once what could only fail", async () => {
  const datasetId = await importRated("refusals");
  await importCompounds(3, { dataset: "unrated" });
  for (const [parameters, message] of [
    [{}, "name two runs or more"],
    [{ runs: ["good", "good"] }, "name each run once"],
    [{ runs: ["good", "absent"] }, 'no finished run labelled "absent"'],
    [{ runs: STACK.runs, gold: "any" }, "A rank average is not fitted"],
    [{ ...STACK, fitOn: "unrated" }, "has no ratings"],
  ])
    await expect(predict(datasetId, "ensemble", parameters)).rejects.toThrow(message);
  await db().gold.updateMany({ where: { datasetId }, data: { scoring: "assisted", isDefault: false } });
  const { name } = await db().gold.findFirst({ where: { datasetId } });
  await expect(predict(datasetId, "ensemble", { ...STACK, gold: name })).rejects.toThrow("model-assisted");
});
