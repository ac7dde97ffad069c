import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { findGold, listGolds } from "@/lib/evaluation/find-gold";
import { setDefaultGold } from "@/lib/evaluation/set-default-gold";
import { saveExport } from "@/lib/exporting/export-file";
import { EXPORTS } from "@/lib/exporting/export-tables";
import { IMPORT_LIMITS } from "@/lib/formats/limits";
import { writeZip } from "@/lib/formats/write-zip";
import { getBlob } from "@/lib/platform/blobs";
import { db } from "@/lib/platform/database";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { writeRelease } from "@/test-support/write-release";
import { importPaths } from "./import-paths";
import { changedAnything } from "./summary";

useLab();

const importFile = (dataset, name, content, options = {}) =>
  importPaths("/", [scratchFile(name, content)], { dataset, ...options });
const goldOf = ({ dataset }, gold) => EXPORTS.gold(dataset.id, { gold });

const RAW = "compound,const,rater,rating\npear tart,pear,a,0\npear tart,pear,b,3\n";
const MEANS = "compound,const,mean,sd,n\npear tart,pear,4.5,0.5,12\npear tart,tart,0,,\n";

describe("means", () => {
  test("become the default gold, once, whatever the file is called", async () => {
    const summary = await importFile("means", "spring.csv", MEANS);
    expect(await goldOf(summary)).toEqual([
      { compound: "pear tart", aspect: "modifier", mean: 4.5, sd: 0.5, n: 12 },
      { compound: "pear tart", aspect: "head", mean: 0, sd: null, n: null },
    ]);
    expect((await importFile("means", "copy.csv", MEANS)).counts.means).toEqual({ added: 0, unchanged: 2 });
    expect(await listGolds(summary.dataset.id)).toMatchObject([{ name: "spring", kind: "means" }]);
  });

  test("are never overwritten, and never given twice", async () => {
    await importFile("fixed", "spring.csv", MEANS);
    await expect(importFile("fixed", "spring.csv", MEANS.replace("4.5", "4"))).rejects.toThrow(
      'line 2: the modifier mean of "pear tart" is 4 here, but 4.5 in the dataset.',
    );
    await expect(importFile("fixed", "other.csv", `${MEANS}pear_tart,tart,1\n`)).rejects.toThrow(
      'line 4: the head mean of "pear tart" is 1 here, but 0 at other.csv, line 3.',
    );
  });

  test("give way to the first raw judgements, which the summary says, but not against a choice", async () => {
    const { dataset } = await importFile("default", "spring.csv", MEANS);
    const means = await findGold(dataset.id);
    expect((await importFile("default", "raw.csv", RAW)).changes).toContainEqual(
      expect.stringContaining('Changes the default gold from the means "spring" to "Imported judgements"'),
    );
    expect((await findGold(dataset.id)).kind).toBe("live");

    await setDefaultGold(dataset.id, means.id);
    expect((await importFile("default", "raw.csv", RAW, { name: "Autumn" })).changes).toContain(
      'Adds the gold "Autumn". The default stays "spring".',
    );
    expect((await findGold(dataset.id)).id).toBe(means.id);
  });

  test("of simulated raters stay marked as such", async () => {
    const { dataset } = await importFile(
      "made up",
      "gold.csv",
      "compound,aspect,mean,simulated\npear tart,head,1,true\n",
    );
    expect(await listGolds(dataset.id)).toMatchObject([{ simulated: true, isDefault: false }]);
  });
});

describe("judgements", () => {
  test("of several files join one study, and repeats are counted", async () => {
    await importFile("batches", "1.csv", RAW);
    const summary = await importFile("batches", "2.csv", `${RAW}pear tart,pear,c,3\npear_tart,Pear,c,3.0\n`);
    expect(summary.counts.judgements).toEqual({ added: 1, unchanged: 2 });
    expect(summary.notes).toEqual(["Skipped 1 repeated rating."]);
    expect(await goldOf(summary)).toMatchObject([{ mean: 2, n: 3 }]);
  });

  test("cannot change a stored answer or join a study on another scale", async () => {
    await importFile("stored", "1.csv", RAW);
    await expect(importFile("stored", "2.csv", RAW.replace("b,3", "b,4"))).rejects.toThrow(
      '2.csv, line 3: the modifier rating of "pear tart" by "b" is 4 here, but 3 in the dataset.',
    );
    await expect(importFile("stored", "2.csv", RAW, { scale: "0-10" })).rejects.toThrow(
      "another question or scale",
    );
  });

  test("are checked across batches, stored whole and reported on the way", async () => {
    const rows = Array.from(
      { length: 45_000 },
      (_, row) => `mod${row % 150} head${row % 150},head,r${Math.floor(row / 150)},${row % 6}`,
    );
    const text = ["compound,aspect,rater,rating", ...rows].join("\n");
    await expect(importFile("many", "many.csv", `${text}\nmod1 head1,head,r0,5`)).rejects.toThrow(
      'line 45002: the head rating of "mod1 head1" by "r0" is 5 here, but 1 at many.csv, line 3.',
    );

    const stages = [];
    const summary = await importPaths(
      "/",
      [scratchFile("many.csv", text)],
      { dataset: "many" },
      { report: (stage) => stages.push(stage) },
    );
    expect(summary.counts.judgements).toEqual({ added: 45_000, unchanged: 0 });
    expect((await goldOf(summary)).map(({ mean, n }) => [mean, n])).toEqual(
      Array.from({ length: 150 }, (_, item) => [item % 6, 300]),
    );
    expect(stages).toContain("Storing judgements");
  });
});

test("every value that conflicts with the dataset is reported at once", async () => {
  const importFrequencies = (frequency) =>
    importPaths(
      "/",
      [scratchFile("list.csv", `compound,frequency\npear tart,${frequency}\nsun hat,${frequency}\n`)],
      { dataset: "conflicting" },
    );
  await importFrequencies(1);
  await expect(importFrequencies(2)).rejects.toThrow(/line 2: .*"pear tart".*\n.*line 3: .*"sun hat"/);
});

test("a dry run gives the import's counts and stores nothing", async () => {
  const release = await writeRelease(scratchFolder());
  const dry = await importPaths("/", [release], { dataset: "dry", dryRun: true });
  expect(await db().dataset.count({ where: { name: "dry" } })).toBe(0);
  const real = await importPaths("/", [release], { dataset: "dry" });
  expect(dry).toEqual({ ...real, importId: null, isDryRun: true, dataset: { id: "", name: "dry" } });
});

test.each(["csv", "xlsx", "json"])(
  "the lab's %s exports import unchanged, here and elsewhere",
  async (format) => {
    const [here, elsewhere] = [`exported as ${format}`, `imported as ${format}`];
    const { dataset } = await importPaths("/", [await writeRelease(scratchFolder())], { dataset: here });
    const awkward = [
      { compound: "=sum -fix", modifier: "=sum", head: "-fix" },
      { compound: "'@home +1s", modifier: "'@home", head: "+1s" },
    ];
    await importFile(here, "list.json", JSON.stringify(awkward));
    const folder = scratchFolder();
    const tables = ["compounds", "judgements", "gold", "predictions"];
    for (const table of tables)
      await saveExport(table, dataset.id, { format }, join(folder, `${table}.${format}`), true);

    const copy = (await importPaths("/", [folder], { dataset: elsewhere })).dataset;
    for (const table of tables) {
      const rowsOf = async ({ id }) =>
        (await EXPORTS[table](id, {}))
          .map((row) => JSON.stringify({ ...row, rater: undefined, assignment: undefined }))
          .sort();
      expect(await rowsOf(copy), table).toEqual(await rowsOf(dataset));
    }
    const { means, ...again } = (await importPaths("/", [folder], { dataset: here })).counts;
    expect(Object.values(again).map(({ added }) => added)).toEqual(Object.keys(again).map(() => 0));
    expect(means.added).toBe(24);
  },
);

describe("zips and limits", () => {
  const picture = (width, height = width) =>
    sharp({ create: { width, height, channels: 3, background: "teal" } })
      .png()
      .toBuffer();
  const zip = (files) =>
    buffer(writeZip(Object.entries(files).map(([path, content]) => ({ path, content: [content] }))));

  test("a zip of a list and its pictures is imported once", async () => {
    const bytes = await picture(16);
    const archive = await zip({
      "set/list.txt": "pear tart\n",
      "set/pear_tart.png": bytes,
      "__MACOSX/set/._list.txt": "\0",
    });
    const { counts, notes } = await importFile("zipped", "set.zip", archive);
    expect([counts.imageFiles.added, notes]).toEqual([1, []]);
    const { blobHash } = await db().image.findFirstOrThrow({ where: { name: "set/pear_tart.png" } });
    expect(await getBlob(blobHash)).toEqual(bytes);
    expect(changedAnything(await importFile("zipped", "pear_tart.png", bytes))).toBe(false);
  });

  /** Rewrites the unzipped size that the zip's directory states for its only entry. */
  function stateSize(archive, size) {
    archive.writeUInt32LE(size, archive.lastIndexOf("PK\x01\x02", undefined, "latin1") + 24);
    return archive;
  }

  test.each([
    ["big.zip", IMPORT_LIMITS.totalBytes + 1, "big.zip: this is over the limit of 2,000 MB once unzipped."],
    ["big.xlsx", IMPORT_LIMITS.unzippedWorkbookBytes + 1, "MB once unzipped."],
    ["wrong.zip", 10, "wrong.zip/list.txt: this cannot be unpacked"],
    ["wrong.xlsx", 10, "this cannot be unpacked"],
  ])("%s, which states %i bytes, is refused", async (name, size, message) => {
    const archive = stateSize(await zip({ "list.txt": "pear tart\n".repeat(1000) }), size);
    await expect(importFile("limits", name, archive)).rejects.toThrow(message);
  });

  test("too many bytes, rows or pixels are refused", async () => {
    const large = scratchFile("large.csv", "");
    truncateSync(large, IMPORT_LIMITS.textBytes + 1);
    await expect(importPaths("/", [large], { dataset: "limits" })).rejects.toMatchObject({
      code: "too-large",
      message: expect.stringContaining("limit of 200 MB"),
    });
    await expect(importFile("limits", "long.txt", "a b\n".repeat(IMPORT_LIMITS.rows + 1))).rejects.toThrow(
      "limit of 5,000,000 rows",
    );

    const folder = scratchFolder();
    writeFileSync(join(folder, "list.txt"), "pear tart");
    writeFileSync(join(folder, "pear.png"), await picture(10_000, 5001));
    await expect(importPaths("/", [folder], { dataset: "limits" })).rejects.toThrow(
      "at most 50,000,000 pixels",
    );
  });
});
