import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { shareDashboard } from "@/lib/dashboard/shares";
import { contentStamp } from "@/lib/datasets/activity-stamp";
import { correctCompound } from "@/lib/datasets/correct-compound";
import { deleteCompound } from "@/lib/datasets/delete-compound";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { defineGold, freezeGold } from "@/lib/evaluation/define-gold";
import { findGold, listGolds } from "@/lib/evaluation/find-gold";
import { setDefaultGold } from "@/lib/evaluation/set-default-gold";
import { saveExport } from "@/lib/exporting/export-file";
import { EXPORTS } from "@/lib/exporting/export-tables";
import { editDefinitions } from "@/lib/generation/edit-definitions";
import { writeBackup } from "@/lib/platform/backup/write-backup";
import { db } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";
import { deleteRun } from "@/lib/prediction/delete-run";
import { findOutdatedRuns } from "@/lib/prediction/find-outdated-runs";
import { eraseParticipant } from "@/lib/review/erase-participant";
import { moveToNewLab, restore } from "@/test-support/backups";
import { describeDatasetState } from "@/test-support/describe-dataset-state";
import { predict } from "@/test-support/predict";
import { runCli, runCliJson } from "@/test-support/run-cli";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { finished, launch } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { writeRelease } from "@/test-support/write-release";
import { importPaths } from "../import-paths";
import { pushPredictions } from "../push-predictions";
import { listImports } from "./list-imports";
import { undoImport } from "./undo-import";

useLab();

const writeCsv = (name, ...lines) => scratchFile(name, `${lines.join("\n")}\n`);
const writeList = (...compounds) => writeCsv("list.csv", "compound", ...compounds);
const writeRatings = (...rows) => writeCsv("ratings.csv", "compound,aspect,rater,rating", ...rows);
const writeMeans = (name, ...rows) => writeCsv(name, "compound,aspect,mean,sd,n", ...rows);
const writePredictions = (...rows) => writeCsv("model.csv", "compound,aspect,prediction", ...rows);
const writeDefinitions = (...rows) => writeCsv("definitions.csv", "word,definition", ...rows);

/** Imports each file, or `[file, options]`, into one new dataset. */
async function importEach(...files) {
  const dataset = await db().dataset.create({ data: { name: randomUUID(), language: "en" } });
  const importIds = [];
  const importFile = async (path, options) =>
    importIds.push((await importPaths("/", [path], { dataset: dataset.name, ...options })).importId);
  for (const file of files) await importFile(...[file].flat());
  const undoAt = (index, options) => undoImport(dataset.id, importIds[index], options);
  return { ...dataset, importIds, importFile, undoAt };
}

const listCompoundTexts = async (datasetId) =>
  (await listCompounds(datasetId)).map(({ compound }) => compound);

const createMember = () => db().user.create({ data: { name: "Ada", email: "ada@lab.test", role: "admin" } });

async function writeLabRelease() {
  const { id } = await importEach(await writeRelease(scratchFolder()));
  const [compound] = await listCompounds(id);
  await correctCompound(id, compound.id, { frequency: 7 }, "admin");
  const path = join(scratchFolder(), "release.zip");
  await saveExport("release", id, { licence: "CC-BY-4.0", authors: "The lab" }, path, false);
  return path;
}

describe("an undo equals never having imported", () => {
  const ratings = () => writeRatings("pear tart,head,ann,5", "moon boot,head,ann,1", "pear tart,head,bo,4");
  const means = (name) => writeMeans(name, `pear tart,head,${name.length / 4},0.5,3`);
  const vectors = () => scratchFile("tiny.vec", "3 2\npear 1 0\ntart 0 2\npear_tart 3 4\n");
  const norms = () => writeCsv("norms.csv", "word,concreteness", "pear,5", "tart,4.9");

  test.each([
    ["the first of two equal files", 0, () => [ratings(), ratings()]],
    ["the second of two equal files", 1, () => [ratings(), ratings()]],
    ["an earlier download of a form", 0, () => [writeRatings("pear tart,head,ann,5"), ratings()]],
    ["a later download of a form", 1, () => [writeRatings("pear tart,head,ann,5"), ratings()]],
    ["a named study that an unnamed file joined", 0, () => [[ratings(), { name: "Pilot" }], ratings()]],
    ["judgements that replaced means as the default", 1, () => [means("a.csv"), ratings()]],
    [
      "the first of two studies after means",
      1,
      () => [means("a.csv"), ratings(), [writeRatings("pear tart,head,cy,2"), { name: "Second" }]],
    ],
    ["default means that a later file repeats", 0, () => [means("a.csv"), means("bb.csv"), means("c.csv")]],
    [
      "a spelling in other case",
      0,
      () => [
        writeRatings("Pear Tart,head,ann,5"),
        writeCsv("parts.csv", "compound,modifier,head", "pear tart,pear,tart"),
        ratings(),
      ],
    ],
    ["a list whose compounds were rated later", 0, () => [writeList("pear tart", "sun hat"), ratings()]],
    [
      "the only list before predictions",
      0,
      () => [writeList("pear tart", "sun hat"), writePredictions("pear tart,head,0.3")],
    ],
    [
      "the only list before definitions",
      0,
      () => [writeList("pear tart", "sun hat"), writeDefinitions("pear tart,a pie of pears")],
    ],
    [
      "a second list before predictions",
      1,
      () => [
        writeList("pear tart"),
        writeList("sun hat"),
        writePredictions("pear tart,head,0.3", "sun hat,head,1"),
      ],
    ],
    [
      "norms that imply a category that a later list states",
      1,
      () => [
        writeList("pear tart"),
        norms(),
        writeCsv("categories.csv", "compound,category", "pear tart,CC"),
      ],
    ],
    [
      "the first of two equal vector files",
      1,
      () => [writeList("pear tart", "sun hat"), vectors(), vectors()],
    ],
    ["a second list before vectors", 1, () => [writeList("pear tart"), writeList("sun hat"), vectors()]],
    [
      "image files that filled a release in",
      1,
      async () => [await writeRelease(scratchFolder(), { pictures: 0 }), await writeRelease(scratchFolder())],
    ],
    ["a lab's release over a list", 1, async () => [writeList("pear tart"), await writeLabRelease()]],
    ["the first of two equal releases", 0, async () => Array(2).fill(await writeLabRelease())],
  ])("%s", async (_, index, createFiles) => {
    const files = await createFiles();
    const actual = await importEach(...files);
    await actual.undoAt(index);
    const expected = await importEach(...files.toSpliced(index, 1));
    expect(await describeDatasetState(actual.id)).toEqual(await describeDatasetState(expected.id));

    for (const { id } of (await listImports(actual.id)).reverse()) await undoImport(actual.id, id);
    expect(await describeDatasetState(actual.id)).toEqual(
      await describeDatasetState((await importEach()).id),
    );
  });
});

test("image ratings keep a compound for each rated term", async () => {
  const imageRatings = writeCsv("alignment.csv", "word,rater,alignment", "hat,ann,3");
  const { id, undoAt } = await importEach(
    writeList("pear tart"),
    writeList("sun hat", "moon boot"),
    imageRatings,
  );
  expect((await undoAt(1)).retained).toEqual(["1 compound"]);
  expect(await EXPORTS.judgements(id)).toMatchObject([{ item: "hat", value: 3 }]);
  await undoAt(2);
  expect(await listCompoundTexts(id)).toEqual(["pear tart"]);
});

test("data without an import record is never removed", async () => {
  const release = await writeRelease(scratchFolder());
  const { id, importFile, undoAt } = await importEach(release);
  await db().import.deleteMany({ where: { datasetId: id } });
  const before = await describeDatasetState(id);
  await importFile(release);
  expect((await undoAt(1)).removed).toEqual([]);
  expect(await describeDatasetState(id)).toEqual(before);
});

test("a default gold that a member chose stands, and returns when it was replaced", async () => {
  const { id, importFile, undoAt } = await importEach(
    ...["a", "b", "c"].map((name, index) => writeMeans(`${name}.csv`, `pear tart,head,${index},0.5,3`)),
  );
  await setDefaultGold(id, (await findGold(id, "c")).id);
  await undoAt(0);
  await importFile(writeRatings("pear tart,head,ann,5"));
  expect((await undoAt(3)).consequences).toEqual(['The default gold becomes "c".']);
});

test("a dataset that an undo has emptied takes another language", async () => {
  const { id, importFile, undoAt } = await importEach(writeList("pomme rouge"));
  await undoAt(0);
  await importFile(writeList("pomme rouge"), { language: "fr", head: "first" });
  expect(await listCompounds(id)).toMatchObject([{ head: "pomme" }]);
  await expect(importFile(writeList("sun hat"), { language: "en" })).rejects.toThrow("is fr, not en");
});

describe("later work", () => {
  test("a launched study blocks the undo of its compounds, and of nothing else", async () => {
    const { id, importFile, undoAt } = await importEach(
      writeList("pear tart"),
      writePredictions("pear tart,head,1"),
    );
    await finished(await launch(id));
    await undoAt(1);
    const before = await describeDatasetState(id);
    await expect(undoAt(0)).rejects.toThrow('The study "study" was launched');
    expect((await undoAt(0, { dryRun: true })).blockers).toHaveLength(1);
    expect(await describeDatasetState(id)).toEqual(before);
    await importFile(writeList("pear tart"));
    expect((await undoAt(0)).retained).toEqual(["1 compound"]);
  });

  test("golds over a study that remains are named, and their rules forget removed raters", async () => {
    const { id, undoAt } = await importEach(
      writeRatings("pear tart,head,ann,5"),
      writeRatings("pear tart,head,bo,1"),
    );
    await freezeGold(id, (await findGold(id)).id, { name: "Paper" });
    const participant = await db().participant.findFirst({
      where: { externalId: "bo", study: { datasetId: id } },
    });
    await defineGold(id, { name: "Strict", leftOut: [participant.id] });
    expect((await undoAt(1)).consequences).toEqual([
      'The gold "Imported judgements" is recomputed without the removed judgements.',
      'The frozen gold "Paper" keeps its scores, which may count the removed judgements.',
      'The gold "Strict" is recomputed without the removed judgements.',
    ]);
    expect(await EXPORTS.gold(id, {})).toMatchObject([{ mean: 5, n: 1 }]);
    expect(await EXPORTS.gold(id, { gold: "Paper" })).toMatchObject([{ mean: 3, n: 2 }]);
    expect((await findGold(id, "Strict")).rule.leftOut).toEqual([]);
  });

  test("a frozen gold blocks the undo of its study; a live gold and a share link are named", async () => {
    const { id, undoAt } = await importEach(writeRatings("pear tart,head,ann,5"));
    const gold = await findGold(id);
    const frozen = await freezeGold(id, gold.id, { name: "Paper" });
    await defineGold(id, { name: "Strict", leastRho: 0.5 });
    await shareDashboard(id, { goldId: gold.id, note: "Reviewer" }, await createMember());
    await expect(undoAt(0)).rejects.toThrow('The frozen gold "Paper"');
    await db().gold.delete({ where: frozen });
    expect((await undoAt(0)).consequences).toEqual([
      'The share link "Reviewer" to the gold "Imported judgements" stops working.',
      'The gold "Strict" is deleted, since it has no other study.',
      "The dataset is left without a default gold.",
    ]);
    expect(await listGolds(id)).toEqual([]);
  });

  test("a computed run loses the removed compounds' scores and becomes outdated", async () => {
    const writeDefinedList = (row) => writeCsv("list.csv", "compound,definition", row);
    const { id, undoAt } = await importEach(
      writeDefinedList("pear tart,a tart with pears"),
      writeDefinedList("sun hat,a hat against the sun"),
    );
    await predict(id, "constituent-mention");
    const term = await db().term.findFirst({ where: { datasetId: id, text: "hat" } });
    await editDefinitions(id, term.id, { before: [], definitions: ["a head covering"] });
    const version = await contentStamp(id);
    expect((await undoAt(1)).consequences).toEqual([
      expect.stringMatching(/^The run "constituent-mention" loses \d scores .* becomes outdated\.$/),
      expect.stringMatching(/deleted with them: 1 definition\.$/),
    ]);
    expect(await findOutdatedRuns(id)).toEqual(["constituent-mention"]);
    expect(await contentStamp(id)).not.toBe(version);
    expect((await undoAt(0)).consequences[0]).toContain("is deleted, since all of its scores");
    expect(await db().run.count({ where: { datasetId: id } })).toBe(0);
  });

  test("corrected values and edited definitions stay", async () => {
    const { id, undoAt } = await importEach(
      writeList("pear tart", "sun hat"),
      writeCsv("frequencies.csv", "compound,frequency", "pear tart,3", "sun hat,4"),
      writeDefinitions("pear,a fruit", "pear,a tree"),
    );
    const [compound] = await listCompounds(id);
    await correctCompound(id, compound.id, { frequency: 30 }, "admin");
    await editDefinitions(id, compound.modifierId, {
      before: ["a fruit", "a tree"],
      definitions: ["a tree", "a sweet fruit"],
    });
    await undoAt(1);
    await undoAt(2);
    expect(await EXPORTS.compounds(id)).toMatchObject([{ frequency: 30 }, { frequency: null }]);
    expect(await EXPORTS.definitions(id)).toMatchObject([{ definition: "a sweet fruit" }]);
  });

  test("what a correction merged into another term is still undone, and that term's own data stays", async () => {
    const typoFile = writeCsv("typo.csv", "compound,definition", "weding cake,a tiered cake");
    const { id, importFile, undoAt } = await importEach(
      writeList("wedding ring"),
      writeDefinitions("wedding,a marriage ceremony"),
      typoFile,
      writeDefinitions("weding,a marriage ceremony", "weding,a union"),
    );
    const words = { compound: "wedding cake", modifier: "wedding", isSameMeaning: true };
    await correctCompound(id, (await listCompounds(id))[1].id, words, "admin");
    await importFile(typoFile);
    const listDefinitions = async () =>
      (await EXPORTS.definitions(id)).map(({ definition }) => definition).sort();
    await undoAt(3);
    await undoAt(2);
    expect(await listCompoundTexts(id)).toEqual(["wedding ring", "wedding cake"]);
    expect(await listDefinitions()).toEqual(["a marriage ceremony", "a tiered cake"]);
    await undoAt(4);
    expect(await listCompoundTexts(id)).toEqual(["wedding ring"]);
    expect(await listDefinitions()).toEqual(["a marriage ceremony"]);
  });

  test("undoing the first download of a form without rater ids keeps its respondents in the second", async () => {
    const rows = [
      "Timestamp,pear tart [pear],pear tart [tart]",
      "2026/03/01 10:00:00,4,5",
      "2026/03/01 11:00:00,2,3",
    ];
    const files = [writeCsv("first.csv", ...rows.slice(0, 2)), writeCsv("second.csv", ...rows)];
    const { id, undoAt } = await importEach(...files);
    expect((await undoAt(0)).retained).toContain("2 judgements");
    expect(await EXPORTS.gold(id, {})).toMatchObject([
      { mean: 3, n: 2 },
      { mean: 4, n: 2 },
    ]);
  });

  test("a run or compound that was deleted and imported again belongs to the later import", async () => {
    const files = [writeList("pear tart", "sun hat"), writePredictions("pear tart,head,1")];
    const { id, importFile, undoAt } = await importEach(...files);
    await deleteRun(id, "model");
    await deleteCompound(id, (await listCompounds(id))[1].id);
    for (const file of files) await importFile(file);
    const before = await describeDatasetState(id);
    expect([(await undoAt(1)).removed, (await undoAt(0)).removed]).toEqual([[], []]);
    expect(await describeDatasetState(id)).toEqual(before);
  });
});

test("researchers see no file names, and undo only pushes", async () => {
  const dataset = await importEach(writeList("pear tart"));
  const predictions = [{ compound: "pear tart", aspect: "head", score: 1 }];
  const body = Buffer.from(JSON.stringify({ label: "mine", predictions }));
  const { importId } = await pushPredictions(dataset, body, "Ada");
  expect(await listImports(dataset.id)).toMatchObject([
    { id: importId, kind: "push", actor: "Ada", files: [{ sha256: sha256(body) }] },
    { kind: "files" },
  ]);
  expect(JSON.stringify(await listImports(dataset.id, false))).not.toContain("list.csv");
  await expect(dataset.undoAt(0, { isAdmin: false })).rejects.toThrow("Only an admin");
  expect((await undoImport(dataset.id, importId, { isAdmin: false })).removed).toContain('The run "mine"');
});

test("the history holds no rater's name, and no id of an erased participant", async () => {
  const path = writeCsv(
    "panel-7_pilot.csv",
    "compound,aspect,rater,rating",
    "pear tart,head,Zoe,5",
    "pear tart,head,ZOE,4",
  );
  const { id } = await importEach([path, { name: "Pilot" }]);
  const study = await launch(id, { recruitment: "panel", returnUrl: "https://panel.test/done" });
  await finished(study, {}, { id: "panel-7" });
  const participant = await db().participant.findFirst({ where: { studyId: study.id } });
  await eraseParticipant(study.id, participant.id, "admin");
  const records = await db().import.findMany({ where: { datasetId: id }, include: { claims: true } });
  expect(records[0].files).toMatchObject([{ path: "[erased]_pilot.csv" }]);
  expect(JSON.stringify(records)).not.toMatch(/panel-7|zoe/i);
});

test("the command line lists imports newest first and undoes each once", async () => {
  const path = writeList("sun hat");
  const { id, name, importIds, importFile } = await importEach(writeList("pear tart"), [
    path,
    { head: "last" },
  ]);
  await importFile(path, { dryRun: true });
  await expect(importFile(writeRatings("pear tart,head,ann,9"))).rejects.toThrow();
  expect(await runCliJson(["imports", "list", "--dataset", name])).toMatchObject([
    {
      id: importIds[1],
      files: [{ path: "list.csv", sha256: sha256(readFileSync(path)) }],
      decisions: { options: { head: "last" }, tables: [{ kind: "compounds" }] },
      summary: { counts: { compounds: { added: 1 } } },
    },
    { id: importIds[0] },
  ]);
  const args = ["imports", "undo", importIds[0], "--dataset"];
  expect((await runCli([...args, (await importEach()).name])).stderr).toContain("no import with that id");
  expect((await runCli([...args, name])).stdout).toContain("Removed:\n  1 compound");
  expect(await runCli([...args, name])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("undone already"),
  });
  expect(await listCompoundTexts(id)).toEqual(["sun hat"]);
});

test("an import can be undone after a restore", async () => {
  const { id, importFile, undoAt } = await importEach(writeRatings("pear tart,head,ann,5"));
  const before = await describeDatasetState(id);
  await importFile(writeRatings("pear tart,head,ann,5", "sun hat,head,bo,2"));
  const backupPath = join(scratchFolder(), "backup.zip");
  await writeBackup({ to: backupPath });
  await moveToNewLab();
  await restore(backupPath);
  await undoAt(1);
  expect(await describeDatasetState(id)).toEqual(before);
});
