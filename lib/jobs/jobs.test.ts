import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { getDataset } from "@/lib/datasets/find-dataset";
import { databaseUrl, db } from "@/lib/platform/database";
import { queueRun } from "@/lib/prediction/queue-run";
import { getMethod } from "@/lib/prediction/registry";
import { importCompounds } from "@/test-support/import-compounds";
import { useLab } from "@/test-support/use-lab";
import { startWorker } from "@/workers/start-worker";
import { withNewJobs } from "./add-job";
import { cancelJob, retryJob } from "./control-job";
import { listJobs } from "./list-jobs";
import { processJob } from "./process-job";
import { jsonCodec, throughCache } from "./through-cache";
import { listWorkers, unservedQueues } from "./workers";

useLab();

const DEFINED = [{ compound: "pear tart", definition: "Pastry with pears." }];

async function add(datasetId, method, order = {}) {
  const run = { method: getMethod(method), parameters: {}, label: method, ifTaken: "number", ...order };
  return (await withNewJobs(async (tx) => queueRun(tx, await getDataset(datasetId), run))).id;
}
const statuses = async (...ids) => (await listJobs(ids)).map(({ status }) => status);

test("a failure stops the jobs that need it but not those that follow it, and a retry resumes them", async () => {
  const datasetId = await importCompounds(DEFINED, { dataset: "flow" });
  const first = await add(datasetId, "definition-overlap");
  const second = await add(datasetId, "constituent-mention", { needs: [first] });
  const third = await add(datasetId, "constituent-mention", { needs: [second] });
  const follower = await add(datasetId, "constituent-mention", { follows: [first] });
  await processJob(follower);
  expect(await listJobs([follower])).toMatchObject([{ status: "queued", waitsFor: ["definition-overlap"] }]);

  onTestFinished(await startWorker(["cpu"]));
  await expect
    .poll(() => statuses(first, second, third, follower))
    .toEqual(["failed", "failed", "failed", "finished"]);
  expect((await listJobs([second]))[0].error).toContain('needs the step "definition-overlap"');

  await importCompounds([{ compound: "pear tart", "head definition": "Open pastry." }], { dataset: "flow" });
  await retryJob(second);
  await expect.poll(() => statuses(first, second, third)).toEqual(["finished", "finished", "finished"]);
  await expect(retryJob(first)).rejects.toThrow("Only a failed, cancelled or partial job");
  await expect(cancelJob(first)).rejects.toThrow("has ended already");
});

test("a job that is under way is left to its worker by a second signal, and cancelling it publishes nothing", async () => {
  const datasetId = await importCompounds(DEFINED);
  const id = await add(datasetId, "constituent-mention");
  const later = await add(datasetId, "constituent-mention", { needs: [id] });
  const client = new pg.Client({ connectionString: databaseUrl() });
  await client.connect();
  onTestFinished(() => client.end());
  await client.query('BEGIN; LOCK TABLE "Definition"');

  const working = processJob(id);
  await expect
    .poll(
      async () =>
        (
          await client.query(
            "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))",
          )
        ).rowCount,
    )
    .toBe(1);
  const row = () => db().job.findUniqueOrThrow({ where: { id } });
  const { heldUntil } = await row();
  await expect.poll(async () => (await row()).heldUntil > heldUntil).toBe(true);
  await processJob(id);
  expect(await row()).toMatchObject({ status: "running", attempts: 1 });

  await cancelJob(id);
  await working;
  await client.query("ROLLBACK");
  expect(await statuses(id, later)).toEqual(["cancelled", "cancelled"]);
  expect(await db().prediction.count({ where: { runId: id } })).toBe(0);

  await retryJob(id);
  await processJob(id);
  expect(await statuses(id, later)).toEqual(["finished", "queued"]);
});

test("a worker without CUDA serves the gpu queue only until a GPU machine joins", async () => {
  await expect.poll(() => unservedQueues()).toEqual(["cpu", "gpu", "remote", "imports"]);
  const roles = async () => (await listWorkers(["gpu"])).map(({ role }) => role);
  onTestFinished(await startWorker());
  await expect.poll(roles).toEqual(["spare"]);
  const stopJoined = await startWorker(["gpu"]);
  await expect.poll(roles).toEqual(["cpu"]);
  await stopJoined();
  await expect.poll(roles).toEqual(["spare"]);
});

test("the cache computes each new input once, keeps finished batches, and forgets failures", async () => {
  const seen = [];
  const double = (inputs, scope = ["a"]) =>
    throughCache({
      ...{ scope, inputs, batchSize: 2, codec: jsonCodec() },
      compute: async (batch) => {
        if (batch.includes(99)) throw new Error("cut off");
        seen.push(...batch);
        return batch.map((input) => (input < 0 ? { failed: "negative" } : input * 2));
      },
    });
  await expect(double([1, 2, 99])).rejects.toThrow("cut off");
  expect(await double([2, 3, 3, -1, 1])).toEqual({
    outcomes: [4, 6, 6, { failed: "negative" }, 2],
    computed: 2,
  });
  await double([-1, 3]);
  await double([1], ["b"]);
  expect(seen).toEqual([1, 2, 3, -1, -1, 1]);
});
