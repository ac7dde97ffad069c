import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { leaseEmbeddedPostgres } from "@/lib/platform/embedded-postgres/lease";
import { migrate } from "@/lib/platform/migrate";
import { ensureBuilt } from "@/scripts/build-steps.js";
import { forgetLabSettings } from "@/scripts/lab-settings.js";
import { query, TEMPLATE, urlOfDatabase } from "./databases";

declare module "vitest" {
  interface ProvidedContext {
    serverUrl: string;
    /** Holds every file that the tests write, and is deleted after the last. */
    scratchRoot: string;
  }
}

/** Starts the one PostgreSQL server that all test files share, with a migrated database to copy. */
export default async function setUp(project: TestProject): Promise<() => Promise<void>> {
  forgetLabSettings(process.env);
  // The command line and the compute processes run from the bundle.
  await ensureBuilt({ web: false });
  project.onTestsRerun(() => ensureBuilt({ web: false }));

  const scratchRoot = await mkdtemp(join(tmpdir(), "compoundlab-tests-"));
  const lease = await leaseEmbeddedPostgres(join(scratchRoot, "server"));
  const tearDown = async (): Promise<void> => {
    await lease.release();
    await rm(scratchRoot, { recursive: true, force: true });
  };
  try {
    await query(lease.url, `CREATE DATABASE ${TEMPLATE}`);
    await migrate(urlOfDatabase(lease.url, TEMPLATE));
  } catch (error) {
    await tearDown();
    throw error;
  }
  project.provide("serverUrl", lease.url);
  project.provide("scratchRoot", scratchRoot);
  return tearDown;
}
