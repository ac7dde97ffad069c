import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { listFixtures, moveToNewLab, readZip, restore } from "@/test-support/backups";
import { addTestCorpus } from "@/test-support/corpora";
import { query } from "@/test-support/databases";
import { runCli } from "@/test-support/run-cli";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { getBlob, putLocalBlob } from "../blobs";
import { homePath, packagePath } from "../config";
import { db } from "../database";
import { appliedMigrations, knownMigrations, migrate } from "../migrate";
import { withSession } from "../session";
import { sha256 } from "../tokens";
import { withBackupFirst } from "./before-migrating";
import { BLOB_COLUMN } from "./blob-references";
import { listTables } from "./catalogue";
import { writeBackup } from "./write-backup";

const FIXTURE = listFixtures().at(-1);

describe("nothing that is stored is forgotten", () => {
  const sources = ["lib", "cli", "web", "workers"].flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true })
      .filter((path) => /(?<!\.test)\.ts$/.test(path) && !/generated|backup|restoring/.test(path))
      .map((path) => [`${folder}/${path}`, readFileSync(packagePath(folder, path), "utf8")]),
  );
  const matches = (pattern) => [...new Set(sources.flatMap(([, code]) => code.match(pattern) ?? []))].sort();

  test("a column that may name a blob is either backed up as one or known to be none", async () => {
    const tables = await withSession(await moveToNewLab(), listTables);
    const doubtful = tables.flatMap(({ name, columns }) =>
      columns
        .filter((column) => /blob|hash|sha\d|digest/i.test(column) && !BLOB_COLUMN.test(column))
        .map((column) => `${name}.${column}`),
    );
    expect(doubtful.sort(), "End a blob's column in BlobHash, or list another here").toEqual([
      "AccessLink.tokenHash",
      "ApiToken.tokenHash",
      "DashboardShare.tokenHash",
      "ParticipantKey.hash",
      "ProlificBonus.submissionHashes",
      "ProlificSubmission.claimHash",
      "ProlificSubmission.hash",
    ]);
  });

  test("only these store blobs, whose hashes blob-references.ts finds", () => {
    const storing = sources.filter(([, code]) => /(?<!function )\bputBlob\(/.test(code));
    expect(storing.map(([path]) => path).sort()).toEqual([
      "lib/generation/painting.ts",
      "lib/importing/store-images.ts",
    ]);
  });

  test("docs/backups.md says what becomes of each of these in the home folder", () => {
    expect(matches(/(?<=homePath\(")[^"]+/g)).toEqual([
      "blobs",
      "corpora",
      "encryption.key",
      "models",
      "programs",
      "uploads",
    ]);
    expect(matches(/(?<=corpusFolder\([\w.]+, ")[^"]+/g)).toEqual([
      "files",
      "norms.json",
      "upload.json",
      "work",
    ]);
  });

  test("a picture that only the cache refers to is kept, and the user's own corpus is named as left out", async () => {
    await moveToNewLab();
    await restore(FIXTURE);
    await addTestCorpus("pear tart", { name: "own" });
    const { file, leftOut, pictures } = await writeBackup();
    expect(pictures).toBe((await db().image.groupBy({ by: "blobHash" })).length + 1);
    expect(leftOut.join("\n")).toMatch(/The corpus "own" is read from your own files \(.*corpus.txt\)/);
    const files = [...(await readZip(file)).keys()].filter((path) => path.startsWith("corpora/"));
    expect(files.map((path) => path.split("/").at(-1))).toEqual([
      "Ä corpus.conllu.gz",
      "norms.json",
      "about",
      "vectors",
      "words",
    ]);
  });
});

test("files that are lost or damaged make the command fail, after it has saved all the rest", async () => {
  await moveToNewLab();
  const { pictures } = await restore(FIXTURE);
  const [{ blobHash: lost }, { blobHash: damaged }] = await db().image.groupBy({ by: "blobHash" });
  const whole = await writeBackup({ to: join(scratchFolder(), "nightly.zip") });
  await db().blob.deleteMany({ where: { hash: { in: [lost, damaged] } } });
  for (const folder of ["blobs", "corpora"]) rmSync(homePath(folder), { recursive: true });
  await putLocalBlob(damaged, Buffer.from("rot"));
  const { code, stdout, stderr } = await runCli(["backup", whole.file, "--json"]);
  expect(JSON.parse(stdout).file).toBe(whole.file.replace("nightly", "nightly.incomplete"));
  expect([code, stderr]).toEqual([1, expect.stringContaining("lacks 3 files")]);
  await moveToNewLab();
  const restored = await restore(JSON.parse(stdout).file);
  expect([restored.pictures, restored.missing.length]).toEqual([pictures - 2, 3]);
});

test("a damaged copy of a picture is passed over for the database's, and a restore mends it", async () => {
  await moveToNewLab();
  const { pictures } = await restore(FIXTURE);
  const [{ blobHash }] = await db().image.groupBy({ by: "blobHash" });
  rmSync(homePath("blobs"), { recursive: true });
  await putLocalBlob(blobHash, Buffer.from("rot"));
  const backup = await writeBackup();
  expect(backup).toMatchObject({ pictures, missing: [] });
  await restore(backup.file, { replace: true });
  expect(sha256(await getBlob(blobHash))).toBe(blobHash);
});

test("a backup that is cut short leaves the one before it, and no other file is overwritten", async () => {
  const url = await moveToNewLab();
  const folder = scratchFolder();
  const { file } = await writeBackup({ to: join(folder, "nightly.zip") });
  const before = readFileSync(file);
  const stop = new AbortController();
  const at = (name, act) => (path) => path.includes(name) && act();
  await expect(
    writeBackup({ to: file, signal: stop.signal, onEntry: at("Gold", () => stop.abort()) }),
  ).rejects.toThrow("aborted");
  const disconnect = () =>
    query(
      url,
      "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()",
    );
  await expect(writeBackup({ to: file, onEntry: at("Judgement", disconnect) })).rejects.toThrow(
    "No backup was written",
  );
  expect([readdirSync(folder), readFileSync(file).equals(before)]).toEqual([["nightly.zip"], true]);

  await writeBackup({ to: file });
  expect(readFileSync(file).equals(before)).toBe(false);
  await expect(writeBackup({ to: scratchFile("thesis.tex", "years of work") })).rejects.toThrow(
    "is not a backup",
  );
});

describe("before migrating", () => {
  const PICTURE = Buffer.from("a picture");

  /** A lab as the first version left it. */
  async function moveToFirstVersion({ withData }) {
    const url = await moveToNewLab("template0");
    const [[first], root, current] = [await knownMigrations(), scratchFolder(), packagePath()];
    cpSync(packagePath("prisma/migrations", first), join(root, "prisma/migrations", first), {
      recursive: true,
    });
    vi.stubEnv("COMPOUNDLAB_PACKAGE_ROOT", root);
    await migrate(url);
    vi.stubEnv("COMPOUNDLAB_PACKAGE_ROOT", current);
    if (!withData) return url;
    await putLocalBlob(sha256(PICTURE), PICTURE);
    await query(
      url,
      `INSERT INTO "Dataset" (id, name, language) VALUES ('d', 'old', 'en');
       INSERT INTO "Term" ("datasetId", text) VALUES ('d', 'pear');
       INSERT INTO "Image" ("termId", name, origin, "blobHash") VALUES (1, 'pear', 'text', '${sha256(PICTURE)}');
       INSERT INTO "Run" (id, "datasetId", label, method, parameters, status) VALUES ('r', 'd', 'r', 'denoising', '{}', 'running')`,
    );
    return url;
  }

  test("racing starts take one backup, say where, and prune; it restores by migrating", async () => {
    await moveToFirstVersion({ withData: true });
    mkdirSync(homePath("backups"));
    const older = ["compoundlab-mine.zip", ...["a", "b", "c"].map((name) => `before-migrating-${name}.zip`)];
    for (const [age, name] of older.entries()) {
      writeFileSync(homePath("backups", name), "");
      utimesSync(homePath("backups", name), age, age);
    }
    const starts = await Promise.all([1, 2].map(() => runCli(["jobs", "--json"])));
    expect(starts.map(({ code }) => code)).toEqual([0, 0]);
    const named = starts.flatMap(({ stderr }) => stderr.match(/before-migrating-[\w-]+\.zip/g) ?? []);
    expect(named).toHaveLength(1);
    expect(readdirSync(homePath("backups")).sort()).toEqual([...named, older[2], older[3], older[0]]);

    const file = homePath("backups", named[0]);
    const url = await moveToNewLab();
    expect(await restore(file)).toMatchObject({ pictures: 1, stoppedJobs: 1 });
    expect(await withSession(url, appliedMigrations)).toEqual(await knownMigrations());
    expect(await db().run.findMany({ include: { job: true } })).toMatchObject([
      { job: { status: "cancelled" } },
    ]);
  });

  test("nothing is migrated if the backup fails", async () => {
    const url = await moveToFirstVersion({ withData: true });
    writeFileSync(homePath("backups"), "not a folder");
    await expect(migrate(url, withBackupFirst)).rejects.toThrow("only after a backup. Nothing was changed.");
    expect(await withSession(url, appliedMigrations)).toHaveLength(1);
  });

  test("an empty lab needs none, and nor does one that is up to date", async () => {
    const url = await moveToFirstVersion({ withData: false });
    await migrate(url, withBackupFirst);
    await db().dataset.create({ data: { name: "new", language: "en" } });
    await migrate(url, withBackupFirst);
    expect(readdirSync(homePath())).toEqual([]);
  });
});
