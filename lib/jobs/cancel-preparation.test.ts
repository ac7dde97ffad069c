import { beforeAll, expect, onTestFinished, test } from "vitest";
import { getDataset } from "@/lib/datasets/find-dataset";
import { UNFINISHED } from "@/lib/job-status";
import { db } from "@/lib/platform/database";
import { deleteRun } from "@/lib/prediction/delete-run";
import { queueRun } from "@/lib/prediction/queue-run";
import { getMethod } from "@/lib/prediction/registry";
import { startRun } from "@/lib/prediction/start-run";
import { addTestCorpus, workOffJobs } from "@/test-support/corpora";
import { importCompounds } from "@/test-support/import-compounds";
import { TOPIC_COMPOUNDS, topicCorpus } from "@/test-support/topic-corpus";
import { useLab } from "@/test-support/use-lab";
import { startWorker } from "@/workers/start-worker";
import { withNewJobs } from "./add-job";
import { cancelJob, retryJob } from "./control-job";

useLab();

let datasetId;

beforeAll(async () => {
  await addTestCorpus(topicCorpus(2000));
  datasetId = await importCompounds(TOPIC_COMPOUNDS);
});

const startWord2vec = (parameters) => startRun(datasetId, { method: "word2vec", parameters });
const listUnfinishedKinds = async () =>
  (await db().job.findMany({ where: { status: UNFINISHED }, orderBy: { position: "asc" } })).map(
    ({ kind }) => kind,
  );

test("preparation is cancelled with the last run that waits for it, and retried with it", async () => {
  const settings = { dimensions: 10, epochs: 1 };
  const first = await startWord2vec(settings);
  const second = await startWord2vec({ ...settings, composition: "multiplication" });
  await cancelJob(first.id);
  expect(await listUnfinishedKinds()).toEqual([
    "encode-corpus-part",
    "encode-corpus",
    "train-word2vec",
    "run",
  ]);
  await cancelJob(second.id);
  expect(await listUnfinishedKinds()).toEqual([]);

  expect(await retryJob(first.id)).toHaveLength(4);
  await workOffJobs();
  expect(await db().run.findMany({ where: { isCurrent: true } })).toMatchObject([{ id: first.id }]);
});

test("cancelling a training cancels the other preparation of its run, and a retry resumes both", async () => {
  const { id } = await startRun(datasetId, { method: "corpus-average" });
  const kinds = await listUnfinishedKinds();
  expect(kinds.length).toBeGreaterThan(2);
  const training = await db().job.findFirst({ where: { kind: "train-word2vec", status: "queued" } });
  await cancelJob(training.id);
  expect(await listUnfinishedKinds()).toEqual([]);
  await retryJob(training.id);
  expect(await listUnfinishedKinds()).toEqual(kinds);
  await deleteRun(datasetId, id);
  expect(await listUnfinishedKinds()).toEqual([]);
});

test("a run that the cancelled one waits for goes on", async () => {
  const dataset = await getDataset(datasetId);
  const run = {
    method: getMethod("constituent-mention"),
    parameters: {},
    label: "mention",
    ifTaken: "number",
  };
  const source = await withNewJobs((tx) => queueRun(tx, dataset, run));
  const dependant = await withNewJobs((tx) => queueRun(tx, dataset, { ...run, needs: [source.id] }));
  await cancelJob(dependant.id);
  expect(await listUnfinishedKinds()).toEqual(["run"]);
  await cancelJob(source.id);
});

test("cancelling a word2vec run stops its running training, and frees the worker", async () => {
  onTestFinished(await startWorker(["cpu"]));
  const slowRun = await startWord2vec({ dimensions: 2000, epochs: 1000, subsampling: 0, threads: 1 });
  await expect.poll(() => db().job.count({ where: { stage: "Training", status: "running" } })).toBe(1);
  await cancelJob(slowRun.id);
  expect(await listUnfinishedKinds()).toEqual([]);
  const { id } = await startWord2vec({ dimensions: 10, epochs: 1 });
  await expect.poll(async () => (await db().job.findUnique({ where: { id } })).status).toBe("finished");
});
