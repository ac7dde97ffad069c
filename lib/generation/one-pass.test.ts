import { expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import { deleteRun } from "@/lib/prediction/delete-run";
import { editRun } from "@/lib/prediction/edit-run";
import { findOutdatedRuns } from "@/lib/prediction/find-outdated-runs";
import { updateRuns } from "@/lib/prediction/update-runs";
import { answerLabPrompts } from "@/test-support/answer-lab-prompts";
import { workOffJobs } from "@/test-support/corpora";
import { registerChat } from "@/test-support/generation";
import { importCompounds } from "@/test-support/import-compounds";
import { writeTinyEncoder } from "@/test-support/models/tiny-encoders";
import { predict } from "@/test-support/predict";
import { scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { planGeneration, startGeneration } from "./generate";

useLab();

const PLANNED = ["definitions", "definition-overlap", "recommended"];

/** A generated dataset with runs from the Runs tab: one that `recommended` reads, and one that is built on it. */
async function createDataset(dataset) {
  const [chat, chatModel] = await registerChat();
  const textModel = writeTinyEncoder(scratchFolder(), "bert");
  const datasetId = await importCompounds(["pear tart", "moon boot"], { dataset });
  async function runGeneration(only) {
    const { jobIds } = await startGeneration(datasetId, { settings: { chatModel, textModel }, only });
    await workOffJobs();
    const jobs = await db().job.findMany({ where: { id: { in: jobIds } }, orderBy: { position: "asc" } });
    expect(jobs.filter(({ status }) => status !== "finished")).toEqual([]);
    return jobs.map(({ title }) => title);
  }
  await runGeneration(["definitions"]);
  await predict(datasetId, "bert", { model: textModel, input: "definition" });
  await runGeneration(PLANNED);
  await predict(datasetId, "ensemble", { runs: ["recommended", "bert"] });
  return { datasetId, chat, runGeneration };
}

test("one Generate brings runs from the Runs tab up to date too, each after its sources", async () => {
  const { datasetId, runGeneration } = await createDataset("all runs");
  await importCompounds(["jam jar"], { dataset: "all runs" });
  const only = [...PLANNED, "other-runs"];
  expect(await runGeneration(only)).toEqual([
    "Definitions",
    "definition-overlap",
    "bert",
    "recommended",
    "ensemble",
  ]);
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
  expect(await runGeneration(only)).toEqual([]);
});

test("a stale run that is left out causes no further version of recommended", async () => {
  const { datasetId, runGeneration } = await createDataset("planned runs");
  await importCompounds(["jam jar"], { dataset: "planned runs" });
  expect(await runGeneration(PLANNED)).toEqual(["Definitions", "definition-overlap", "recommended"]);
  expect(await runGeneration(PLANNED)).toEqual([]);
  expect((await updateRuns(datasetId, false)).map(({ label }) => label)).toEqual([
    "bert",
    "recommended",
    "ensemble",
  ]);
  await workOffJobs();
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
});

test("a stale run whose model is gone is named, and causes no further version either", async () => {
  const { datasetId, runGeneration } = await createDataset("lost model");
  await db().$executeRaw`
    UPDATE "Run" SET parameters = parameters || '{"model": "server:gone"}' WHERE "datasetId" = ${datasetId} AND label = 'bert'`;
  await importCompounds(["jam jar"], { dataset: "lost model" });
  const only = [...PLANNED, "other-runs"];
  await runGeneration(only);
  expect(await runGeneration(only)).toEqual([]);
  expect((await planGeneration(datasetId, { only })).rows.at(-1)).toMatchObject({
    state: "unavailable",
    note: expect.stringContaining('"bert" stays out of date'),
  });
});

test("Generate follows a renamed run, and neither repeats nor reads a hidden one", async () => {
  const { datasetId, runGeneration } = await createDataset("edited runs");
  const only = [...PLANNED, "other-runs"];
  for (const label of ["definition-overlap", "recommended"])
    await editRun(datasetId, label, { label: `my ${label}` });
  expect(await runGeneration(only)).toEqual([]);

  await editRun(datasetId, "my definition-overlap", { hidden: true });
  await importCompounds(["jam jar"], { dataset: "edited runs" });
  expect(await runGeneration(only)).toEqual(["Definitions", "bert", "my recommended", "ensemble"]);
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
  const { provenance } = await db().run.findFirst({
    where: { datasetId, label: "my recommended", isCurrent: true },
  });
  expect(provenance.runsRead).toEqual(["bert"]);
});

test("the Generate that recreates a deleted run also updates the runs that name it", async () => {
  const { datasetId, runGeneration } = await createDataset("deleted run");
  const only = [...PLANNED, "other-runs"];
  const { label } = await predict(datasetId, "ensemble", { runs: ["definition-overlap", "bert"] });
  await deleteRun(datasetId, "definition-overlap");
  expect(await runGeneration(only)).toEqual(["definition-overlap", "recommended", "ensemble", label]);
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
});

test("terms that get too few definitions leave Generate up to date, until the seed changes", async () => {
  const { datasetId, chat, runGeneration } = await createDataset("few definitions");
  const only = [...PLANNED, "other-runs"];
  chat.reply = (asked) => {
    if (asked.text.includes('"jam"')) return "I would rather not.";
    return asked.text.includes('"jar"') ? "1. A glass container." : answerLabPrompts(asked);
  };
  await importCompounds(["jam jar"], { dataset: "few definitions" });
  expect(await runGeneration(only)).toContain("Definitions");
  expect(await runGeneration(only)).toEqual([]);
  const planDefinitions = async (settings) => (await planGeneration(datasetId, { settings, only })).rows[0];
  expect(await planDefinitions({})).toMatchObject({
    state: "up-to-date",
    note: expect.stringContaining('"jam". The chat model wrote no usable definition'),
  });
  expect(await planDefinitions({ seed: 99 })).toMatchObject({ state: "to-do", count: 2 });
});

test("a step in which no term got a definition is requested again in full", async () => {
  const [chat, chatModel] = await registerChat();
  const datasetId = await importCompounds(["pear tart"]);
  const request = { settings: { chatModel }, only: ["definitions"] };
  chat.reply = () => "";
  await startGeneration(datasetId, request);
  await workOffJobs();
  expect((await planGeneration(datasetId, request)).rows[0]).toMatchObject({ state: "to-do", count: 3 });
});
