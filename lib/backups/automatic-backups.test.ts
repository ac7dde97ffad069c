import { copyFileSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import pg from "pg";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { checkBackups } from "@/lib/doctor/check-backups";
import { databaseUrl, db } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";
import { steerStudy } from "@/lib/studies/steer-study";
import { moveToNewLab, restore } from "@/test-support/backups";
import { importCompounds } from "@/test-support/import-compounds";
import { runCliJson } from "@/test-support/run-cli";
import { scratchFolder } from "@/test-support/scratch";
import { launch } from "@/test-support/studies";
import { DAY_MS, formatAge, getBackupStatus, requestBackup } from "./backup-status";
import { BackupScheduler, scheduleBackups } from "./schedule-backups";

let directory;
beforeEach(async () => {
  await moveToNewLab();
  directory = join(scratchFolder(), "backups");
  vi.stubEnv("COMPOUNDLAB_BACKUP_DIRECTORY", directory);
});

const createScheduler = () => new BackupScheduler(new AbortController().signal);
const backUpIfDue = () => createScheduler().backUpIfDue();
const listReasons = () =>
  readdirSync(directory)
    .map((name) => name.split("-")[2])
    .sort();
const getLatestFile = async () => (await getBackupStatus()).records[0].file;
const ageRecords = (ageMs) =>
  db().backupRecord.updateMany({ data: { takenAt: new Date(Date.now() - ageMs) } });

test("several processes write one backup a day between them, once the lab has data", async () => {
  await backUpIfDue();
  expect([existsSync(directory), (await checkBackups()).verdict]).toEqual([false, "note"]);

  await importCompounds(2, { dataset: "mine" });
  await Promise.all([1, 2, 3].map(backUpIfDue));
  expect(await checkBackups()).toMatchObject({
    verdict: "ok",
    detail: expect.stringContaining("a minute ago"),
  });
  await ageRecords(DAY_MS - 60_000);
  await backUpIfDue();
  expect(listReasons()).toEqual(["daily"]);

  await ageRecords(3 * DAY_MS);
  expect(await checkBackups()).toMatchObject({
    verdict: "warning",
    detail: expect.stringContaining("3 days ago"),
  });
  await backUpIfDue();
  expect(listReasons()).toEqual(["daily", "daily"]);

  const file = await getLatestFile();
  await moveToNewLab();
  await restore(file);
  expect(await db().compound.count({ where: { dataset: { name: "mine" } } })).toBe(2);
  expect((await getBackupStatus()).records).toEqual([]);
});

test("closing a study, or stopping an adaptive one, triggers a backup; pausing or closing again does not", async () => {
  const { id } = await launch(3);
  await backUpIfDue();
  await steerStudy(id, { status: "paused" }, "admin");
  expect((await getBackupStatus()).isPending).toBe(false);
  await db().study.update({ where: { id }, data: { stopReason: "precise" } });
  expect((await getBackupStatus()).isPending).toBe(true);
  await db().backupRequest.deleteMany();

  await steerStudy(id, { status: "closed" }, "admin");
  await backUpIfDue();
  await steerStudy(id, { status: "closed" }, "admin");
  await backUpIfDue();
  expect(listReasons()).toEqual(["daily", "study"]);

  const file = await getLatestFile();
  await moveToNewLab();
  await restore(file);
  expect(await db().study.findMany()).toMatchObject([{ status: "closed" }]);
});

test("rotation deletes only this lab's older automatic backups of the same kind", async () => {
  vi.stubEnv("COMPOUNDLAB_BACKUP_KEEP", "2");
  await importCompounds(2);
  await backUpIfDue();
  const firstFile = await getLatestFile();
  const createOldName = (year) => basename(firstFile).replace(/daily-\d{4}/, `daily-${year}`);
  const otherBackups = [
    basename((await runCliJson(["backup"])).file),
    createOldName(2001).replace(".zip", "-for-the-paper.zip"),
    createOldName(2001).replace(/^auto-\w+/, "auto-00000000"),
    createOldName(2001).replace("daily", "study"),
  ];
  for (const name of [...otherBackups, createOldName(2002)]) copyFileSync(firstFile, join(directory, name));
  const otherFiles = ["notes.txt", createOldName(2003)];
  const partialFile = `${createOldName(2004)}.draft-abcd1234`;
  for (const name of [...otherFiles, partialFile]) writeFileSync(join(directory, name), "not a backup");

  await ageRecords(DAY_MS);
  await backUpIfDue();
  const retained = [firstFile, await getLatestFile()].map((path) => basename(path));
  expect(readdirSync(directory).sort()).toEqual([...otherBackups, ...otherFiles, ...retained].sort());
});

test("a backup that lacks an image is reported, and displaces no complete one", async () => {
  vi.stubEnv("COMPOUNDLAB_BACKUP_KEEP", "1");
  await importCompounds(2);
  await backUpIfDue();
  const completeFile = await getLatestFile();
  const { id: termId } = await db().term.findFirstOrThrow();
  await db().image.create({ data: { termId, name: "lost", origin: "text", blobHash: sha256("lost") } });
  await ageRecords(DAY_MS);
  await backUpIfDue();
  expect((await getBackupStatus()).problem).toContain("lacks 1 file");
  expect([existsSync(completeFile), await getLatestFile()]).toEqual([
    true,
    expect.stringMatching(/incomplete/),
  ]);
});

test("a failure is reported until a backup succeeds, and is retried after a delay or on request", async () => {
  await importCompounds(2);
  writeFileSync(directory, "not a directory");
  const scheduler = createScheduler();
  await scheduler.backUpIfDue();
  expect(await checkBackups()).toMatchObject({
    verdict: "warning",
    detail: expect.stringMatching(/automatic backup failed.*Cannot create the backup directory/),
  });

  rmSync(directory);
  await scheduler.backUpIfDue();
  expect(existsSync(directory)).toBe(false);
  await requestBackup();
  await scheduler.backUpIfDue();
  expect(await getBackupStatus()).toMatchObject({
    problem: null,
    isPending: false,
    records: [{ reason: "daily" }],
  });
});

test("stopping aborts a backup in progress, which leaves no file and is no failure", async () => {
  await importCompounds(2);
  const client = new pg.Client({ connectionString: databaseUrl() });
  await client.connect();
  onTestFinished(() => client.end());
  await client.query('BEGIN; LOCK TABLE "Judgement"');
  const stop = scheduleBackups();
  await expect.poll(() => (existsSync(directory) ? readdirSync(directory) : [])).toHaveLength(1);
  await stop();
  expect(readdirSync(directory)).toEqual([]);
  expect(await getBackupStatus()).toMatchObject({ problem: null, records: [] });
});

test("a retention count of 0 disables automatic backups, and a manual one is still recorded", async () => {
  vi.stubEnv("COMPOUNDLAB_BACKUP_KEEP", "0");
  await importCompounds(2);
  await backUpIfDue();
  expect(existsSync(directory)).toBe(false);
  await expect(requestBackup()).rejects.toThrow("disabled");
  const { file } = await runCliJson(["backup"]);
  expect((await getBackupStatus()).records).toMatchObject([{ reason: "manual", file }]);
});

test.each([
  [59_999, "less than a minute ago"],
  [60_000, "1 minute ago"],
  [2 * DAY_MS - 1, "47 hours ago"],
  [2 * DAY_MS, "2 days ago"],
])("an age of %d ms is %s", (ageMs, expected) => {
  expect(formatAge(new Date(0), new Date(ageMs))).toBe(expected);
});
