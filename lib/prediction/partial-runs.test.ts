import { beforeAll, expect, test } from "vitest";
import { getDataset } from "@/lib/datasets/find-dataset";
import { exportEvaluation } from "@/lib/exporting/export-evaluation";
import { planGeneration, startGeneration } from "@/lib/generation/generate";
import { retryWithConsent } from "@/lib/generation/retry";
import { isUnfinished } from "@/lib/job-status";
import { listJobs } from "@/lib/jobs/list-jobs";
import { db } from "@/lib/platform/database";
import { addRun } from "@/test-support/add-run";
import { answerLabPrompts } from "@/test-support/answer-lab-prompts";
import { registerChat, registerPainter } from "@/test-support/generation";
import { importCompounds } from "@/test-support/import-compounds";
import { writeTinyEncoder } from "@/test-support/models/tiny-encoders";
import { runCli } from "@/test-support/run-cli";
import { scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { startWorker } from "@/workers/start-worker";
import { findOutdatedRuns } from "./find-outdated-runs";
import { getRun } from "./get-run";
import { startRun } from "./start-run";

useLab();
beforeAll(() => startWorker(["cpu", "remote"]));

const COMPOUNDS = ["pear tart", "moon boot", "jam jar"];

/** Status 500 for the prompts that hold `text`, with a Retry-After that keeps the backoff short. */
const failOn = (text) => [
  { answer: 500, headers: { "Retry-After": "0.001" }, on: (asked) => asked.text.includes(text) },
];

async function waitForJobs(ids) {
  await expect.poll(async () => (await listJobs(ids)).filter(isUnfinished)).toEqual([]);
  return listJobs(ids);
}

async function runMethod(datasetId, method, parameters) {
  const { id } = await startRun(datasetId, { method, parameters });
  await waitForJobs([id]);
  return getRun(datasetId, id);
}

const retryJob = async (id) => waitForJobs(await retryWithConsent(id, false));
const runGeneration = async (datasetId, request) =>
  waitForJobs((await startGeneration(datasetId, request)).jobIds);

test("a run that lost scores is partial everywhere, and Retry requests only those, also for derived runs", async () => {
  const [chat, model] = await registerChat();
  const datasetId = await importCompounds(COMPOUNDS);
  await addRun(datasetId, "other", [1, 2, 3]);
  chat.faults = failOn("moon boot");
  const { name } = await getDataset(datasetId);
  const result = await runCli(["predict", "llm-rating", "--model", model, "--dataset", name, "--json"]);
  const run = JSON.parse(result.stdout);
  expect(run).toMatchObject({ status: "partial", scores: 6 });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(`jobs retry ${run.id}`) });
  expect(await listJobs([run.id])).toMatchObject([
    { status: "partial", isRetryable: true, log: [expect.stringContaining("3 requests failed")] },
  ]);
  const [{ caveat }] = (await exportEvaluation(datasetId)).caveats;
  expect(caveat).toMatch(/^Partial/);
  expect(caveat).not.toContain("stand-in");
  const ensemble = await runMethod(datasetId, "ensemble", { runs: ["llm-rating", "other"] });
  expect(ensemble.status).toBe("partial");
  expect(await findOutdatedRuns(datasetId)).toEqual(["llm-rating", "ensemble"]);

  chat.faults = [];
  chat.calls = [];
  expect(await retryJob(ensemble.id)).toMatchObject([
    { title: "llm-rating", status: "finished" },
    { title: "ensemble", status: "finished" },
  ]);
  expect(chat.calls.map(({ text }) => text.includes("moon boot"))).toEqual([true, true, true]);
  expect(await getRun(datasetId, "llm-rating")).toMatchObject({ status: "finished", scores: 9, version: 2 });
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
  expect(await listJobs([run.id])).toMatchObject([{ isRetryable: false }]);
  await expect(retryWithConsent(run.id, false)).rejects.toThrow("has a newer version");
});

test("Generate fills the gaps of a partial run, and is then up to date", async () => {
  const [chat, chatModel] = await registerChat();
  const datasetId = await importCompounds(COMPOUNDS);
  const request = { settings: { chatModel }, only: ["llm-rating"] };
  chat.faults = failOn("jam jar");
  expect(await runGeneration(datasetId, request)).toMatchObject([{ status: "partial" }]);
  expect((await planGeneration(datasetId, request)).rows).toContainEqual(
    expect.objectContaining({ name: "llm-rating", state: "to-do", note: expect.stringContaining("partial") }),
  );
  chat.faults = [];
  chat.calls = [];
  expect(await runGeneration(datasetId, request)).toMatchObject([{ status: "finished" }]);
  expect(chat.calls).toHaveLength(3);
  expect(await runGeneration(datasetId, request)).toEqual([]);
});

test("an input that would fail again does not make a run partial", async () => {
  const [chat, model] = await registerChat();
  chat.reply = (asked) => (asked.text.includes("jam jar") ? "No idea." : answerLabPrompts(asked));
  chat.faults = [
    { answer: 400, error: { code: "context_length_exceeded" }, on: ({ text }) => text.includes("moon boot") },
  ];
  const datasetId = await importCompounds(COMPOUNDS);
  expect(await runMethod(datasetId, "llm-rating", { model })).toMatchObject({
    status: "finished",
    scores: 3,
  });
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
});

test("a score that was averaged over fewer definitions makes the run partial", async () => {
  const [chat, model] = await registerChat();
  chat.reply = ({ text }) => (text.includes("Second") ? "no" : "yes");
  const datasetId = await importCompounds([{ compound: "pear tart", definition: "First sense." }]);
  const { termId } = await db().compound.findFirst({ where: { datasetId } });
  await db().definition.create({ data: { termId, position: 1, text: "Second sense.", source: "test" } });
  chat.faults = failOn("Second");
  const run = await runMethod(datasetId, "definition-entailment", { model });
  expect(run).toMatchObject({ status: "partial", scores: 2, skipped: [] });
  chat.faults = [];
  const [{ id }] = await retryJob(run.id);
  expect(await db().prediction.findMany({ where: { runId: id } })).toMatchObject([
    { score: 0.5 },
    { score: 0.5 },
  ]);
});

test("gloss is partial after a lost gloss, and recommended after going on without its chat server", async () => {
  const [chat, chatModel] = await registerChat();
  chat.reply = ({ text }) => `a kind of ${text.match(/"(\w+)/)[1]}`;
  const parameters = { chatModel, model: writeTinyEncoder(scratchFolder(), "bert") };
  const datasetId = await importCompounds(COMPOUNDS.map((compound, frequency) => ({ compound, frequency })));
  chat.faults = [{ answer: 503, headers: { "Retry-After": "0.001" } }];
  const recommended = await runMethod(datasetId, "recommended", parameters);
  expect([recommended.status, recommended.provenance.account[0]]).toEqual([
    "partial",
    "It used the list's frequencies.",
  ]);
  chat.faults = failOn("moon boot");
  expect(await runMethod(datasetId, "gloss", parameters)).toMatchObject({ status: "partial", scores: 6 });
  chat.faults = [];
  expect(await retryJob(recommended.id)).toMatchObject([{ title: "recommended", status: "finished" }]);
  expect((await getRun(datasetId, "recommended")).provenance.account[0]).toContain("glosses");
});

test("Retry of a partial step fills its gaps and those of the steps after it", async () => {
  const [[chat, chatModel], [painter, imageModel]] = [await registerChat(), await registerPainter()];
  const datasetId = await importCompounds(["pear tart"]);
  chat.faults = failOn('"pear"');
  painter.faults = [{ answer: 400, prompt: "pear tart" }];
  const settings = { chatModel, imageModel, size: 64 };
  const jobs = await runGeneration(datasetId, { settings, only: ["definitions", "pictures"] });
  expect(jobs).toMatchObject([{ status: "partial" }, { status: "partial" }]);
  chat.faults = [];
  painter.faults = [];
  expect(await retryJob(jobs[0].id)).toMatchObject([
    { status: "finished", provenance: { details: { made: 1, "up to date": 2 } } },
    { status: "finished", provenance: { details: { made: 2, "up to date": 1 } } },
  ]);
});
