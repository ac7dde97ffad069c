import { once } from "node:events";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { RAW_JUDGEMENTS } from "@/lib/formats/composigen/layout";
import { db } from "@/lib/platform/database";
import { scratchFolder } from "@/test-support/scratch";
import { serveFolder } from "@/test-support/serve-folder";
import { useLab } from "@/test-support/use-lab";
import { writeRelease } from "@/test-support/write-release";
import { downloadComposiGen } from "./download-composigen";
import { changedAnything } from "./summary";

useLab();

let release, server;
beforeEach(async () => {
  await db().$executeRaw`TRUNCATE "Dataset" CASCADE`;
  release = await writeRelease(scratchFolder(), { withPublishedPictures: true });
  const mirror = await serveFolder(release);
  server = mirror.server;
  vi.stubEnv("COMPOUNDLAB_COMPOSIGEN_URL", mirror.url);
  return () => void server.close();
});

test("downloads and imports the release, once", async () => {
  expect(await downloadComposiGen()).toMatchObject({
    dataset: { name: "ComposiGen" },
    counts: { compounds: { added: 12 }, judgements: { added: 72 } },
  });
  expect(changedAnything(await downloadComposiGen())).toBe(false);
});

test("names a file that the server lacks, and stores nothing", async () => {
  await rm(join(release, RAW_JUDGEMENTS[3]));
  await expect(downloadComposiGen()).rejects.toThrow(/form_3_results_judgements\.csv .*\(status 404\)/);
  expect(await db().dataset.count()).toBe(0);
});

test("says why a server could not be reached, and what to do instead", async () => {
  await once(server.close(), "close");
  await expect(downloadComposiGen()).rejects.toThrow(/ECONNREFUSED.*import its folder/);
});
