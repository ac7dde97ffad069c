import { beforeAll, inject } from "vitest";
import { openLab } from "@/lib/platform/open-lab";
import { createDatabase } from "./databases";
import { scratchFolder } from "./scratch";

/**
 * Gives the tests of this file, or of this `describe`, a database and a home folder of their own.
 * Both are set in the environment, so use cases and `runCli` find them.
 */
export function useLab(): void {
  beforeAll(async () => {
    const database = await createDatabase(inject("serverUrl"));
    process.env.DATABASE_URL = database.url;
    process.env.COMPOUNDLAB_HOME = scratchFolder();
    const close = await openLab();
    return async () => {
      await close();
      delete process.env.DATABASE_URL;
      await database.drop();
    };
  });
}
