// One lab from first start to lost machines, so these tests run in order. Each process names its
// connections to the database, which is how the tests see who did what.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { request } from "@playwright/test";
import pg from "pg";
import { afterAll, beforeAll, expect, onTestFailed, onTestFinished, beforeEach, test } from "vitest";
import { listCorpora } from "@/lib/corpora/list-corpora";
import { databaseUrl, db, pool } from "@/lib/platform/database";
import { describeIfAble } from "@/test-support/describe-if-able";
import { freePort, lackOf, LOOPBACK, startRedis } from "@/test-support/programs";
import { runCliJson } from "@/test-support/run-cli";
import { scratchFolder } from "@/test-support/scratch";
import { readServices } from "@/test-support/topology/compose-file";
import { startLabService, startProxy, startStorage } from "@/test-support/topology/services";
import { useChatStandIn } from "@/test-support/use-chat-stand-in";
import { useLab } from "@/test-support/use-lab";
import { RELEASE_COMPOUNDS, writeRelease } from "@/test-support/write-release";

const DATASET = "fruit";
const ADMIN = { name: "Admin", email: "admin@example.org", password: "a long enough password" };
const WITNESS = `
  CREATE TABLE witnessed (what text, who text DEFAULT current_setting('application_name'));
  CREATE FUNCTION witness() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO witnessed VALUES (coalesce(TG_ARGV[0], to_jsonb(NEW)->>'id')); RETURN NULL;
  END $$;
  CREATE TRIGGER witness AFTER INSERT ON "Judgement" FOR EACH ROW EXECUTE FUNCTION witness('judgement');
  CREATE TRIGGER witness AFTER UPDATE OF status ON "Job" FOR EACH ROW
    WHEN (NEW.status = 'finished') EXECUTE FUNCTION witness()`;

const ports = {};
const running = {};
let services, origin, corpora, backupDirectory, admin, datasetId;

async function start(name) {
  if (name === "redis") running.redis = await startRedis(ports.redis, services.redis.command);
  else {
    const service = services[name] ?? services.worker;
    const onLoopback = (url) => url.replace(/(redis|storage):\d+/, (_, host) => `${LOOPBACK}:${ports[host]}`);
    running[name] = await startLabService(
      service,
      ports[name],
      { corpora, backupDirectory },
      {
        DATABASE_URL: databaseUrl(),
        REDIS_URL: onLoopback(service.environment.REDIS_URL),
        COMPOUNDLAB_S3_URL: onLoopback(service.environment.COMPOUNDLAB_S3_URL),
        PGAPPNAME: name,
      },
    );
  }
}

/** Through the proxy, as the admin. */
async function call(method, path, options) {
  const response = await admin.fetch(path, { method, timeout: 0, ...options });
  if (!response.ok()) throw new Error(`${method} ${path}: ${response.status()} ${await response.text()}`);
  return response;
}
const callJson = async (method, path, data) => (await call(method, path, { data })).json();

const getAdminCookie = async () =>
  (await admin.storageState()).cookies.map(({ name, value }) => `${name}=${value}`).join("; ");

const names = async (sql, ...values) => (await pool().query(sql, values)).rows.map(({ who }) => who).sort();
const whoSaved = () =>
  names(
    "WITH gone AS (DELETE FROM witnessed WHERE what = 'judgement' RETURNING who) SELECT DISTINCT who FROM gone",
  );
const healthOf = async (name) => {
  const response = await running[name].checkHealth();
  return [response.status, (await response.json()).down];
};

/** Stops whoever needs the table, for as long as the test likes. */
async function holdTable(table, mode) {
  const client = new pg.Client({ connectionString: databaseUrl() });
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`BEGIN; LOCK TABLE "${table}" IN ${mode} MODE`);
  const waiting =
    "SELECT DISTINCT application_name AS who FROM pg_stat_activity WHERE $1 = ANY(pg_blocking_pids(pid))";
  return { whoWaits: () => names(waiting, client.processID), release: () => client.query("ROLLBACK") };
}

/** Sends a simulated crowd through the proxy, whose certificate it checks, and expects every rating to be stored. */
async function fillStudy(preset) {
  const { server, study, coverage, openPlaces } = await runCliJson(
    [
      "simulate",
      `--dataset=${DATASET}`,
      `--preset=${preset}`,
      "--careless=0",
      "--vanishing=0",
      "--at-once=6",
    ],
    { NODE_EXTRA_CA_CERTS: running.proxy.authority },
  );
  expect([server, openPlaces]).toEqual([origin, 0]);
  expect(coverage).toEqual([...Array(study.ratersPerItem).fill(0), expect.toSatisfy((items) => items > 0)]);
}

const startRun = async () =>
  (await callJson("POST", `/api/datasets/${datasetId}/runs`, { method: "constituent-mention" }))[0].id;

/** Leaves each worker halfway through one of these runs, and the others waiting. */
async function startStuckRuns(count) {
  const workers = [running.worker1, running.worker2];
  // Starting a run reads the table too, so it can be locked only afterwards.
  for (const worker of workers) worker.signal("SIGSTOP");
  const ids = [];
  while (ids.length < count) ids.push(await startRun());
  const definitions = await holdTable("Definition", "ACCESS EXCLUSIVE");
  for (const worker of workers) worker.signal("SIGCONT");
  await expect.poll(definitions.whoWaits).toEqual(["worker1", "worker2"]);
  return { ids, release: definitions.release };
}

/** Returns how many attempts each took. */
async function expectFinishedOnce(ids) {
  const jobs = () => db().job.findMany({ where: { id: { in: ids } } });
  await expect
    .poll(async () => (await jobs()).map(({ status }) => status))
    .toEqual(ids.map(() => "finished"));
  for (const runId of ids) {
    expect(await names("SELECT who FROM witnessed WHERE what = $1", runId)).toHaveLength(1);
    expect(await db().prediction.count({ where: { runId } })).toBe(2 * RELEASE_COMPOUNDS.length);
  }
  return (await jobs()).map(({ attempts }) => attempts).sort();
}

const obstacle = lackOf("docker-compose", "caddy", "redis-server", "weed", "ps");

describeIfAble("the compose file's services as plain processes", obstacle, () => {
  useLab();
  beforeAll(async () => {
    for (const name of ["proxy", "redis", "storage", "web1", "web2", "worker1", "worker2", "worker3"])
      ports[name] = await freePort();
    origin = `https://${LOOPBACK}:${ports.proxy}`;
    services = readServices({ COMPOUNDLAB_URL: origin });
    corpora = scratchFolder();
    backupDirectory = scratchFolder();
    await pool().query(WITNESS);
    await start("redis");
    running.storage = await startStorage(services.storage, ports.storage);
    const started = await Promise.allSettled(["web1", "web2", "worker1", "worker2"].map(start));
    expect(started.filter(({ status }) => status === "rejected")).toEqual([]);
    running.proxy = await startProxy(services.proxy, [ports.web1, ports.web2]);
    admin = await request.newContext({ baseURL: origin, ignoreHTTPSErrors: true });
  });
  beforeEach(() =>
    onTestFailed(() => {
      for (const [name, { output }] of Object.entries(running)) console.error(name, output().slice(-2000));
    }),
  );
  afterAll(async () => {
    await admin?.dispose();
    await Promise.all(Object.values(running).map((program) => program.kill()));
  });

  test("the first admin gets in by the link in a web process's log, with Secure cookies", async () => {
    await expect.poll(running.web1.output).toContain(`${origin}/welcome/`);
    await expect.poll(() => callJson("GET", "/api/health").catch(String)).toMatchObject({ status: "ready" });
    await callJson("POST", `/api${/\/welcome\/\S+/.exec(running.web1.output())[0]}`, ADMIN);
    await callJson("POST", "/api/auth/sign-in/email", { email: ADMIN.email, password: ADMIN.password });
    const { cookies } = await admin.storageState();
    expect(new Set(cookies.map(({ secure, httpOnly }) => secure && httpOnly))).toEqual(new Set([true]));
    expect(await (await call("GET", "/jobs")).text()).toContain("Jobs");
  });

  test("a worker imports what a web process received, and both web processes show its pictures", async () => {
    const folder = await writeRelease(scratchFolder(), { pictures: 2 });
    const multipart = new FormData();
    multipart.append("dataset", DATASET);
    for (const path of readdirSync(folder, { recursive: true }))
      if (statSync(join(folder, path)).isFile())
        multipart.append("file", new File([readFileSync(join(folder, path))], `release/${path}`));
    const upload = `/api/import/${(await (await call("POST", "/api/import", { multipart })).json()).id}`;
    await expect.poll(() => callJson("GET", upload)).toMatchObject({ status: "finished" });
    await callJson("PUT", upload, { dataset: DATASET });
    await expect.poll(() => callJson("GET", upload)).toMatchObject({ summary: { isDryRun: false } });
    datasetId = (await callJson("GET", upload)).summary.dataset.id;

    const images = await db().image.findMany({ where: { blobHash: { not: null } } });
    expect([images.length, await db().blob.count(), await db().uploadPiece.count()]).toEqual([5, 0, 0]);
    const cookie = await getAdminCookie();
    for (const port of [ports.web1, ports.web2])
      for (const { id } of images) {
        const { headers } = await fetch(`http://${LOOPBACK}:${port}/api/images/${id}`, {
          headers: { cookie },
        });
        expect(headers.get("content-type")).toBe("image/webp");
      }
  });

  test("studies with and without pictures are spread over both web processes, and a prediction is made and exported", async () => {
    await whoSaved();
    await fillStudy("alignment");
    await fillStudy("compositionality");
    expect(await whoSaved()).toEqual(["web1", "web2"]);
    expect(await expectFinishedOnce([await startRun()])).toEqual([1]);
    const exported = async (what) => (await call("GET", `/api/datasets/${datasetId}/export/${what}`)).text();
    expect(await exported("predictions")).toContain("constituent-mention");
    expect(await exported("release?licence=CC-BY-4.0&authors=Admin")).toMatch(/^PK.*\.jpe?g/s);
  });

  test("a key that one web process stored is used by the other, with no key file", async () => {
    const server = await useChatStandIn(() => "Hi");
    server.apiKey = "key-0123456789";
    await callJson("POST", "/api/servers", { ...server.access(), name: "paid" });
    expect((await db().modelServer.findFirstOrThrow()).apiKey).toMatch(/^encrypted:/);
    const cookie = await getAdminCookie();
    for (const port of [ports.web1, ports.web2]) {
      const url = `http://${LOOPBACK}:${port}/api/servers/paid/try`;
      const [finding] = await (await fetch(url, { method: "POST", headers: { cookie } })).json();
      expect(finding.verdict, finding.text).toBe("works");
    }
  });

  test("two web processes write one daily backup between them, and one for each closed study", async () => {
    await expect.poll(() => db().backupRequest.count()).toBe(0);
    await expect.poll(() => db().backupRecord.count({ where: { reason: "daily" } })).toBe(1);
    const before = readdirSync(backupDirectory);
    expect(before.filter((name) => name.includes("-daily-"))).toHaveLength(1);

    const { id } = await db().study.findFirstOrThrow({ where: { linkToken: { not: null } } });
    for (const status of ["open", "closed"]) await callJson("PATCH", `/api/studies/${id}`, { status });
    await expect.poll(() => db().backupRequest.count()).toBe(0);
    const added = readdirSync(backupDirectory).filter((name) => !before.includes(name));
    expect(added).toEqual([expect.stringMatching(/-study-.*Z\.zip$/)]);
  });

  test("a corpus arrives in slices through both web processes, in the one folder that they share", async () => {
    const slices = ["one two ", "three four"];
    const files = [{ name: "words.txt", size: slices.join("").length }];
    const { id } = await callJson("POST", "/api/corpora/uploads", { name: "words", files });
    for (const [place, data] of slices.entries())
      await call("PUT", `/api/corpora/uploads/${id}/0?offset=${place * slices[0].length}`, { data });
    await callJson("POST", `/api/corpora/uploads/${id}`);
    await expect.poll(() => listCorpora({ id })).toMatchObject([{ status: "ready", tokens: 4 }]);
  });

  test("without Redis annotators go on saving, and with an empty one no job is lost or started again", async () => {
    const runs = await startStuckRuns(4);
    await running.redis.kill();
    await expect.poll(() => healthOf("web1")).toEqual([200, ["queue"]]);
    await expect.poll(() => healthOf("worker1")).toEqual([503, ["queue"]]);
    await expect.poll(() => callJson("GET", "/api/health").catch(String)).toContain("503");
    await running.web2.kill();
    await start("web2");
    await fillStudy("compositionality");
    expect(await whoSaved()).toContain("web1");

    await start("redis");
    // A new worker has its hands free, and would take the running jobs if it were let.
    await start("worker3");
    const countRunning = () => db().job.count({ where: { id: { in: runs.ids }, status: "running" } });
    await expect.poll(countRunning).toBe(3);
    await runs.release();
    const late = await startRun();
    expect(await expectFinishedOnce([...runs.ids, late])).toEqual([1, 1, 1, 1, 1]);
    await running.worker3.kill("SIGTERM");
    for (const name of ["web1", "web2", "worker1", "worker2"])
      await expect.poll(() => healthOf(name)).toEqual([200, []]);
  });

  test("a web process killed amid saves and a worker killed amid a job lose nothing", async () => {
    const runs = await startStuckRuns(3);
    await running.worker1.kill();
    await runs.release();

    const judgements = await holdTable("Judgement", "SHARE");
    const killAmidSaves = async () => {
      await expect.poll(judgements.whoWaits).toContainEqual(expect.stringMatching(/^web/));
      await running[(await judgements.whoWaits()).find((name) => name.startsWith("web"))].kill();
      await judgements.release();
    };
    await Promise.all([fillStudy("compositionality"), killAmidSaves()]);
    expect(await expectFinishedOnce(runs.ids)).toEqual([1, 1, 2]);
  });

  test("with no web process the proxy says so, and logs no panel id", async () => {
    await Promise.all([running.web1.kill(), running.web2.kill()]);
    const response = await admin.get("/rate/a-study?PROLIFIC_PID=a-panel-id", { timeout: 0 });
    expect([response.status(), await response.text()]).toEqual([503, expect.stringContaining("try again")]);
    await expect.poll(running.proxy.output).toContain("connection refused");
    expect(running.proxy.output()).not.toMatch(/a-panel-id|\/api\/rate/);
  });
});
