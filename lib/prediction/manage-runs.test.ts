import { randomUUID } from "node:crypto";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildDashboard } from "@/lib/dashboard/build-dashboard";
import { viewSchema } from "@/lib/dashboard/view";
import { contentStamp } from "@/lib/datasets/activity-stamp";
import { getDataset } from "@/lib/datasets/find-dataset";
import { defineGold } from "@/lib/evaluation/define-gold";
import { findGold } from "@/lib/evaluation/find-gold";
import { saveExport } from "@/lib/exporting/export-file";
import { exportPredictions } from "@/lib/exporting/export-tables";
import { importPaths } from "@/lib/importing/import-paths";
import { pushPredictions } from "@/lib/importing/push-predictions";
import { cancelJob } from "@/lib/jobs/control-job";
import { db } from "@/lib/platform/database";
import { addRun } from "@/test-support/add-run";
import { workOffJobs } from "@/test-support/corpora";
import { importCompounds } from "@/test-support/import-compounds";
import { predict } from "@/test-support/predict";
import { runCli, runCliJson } from "@/test-support/run-cli";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { finished, launch } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { deleteRun } from "./delete-run";
import { editRun } from "./edit-run";
import { findOutdatedRuns } from "./find-outdated-runs";
import { getRun } from "./get-run";
import { listChoices } from "./list-choices";
import { listRuns } from "./list-runs";
import { startRun } from "./start-run";
import { updateRuns } from "./update-runs";

useLab();

const INDEXES = [...Array(12).keys()];
const STACK = { runs: ["text", "image"], combine: "stack" };
const WITHOUT_MODELS = { skip: "gloss" };

async function addSourceRuns(datasetId) {
  await addRun(
    datasetId,
    "text",
    INDEXES.map((index) => index + (index % 3) * 2),
  );
  await addRun(
    datasetId,
    "image",
    INDEXES.map((index) => index + (index % 2) * 4),
  );
  return datasetId;
}

async function importRatedDataset(dataset = randomUUID()) {
  const rows = INDEXES.map((index) => `a${index} b${index},${index / 3}`);
  const file = scratchFile("means.csv", ["compound,head mean", ...rows].join("\n"));
  return addSourceRuns((await importPaths("/", [file], { dataset })).dataset.id);
}

const writePredictions = () =>
  scratchFile(
    "scores.csv",
    ["compound,head prediction", ...INDEXES.map((index) => `a${index} b${index},${index}`)].join("\n"),
  );
const listLabels = async (datasetId) => (await listRuns({ datasetId })).map(({ label }) => label).sort();

async function renderPanel(datasetId, panel) {
  return JSON.stringify(
    await buildDashboard(datasetId, await findGold(datasetId), viewSchema.parse({ panel })),
  );
}

test("a hidden run leaves every panel, export and automatic selection, until it is shown again", async () => {
  const datasetId = await importRatedDataset();
  await addRun(datasetId, "mistake", INDEXES);
  await predict(datasetId, "recommended", WITHOUT_MODELS);
  const [leaderboard, stamp] = [await renderPanel(datasetId, "leaderboard"), await contentStamp(datasetId)];
  expect(leaderboard).toContain("mistake");

  await editRun(datasetId, "mistake", { hidden: true });
  expect(await contentStamp(datasetId)).not.toBe(stamp);
  for (const panel of ["leaderboard", "compare", "tuning", "ratings", "golds"])
    expect(await renderPanel(datasetId, panel), panel).not.toContain("mistake");
  expect(JSON.stringify([await exportPredictions(datasetId), await listChoices(datasetId)])).not.toContain(
    "mistake",
  );
  expect(await findOutdatedRuns(datasetId)).toEqual(["recommended"]);

  await editRun(datasetId, "mistake", { hidden: false });
  expect(await renderPanel(datasetId, "leaderboard")).toBe(leaderboard);
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
  await editRun(datasetId, "mistake", { label: "renamed" });
  expect(await renderPanel(datasetId, "leaderboard")).not.toContain("mistake");
});

test("a run that scores three compounds is listed below those that score all", async () => {
  const datasetId = await importRatedDataset();
  await addRun(datasetId, "sparse", [1, 2, 3]);
  const leaderboard = await renderPanel(datasetId, "leaderboard");
  expect(leaderboard.indexOf('"cells":["sparse"')).toBeGreaterThan(leaderboard.indexOf('"cells":["image"'));
});

test("any sequence of renames leaves dependants up to date and reproducible, across datasets too", async () => {
  const datasetIds = [await importRatedDataset("rated"), await addSourceRuns(await importCompounds(12))];
  const [ratedId, unratedId] = datasetIds;
  await predict(ratedId, "late-fusion", { text: "text", image: "image", beta: 0.5 });
  await predict(ratedId, "ensemble", { runs: ["late-fusion", "text"] });
  await predict(ratedId, "recommended", WITHOUT_MODELS);
  await predict(unratedId, "ensemble", { ...STACK, fitOn: "rated" });
  const runs = await db().run.findMany({
    where: { datasetId: { in: datasetIds } },
    orderBy: { finishedAt: "asc" },
  });
  const renames = fc.tuple(
    fc.constantFrom(...runs),
    fc.constantFrom("text", "image", "a/b", "$& 50%", "x", "y"),
  );
  for (const [{ datasetId, id }, label] of fc.sample(renames, { seed: 14, numRuns: 25 })) {
    const isTaken = (await db().run.count({ where: { datasetId, label, id: { not: id } } })) > 0;
    const renaming = editRun(datasetId, id, { label });
    await (isTaken ? expect(renaming).rejects.toThrow("already has a run") : renaming);
    expect(await findOutdatedRuns(datasetId)).toEqual([]);
  }

  const loadScores = async (datasetId) =>
    Object.fromEntries(
      (await exportPredictions(datasetId)).map((row) => [
        `${row.method} ${row.compound}`,
        expect.closeTo(row.score, 12),
      ]),
    );
  const expected = [await loadScores(ratedId), await loadScores(unratedId)];
  await db()
    .$executeRaw`UPDATE "Run" SET provenance = provenance - 'inputHash' WHERE "datasetId" = ANY (${datasetIds})`;
  expect([...(await updateRuns(ratedId, false)), ...(await updateRuns(unratedId, false))]).toHaveLength(4);
  await workOffJobs();
  expect(
    await db().run.count({ where: { datasetId: { in: datasetIds }, isCurrent: true, version: 2 } }),
  ).toBe(4);
  for (const [index, datasetId] of datasetIds.entries())
    for (const row of await exportPredictions(datasetId))
      expect(row.score).toEqual(expected[index][`${row.method} ${row.compound}`]);
});

test("deleting names the dependants, cancels queued ones, and removes the prior from assisted golds", async () => {
  const study = await launch(12, { ratersPerItem: 2 });
  const { datasetId } = study;
  for (const rating of [1, 2]) await finished(study, { rating: () => rating });
  await addSourceRuns(datasetId);
  await defineGold(datasetId, { name: "both", priorRuns: ["text", "image"] });
  await defineGold(datasetId, { name: "one", priorRuns: ["text"] });
  await predict(datasetId, "late-fusion", { text: "text", image: "image" });
  await expect(defineGold(datasetId, { name: "leaky", priorRuns: ["late-fusion"] })).rejects.toThrow(
    "was fitted on",
  );
  await predict(datasetId, "recommended", WITHOUT_MODELS);
  const queued = await startRun(datasetId, { method: "ensemble", parameters: { runs: STACK.runs } });
  await editRun(datasetId, "text", { label: "words" });

  const dependants = {
    runs: ["late-fusion"],
    readers: ["recommended"],
    golds: ["both", "one"],
    jobs: ["ensemble"],
  };
  expect((await getRun(datasetId, "words")).dependants).toEqual(dependants);
  expect(await deleteRun(datasetId, "words")).toEqual({ label: "words", dependants });
  expect(await getRun(datasetId, queued.id)).toMatchObject({ status: "cancelled" });
  expect(await getRun(datasetId, "late-fusion")).toMatchObject({ status: "finished", scores: 12 });
  expect(await findGold(datasetId, "both")).toMatchObject({ scoring: "assisted", priorRuns: ["image"] });
  expect(await findGold(datasetId, "one")).toMatchObject({ scoring: "adjusted", priorRuns: [] });
  expect(await findOutdatedRuns(datasetId)).toEqual(["recommended"]);
  await expect(deleteRun(datasetId, "words")).rejects.toThrow('no run labelled "words"');
  await expect(editRun(datasetId, "late-fusion", { label: "words" })).rejects.toThrow("its own source");
});

test("deleting a cancelled version keeps the finished one, and deleting the label removes all", async () => {
  const datasetId = await importRatedDataset("versions");
  await predict(datasetId, "ensemble", { runs: STACK.runs });
  await importCompounds(["pear tart"], { dataset: "versions" });
  const [pending] = await updateRuns(datasetId, false);
  await cancelJob(pending.id);
  await deleteRun(datasetId, pending.id);
  expect(await getRun(datasetId, "ensemble")).toMatchObject({ status: "finished", version: 1 });
  await updateRuns(datasetId, false);
  await workOffJobs();
  await deleteRun(datasetId, "ensemble");
  expect(await listLabels(datasetId)).toEqual(["image", "text"]);
  expect([
    await db().run.count({ where: { datasetId } }),
    await db().job.count({ where: { datasetId } }),
  ]).toEqual([2, 0]);
});

test("stacks and recommended read an import only once it is declared as unfitted, whatever its label", async () => {
  const datasetId = await importRatedDataset("undeclared");
  const { notes } = await importPaths("/", [writePredictions()], {
    dataset: "undeclared",
    name: "LateFusion",
  });
  expect(notes.join()).toContain('not declared whether the run "LateFusion" was fitted');
  const stackWith = (label) => predict(datasetId, "ensemble", { ...STACK, runs: ["text", label] });
  const average = await predict(datasetId, "ensemble", { runs: ["LateFusion", "image"] });
  await expect(stackWith("LateFusion")).rejects.toThrow("not declared");
  await expect(stackWith(average.label)).rejects.toThrow("not declared");
  const { provenance } = await predict(datasetId, "recommended", WITHOUT_MODELS);
  expect(provenance.runsRead).toEqual(["image", "text"]);
  expect(provenance.account.at(-1)).toContain('left out the run "LateFusion"');

  await editRun(datasetId, "LateFusion", { fitted: false });
  expect(await updateRuns(datasetId, false)).toHaveLength(2);
  await workOffJobs();
  expect((await stackWith(average.label)).status).toBe("finished");

  await editRun(datasetId, "LateFusion", { fitted: true });
  for (const label of ["LateFusion", average.label, "recommended"])
    await expect(stackWith(label)).rejects.toThrow("was itself fitted");
  await expect(editRun(datasetId, "recommended", { fitted: false })).rejects.toThrow("computed by this lab");
});

test("a push and an import declare provenance, and a release keeps it", async () => {
  const datasetId = await importRatedDataset("declared");
  const predictions = [{ compound: "a1 b1", aspect: "head", score: 1 }];
  for (const body of [{ label: "oracle", fitted: false, llm: true }, { label: "GPT fusion" }])
    await pushPredictions(await getDataset(datasetId), Buffer.from(JSON.stringify({ ...body, predictions })));
  await runCliJson(["import", writePredictions(), "--dataset", "declared", "--label", "plain", "--fitted"]);
  const release = join(scratchFolder(), "release.zip");
  await saveExport("release", datasetId, { licence: "CC0-1.0", authors: "The lab" }, release, true);
  const copy = await importPaths("/", [release], { dataset: "declared copy" });
  for (const id of [datasetId, copy.dataset.id]) {
    expect(await getRun(id, "oracle")).toMatchObject({ fit: "unfitted", isLlm: true });
    expect(await getRun(id, "GPT fusion")).toMatchObject({ fit: "unknown", isLlm: false });
    expect(await getRun(id, "plain")).toMatchObject({ fit: "fitted", isLlm: false });
  }
});

test("the runs command lists, renames, hides, declares and deletes", async () => {
  const datasetId = await importRatedDataset("commands");
  await predict(datasetId, "late-fusion", { text: "text", image: "image", beta: 0.5 });
  const runCommand = (...args) => runCli(["runs", ...args, "--dataset", "commands"]);
  await runCommand("rename", "text", "words");
  await runCommand("hide", "words");
  await runCommand("declare", "words", "--llm");
  expect((await runCommand("list")).stdout).toContain("words: imported, finished, 12 scores, hidden, LLM");
  expect((await runCommand("delete", "words", "--dry-run")).stdout).toContain('up to date: "late-fusion"');
  expect(await runCommand("delete", "words")).toMatchObject({ code: 0 });
  expect(await runCommand("show", "words")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no run"),
  });
  expect(await listLabels(datasetId)).toEqual(["image", "late-fusion"]);
});
