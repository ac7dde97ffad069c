import { QUEUES } from "@/lib/job-status";
import { listWorkers } from "@/lib/jobs/workers";
import { checkBucketReads, checkBucketWrites } from "@/lib/platform/bucket";
import { config } from "@/lib/platform/config";
import { db } from "@/lib/platform/database";
import { findUncopiedBlobs } from "@/lib/platform/fill-bucket";
import { checkQueue } from "@/lib/platform/queue";
import { plural } from "@/lib/wording";
import { checkBackups } from "./check-backups";
import { checkEncryptionKey } from "./check-encryption-key";
import { checkFolder, checkLibraries, checkNode } from "./check-machine";
import { checkModels } from "./check-models";
import { checkServers } from "./check-servers";
import { examine, type Finding } from "./finding";

/** Reports on every part, whichever others are broken. The caller closes what `openLab` opens. */
export async function diagnose(openLab: () => Promise<unknown>): Promise<Finding[]> {
  const settings = await examine("Settings", "failure", async () => {
    config();
    return "the environment's variables are valid";
  });
  if (settings.verdict !== "ok") return [checkNode(), settings, ...(await checkLibraries())];

  const folder = await checkFolder();
  const [{ services, servers }, libraries, models] = await Promise.all([
    checkLab(openLab),
    checkLibraries(),
    checkModels(),
  ]);
  return [checkNode(), settings, folder, ...services, ...libraries, ...models, ...servers];
}

async function checkLab(
  openLab: () => Promise<unknown>,
): Promise<{ services: Finding[]; servers: Finding[] }> {
  const { databaseUrl, redisUrl } = config();
  const database = await examine("Database", "failure", async () => {
    await openLab();
    const [row] = await db().$queryRaw<
      { version: string }[]
    >`SELECT current_setting('server_version') AS version`;
    return `PostgreSQL ${row!.version}, ${databaseUrl ? "at DATABASE_URL" : "embedded"}`;
  });
  if (database.verdict !== "ok") {
    const unchecked = (name: string): Finding => ({
      name,
      verdict: "note",
      detail: "not checked without the database",
    });
    return {
      services: [database, unchecked("Queue"), ...["Pictures", "Encryption key", "Backups"].map(unchecked)],
      servers: [unchecked("Model servers")],
    };
  }
  const queue = await examine("Queue", "failure", async () => {
    await checkQueue();
    return redisUrl ? "at REDIS_URL" : "in PostgreSQL";
  });
  const workers = queue.verdict === "ok" ? await Promise.all(QUEUES.map(checkWorkers)) : [];
  const storage = [await checkPictures(), await checkEncryptionKey(), await checkBackups()];
  return { services: [database, queue, ...workers, ...storage], servers: await checkServers() };
}

function checkPictures(): Promise<Finding> {
  return examine("Pictures", "failure", async () => {
    const { bucket, isDatabaseEmbedded } = config();
    if (!bucket) return isDatabaseEmbedded ? "in the folder" : "in PostgreSQL";
    await checkBucketWrites();
    await checkBucketReads();
    const { length } = await findUncopiedBlobs();
    if (length === 0) return `in the bucket at ${bucket.url}`;
    const detail = `The bucket lacks ${plural(length, "picture")} from this folder or the database. Start a worker here, which copies them.`;
    return { verdict: "warning", detail };
  });
}

function checkWorkers(queue: (typeof QUEUES)[number]): Promise<Finding> {
  return examine(`Workers for ${queue}`, "warning", async () => {
    const workers = await listWorkers([queue]);
    if (workers.length > 0)
      return workers.map(({ host, role }) => (role === "cuda" ? `${host} with CUDA` : host)).join(", ");
    const detail = `None, so its jobs wait. Run "compoundlab serve", or "compoundlab worker --queues ${queue}".`;
    return { verdict: "warning", detail };
  });
}
