import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, inject, test } from "vitest";
import { correctCompound } from "@/lib/datasets/correct-compound";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { decideRemarks, listRemarks } from "@/lib/datasets/remarks";
import { listGolds } from "@/lib/evaluation/find-gold";
import { importPaths } from "@/lib/importing/import-paths";
import { changedAnything } from "@/lib/importing/summary";
import { db } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";
import { addDerivedGolds } from "@/test-support/arbitrary-dataset";
import { createDatabase } from "@/test-support/databases";
import { runCli, runCliJson } from "@/test-support/run-cli";
import { scratchFolder } from "@/test-support/scratch";
import { finished, launch, seated } from "@/test-support/studies";
import { unpack } from "@/test-support/unpack";
import { useLab } from "@/test-support/use-lab";
import { writeRelease } from "@/test-support/write-release";
import { exportFile, saveExport } from "./export-file";
import { exportJudgements } from "./export-ratings";

useLab();

const DETAILS = {
  licence: "CC-BY-SA-4.0",
  authors: "First author; Second author",
  url: "https://lab.test/set",
};

let datasetId, study, zip, folder;
const textOf = (path, from = folder) => readFileSync(join(from, path), "utf8");

async function release(id) {
  const path = join(scratchFolder(), "release.zip");
  await saveExport("release", id, DETAILS, path, false);
  return path;
}

// Imported data, and a study of the lab's own with an excluded rater, a dropout and remarks.
beforeAll(async () => {
  datasetId = (await importPaths("/", [await writeRelease(scratchFolder())], { dataset: "source" })).dataset
    .id;
  study = await launch(datasetId, {
    ...{ recruitment: "panel", returnUrl: "https://panel.test/done?code=secret-return", hourlyPay: 12.5 },
    ...{ ratersPerItem: 2, askSentence: true, failedChecksAllowed: 0 },
  });
  await finished(study, { failsChecks: true }, { id: "secret-id-1" });
  await finished(study, { rating: (heading) => heading.length % 5 }, { id: "secret-id-2" });
  await (await seated(study, { id: "secret-id-3" })).saveAll();
  await db().assignment.updateMany({
    where: { studyId: study.id, finishedAt: null },
    data: { holdsPlace: false },
  });
  const writer = await seated(study, { id: "secret-id-4" });
  await writer.saveAll({ rating: (heading) => heading.length % 4 });
  const position = writer.sitting.screens.findIndex(({ isCheck }) => !isCheck);
  await writer.save({ ...writer.answer(position), comment: "secret remark", sentence: "=A fine\nsentence" });
  await writer.finish();
  const sentence = (await listRemarks(datasetId, {})).find(({ kind }) => kind === "sentence");
  await decideRemarks(datasetId, { decisions: [{ ...sentence, isShared: true }] });

  const [{ id }] = await listCompounds(datasetId);
  await correctCompound(datasetId, id, { compound: "pear-tart", isSameMeaning: true }, "secret admin");
  await addDerivedGolds(datasetId);
  zip = await release(datasetId);
  folder = await unpack(zip);
});

test("imported into an empty install, it gives the same evaluation for every gold", async () => {
  const database = await createDatabase(inject("serverUrl"));
  const elsewhere = { DATABASE_URL: database.url, COMPOUNDLAB_HOME: scratchFolder() };
  const out = join(scratchFolder(), "set.zip");
  const flags = Object.entries(DETAILS).flatMap(([name, value]) => [`--${name}`, value]);
  await runCliJson(["export", "release", "--dataset", "source", "--out", out, ...flags]);
  const { counts } = await runCliJson(["import", out, "--dataset", "source"], elsewhere);
  expect(counts.imageFiles.added).toBe(3);

  const golds = await listGolds(datasetId);
  expect(golds.map(({ name }) => name)).toEqual(["ComposiGen", "study", "frozen", "ruled"]);
  for (const choice of [[], ...golds.slice(1).map(({ name }) => ["--gold", name])]) {
    const args = ["evaluate", "--dataset", "source", ...choice];
    const [here, there] = await Promise.all([runCliJson(args), runCliJson(args, elsewhere)]);
    expect(here.correlations.length).toBeGreaterThan(0);
    expect([there.correlations, there.agreement, there.caveats]).toEqual([
      here.correlations,
      here.agreement,
      here.caveats,
    ]);
  }
  await database.drop();
});

test("no export holds a panel id, a code, a link or a remark that nobody included", async () => {
  const codes = (await db().assignment.findMany({ where: { studyId: study.id } })).flatMap(
    ({ completionCode }) => completionCode ?? [],
  );
  const texts = ["release.json", "croissant.json", "DATASHEET.md", "data/judgements.csv"].map((path) =>
    textOf(path),
  );
  for (const what of ["judgements", "participants", "all.json"])
    texts.push([...(await exportFile(what, datasetId, {})).content].join(""));
  for (const secret of ["secret", study.linkToken, ...codes]) expect(texts.join()).not.toContain(secret);
  expect(textOf("data/judgements.csv")).toContain(`"'=A fine\nsentence"`);
  expect(textOf("data/judgements.csv")).not.toContain("unfinished");
});

test("judgements keep the words that raters saw before a correction", async () => {
  const rows = (await exportJudgements(datasetId)).filter(({ shown, aspect }) => shown && aspect === "head");
  expect(new Set(rows.map(({ item, shown }) => `${item}: ${shown}`))).toEqual(
    new Set(["pear-tart: pear tart (pear + tart)"]),
  );
});

test("the words that raters saw survive a round trip, and a second one", async () => {
  const listShown = async (id) =>
    (await exportJudgements(id))
      .filter(({ status }) => status === "counted")
      .map(({ study, item, aspect, shown }) => JSON.stringify([study, item, aspect, shown]))
      .sort();
  const expected = await listShown(datasetId);
  expect(expected.join()).toContain("pear tart (pear + tart)");
  const { dataset: copy } = await importPaths("/", [zip], { dataset: "shown once" });
  const { dataset: secondCopy } = await importPaths("/", [await release(copy.id)], {
    dataset: "shown twice",
  });
  expect([await listShown(copy.id), await listShown(secondCopy.id)]).toEqual([expected, expected]);
});

test("a release keeps what was corrected, so that the old spelling still matches", async () => {
  const { dataset } = await importPaths("/", [zip], { dataset: "corrected copy" });
  const corrections = await db().correction.findMany({ where: { compound: { datasetId: dataset.id } } });
  expect(corrections).toMatchObject([{ previous: { compound: "pear tart" } }]);
});

test("the datasheet gives the real protocol and counts, and they and the credits survive a second release", async () => {
  const { dataset } = await importPaths("/", [zip], { dataset: "second lab" });
  const second = await unpack(await release(dataset.id));
  for (const from of [folder, second]) {
    const datasheet = textOf("DATASHEET.md", from);
    expect(datasheet).toContain("48 counted judgements of 12 items under 2 pseudonyms");
    expect(datasheet).toContain("Questionnaires begun: accepted 2, dropped out 1, left out of the gold 1.");
    expect(datasheet).toContain("Recruited through a participant panel. Planned pay: 12.50 GBP an hour.");
    expect(datasheet).toContain("> Taking part is voluntary.");
    expect(datasheet).toContain("Changed compound from “pear tart” to “pear-tart”");
    expect(textOf("LICENSE.txt", from)).toMatch(/by-sa\/4\.0[^]*Godbersen/);
  }
  expect(textOf("LICENSE.txt", second)).toMatch(
    /- First author; Second author \(\d+\)\. source, version 1\.0\.0.*CC-BY-SA-4\.0/,
  );
});

test("the Croissant metadata has what its specification requires, and matches the files", () => {
  const croissant = JSON.parse(textOf("croissant.json"));
  for (const name of "@context @type conformsTo description license name url creator datePublished distribution".split(
    " ",
  ))
    expect(croissant[name], name).toBeTruthy();
  const files = croissant.distribution.filter((one) => one["@type"] === "cr:FileObject");
  for (const { contentUrl, sha256: hash } of files) expect(sha256(textOf(contentUrl))).toBe(hash);
  for (const { field } of croissant.recordSet) {
    const { contentUrl } = files.find((file) => file["@id"] === field[0].source.fileObject["@id"]);
    expect(field.map(({ source }) => source.extract.column).join()).toBe(textOf(contentUrl).split("\n")[0]);
    for (const { dataType, description } of field) expect([dataType, description]).not.toContain(undefined);
  }
});

test("importing it twice, zipped or not, adds nothing the second time", async () => {
  const { dataset, notes } = await importPaths("/", [zip], { dataset: "twice" });
  expect((await listGolds(dataset.id)).map(({ kind }) => kind)).toEqual(["live", "live", "frozen", "frozen"]);
  expect(notes.join()).toMatch(/"ruled" .* is kept frozen/);
  const again = await importPaths("/", [folder], { dataset: "twice" });
  expect([changedAnything(again), again.changes]).toEqual([false, []]);
  expect(await db().correction.count({ where: { compound: { dataset: { name: "twice" } } } })).toBe(1);
  await expect(importPaths("/", [zip], { dataset: "source" })).rejects.toThrow(
    'a different study named "study"',
  );
});

test.each([
  ["data/judgements.csv", (text) => text.replace(/\n[^\n]+\n$/, "\n"), /changed or cut short/],
  [
    "data/judgements.csv",
    (text) => text.replace(/,\d,counted/, ",9,counted"),
    /row 2: a counted rating must be from 0 to 5/,
  ],
  ["data/predictions.csv", (text) => text.replace(/,[\d.]+\n/, ",high\n"), /row 2: score: must be a number/],
  ["data/gold.csv", (text) => text.replace("mean", "average"), /the column mean is missing/],
  ["data/compounds.csv", null, /lacks data\/compounds\.csv/],
  ["release.json", (text) => text.replace('"formatVersion": 1', '"formatVersion": 2'), /newer Compound Lab/],
  [
    "release.json",
    (text) => text.replace('"simulated": false', '"simulated": true'),
    /whether it is simulated/,
  ],
])("a damaged %s is refused, and nothing is stored", async (path, damage, message) => {
  const copy = scratchFolder();
  cpSync(folder, copy, { recursive: true });
  if (damage) writeFileSync(join(copy, path), damage(textOf(path)));
  else rmSync(join(copy, path));
  await expect(importPaths("/", [copy], { dataset: "damaged" })).rejects.toThrow(message);
  expect(await db().dataset.count({ where: { name: "damaged" } })).toBe(0);
});

test("a release needs a licence that someone chose", async () => {
  const { code, stderr } = await runCli([
    "export",
    "release",
    "--dataset",
    "source",
    "--out",
    join(scratchFolder(), "a.zip"),
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("licence: must be one of CC-BY-4.0")]);
});
