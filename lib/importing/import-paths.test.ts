import { readFile, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { activityStamp } from "@/lib/datasets/activity-stamp";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { ALL_JSON, RAW_JUDGEMENTS, VQA_SCORES } from "@/lib/formats/composigen/layout";
import { getBlob } from "@/lib/platform/blobs";
import { db } from "@/lib/platform/database";
import { importCompounds } from "@/test-support/import-compounds";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { picturePath, writeRelease } from "@/test-support/write-release";
import { importPaths } from "./import-paths";
import { changedAnything } from "./summary";

useLab();

const importInto = (dataset, ...paths) => importPaths("/", paths, { dataset });
const list = (text) => scratchFile("list.csv", text);

async function everyRow() {
  const tables = await db().$queryRaw`SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`;
  const rows = {};
  for (const { tablename } of tables)
    rows[tablename] = await db().$queryRawUnsafe(`SELECT t::text FROM "${tablename}" t ORDER BY 1`);
  return rows;
}

async function edit(path, change) {
  await writeFile(path, change(await readFile(path, "utf8")));
}

test("open pages hear of an import that only fills in facts, and not of one that changes nothing", async () => {
  const target = { dataset: "watched" };
  const datasetId = await importCompounds(["guard dog"], target);
  const before = await activityStamp(datasetId);
  await importCompounds(["guard dog"], target);
  expect(await activityStamp(datasetId)).toBe(before);
  await importCompounds([{ compound: "guard dog", category: "CC" }], target);
  expect(await activityStamp(datasetId)).not.toBe(before);
});

describe("a compound list", () => {
  test("is stored in its order, with one term for a word in either role", async () => {
    const datasetId = await importCompounds([
      { compound: "guard dog", frequency: 12, category: "cc", example: "A guard dog barked." },
      { compound: "dog days" },
    ]);
    const [first, second] = await listCompounds(datasetId);
    expect(first).toMatchObject({
      modifier: "guard",
      head: "dog",
      frequency: 12,
      category: "CC",
      example: "A guard dog barked.",
    });
    expect(second).toMatchObject({ modifier: "dog", head: "days", frequency: null, category: null });
    expect(second.modifierId).toBe(first.headId);
  });

  test("counts other spellings of a compound as repeats", async () => {
    const summary = await importInto("spellings", list("pear tart\nPear Tart\npear_tart\npear-tart\n"));
    expect(summary.counts.compounds).toEqual({ added: 1, unchanged: 0 });
    expect(summary.notes).toEqual(["Skipped 3 repeated rows."]);
  });

  test("fills in what was unknown, and never overwrites", async () => {
    const { dataset } = await importInto("growing", list("pear tart\n"));
    await importInto("growing", list("compound,frequency\npear tart,7\nmoon boot,0\n"));
    await expect(importInto("growing", list("compound,frequency\npear tart,8\n"))).rejects.toThrow(
      'list.csv, line 2: the frequency of "pear tart" is 8 here, but 7 in the dataset.',
    );
    expect((await listCompounds(dataset.id)).map(({ frequency }) => frequency)).toEqual([7, 0]);
  });

  test("is refused, naming both lines, where it contradicts itself", async () => {
    const file = list("compound,head concreteness\npear tart,4.5\nplum tart,4\n");
    await expect(importInto("contradiction", file)).rejects.toThrow(
      'list.csv, line 3: the concreteness of "tart" is 4 here, but 4.5 at list.csv, line 2.',
    );
  });

  test("is not stored if a file beside it is bad", async () => {
    const before = await everyRow();
    await expect(importInto("half", list("pear tart\n"), list("moon\n"))).rejects.toThrow("line 1");
    await expect(importInto("half", list("pear tart\n"), "/no/such.csv")).rejects.toThrow("no such file");
    expect(await everyRow()).toEqual(before);
  });

  test("cannot change its dataset's language", async () => {
    await importCompounds(1, { dataset: "german", language: "de" });
    await expect(importCompounds(1, { dataset: "german", language: "fr" })).rejects.toThrow("is de, not fr");
  });
});

describe("a release", () => {
  test("is stored whole, and a second import changes nothing", async () => {
    const release = await writeRelease(scratchFolder());
    const first = await importInto("release", release);
    expect(
      Object.fromEntries(Object.entries(first.counts).map(([kind, { added }]) => [kind, added])),
    ).toEqual({
      compounds: 12,
      constituents: 13,
      frequencies: 12,
      categories: 12,
      concreteness: 13,
      definitions: 12 * 2 + 13,
      judgements: 12 * 2 * 3,
      imageRatings: (12 + 13) * 3,
      imageScores: (12 * 7 + 13) * 2,
      imageFiles: 3,
      predictions: 12 * 2 * 5,
    });
    const image = await db().image.findFirstOrThrow({ where: { name: picturePath("pear tart") } });
    expect(await getBlob(image.blobHash)).toEqual(await readFile(join(release, image.name)));

    const before = await everyRow();
    expect(changedAnything(await importInto("release", release))).toBe(false);
    // The history records the repetition, and nothing else changes.
    const { Import, ImportClaim, JudgementClaim } = before;
    const after = await everyRow();
    expect(after.Import).toHaveLength(Import.length + 1);
    expect({ ...after, Import, ImportClaim, JudgementClaim }).toEqual(before);
  });

  test("gains the pictures that were generated since", async () => {
    await importInto("pictures", await writeRelease(scratchFolder(), { pictures: 0 }));
    const { counts } = await importInto("pictures", await writeRelease(scratchFolder(), { pictures: 2 }));
    expect(counts.imageFiles).toEqual({ added: 5, unchanged: 0 });
  });

  const form = RAW_JUDGEMENTS[0];
  test.each([
    ["a missing batch", (at) => rm(at(form)), `lacks ${form}`],
    [
      "a link to a picture that is gone",
      (at) => symlink("gone.jpg", at(picturePath("plum"))),
      "plum_00.jpg: there is no such file or folder.",
    ],
    [
      "a link that leads to itself",
      (at) => symlink("plum_00.jpg", at(picturePath("plum"))),
      "plum_00.jpg: this cannot be read (too many symbolic links",
    ],
    ["a cut-off all.json", (at) => edit(at(ALL_JSON), (text) => text.slice(0, 500)), "not valid JSON"],
    [
      "a wrong field",
      (at) => edit(at(ALL_JSON), (text) => text.replace('"frequency":137', '"frequency":"many"')),
      'all.json: frequency in entry "1": must be a number',
    ],
    [
      "a rating off the scale",
      (at) => edit(at(form), (text) => `${text}\npear tart,pear,99,55`),
      `${form}, line 14: the rating 55 is off the scale of 0 to 5.`,
    ],
    [
      "a rating of another word",
      (at) => edit(at(form), (text) => `${text}\npear tart,moon,99,1`),
      'line 14: "moon" is neither the modifier nor the head of "pear tart".',
    ],
    [
      // This one is found late, when most rows are written already.
      "two answers from one rater",
      (at) => edit(at(form), (text) => `${text}\npear tart,pear,10,0`),
      'line 14: the modifier rating of "pear tart" by "10" is 0 here, but 4 at',
    ],
    [
      "VQAScores that disagree with all.json",
      (at) => edit(at(VQA_SCORES[0]), (text) => text.replace('"definition":0.875', '"definition":0.5')),
      "the VQAScore is 0.5 here but 0.875 in all.json.",
    ],
    [
      "a cut-off picture",
      async (at) =>
        writeFile(at(picturePath("pear")), (await readFile(at(picturePath("pear")))).subarray(0, 400)),
      "pear_00.jpg: this is not a whole JPEG",
    ],
  ])("with %s is refused and changes nothing", async (_, damage, message) => {
    const release = await writeRelease(scratchFolder());
    await damage((path) => join(release, path));
    const before = await everyRow();
    await expect(importInto("damaged", release)).rejects.toThrow(message);
    expect(await everyRow()).toEqual(before);
  });
});

describe("imports at the same time", () => {
  test("of one release store it once", async () => {
    const release = await writeRelease(scratchFolder());
    const summaries = await Promise.all([1, 2, 3].map(() => importInto("raced", release)));
    expect(summaries.map(({ counts }) => counts.judgements.added).sort()).toEqual([0, 0, 72]);
    const datasetId = summaries[0].dataset.id;
    expect(await db().judgement.count({ where: { aspect: "head", item: { study: { datasetId } } } })).toBe(
      36,
    );
  });

  test("cannot give a new dataset two languages", async () => {
    const results = await Promise.allSettled(
      ["en", "de"].map((language) => importCompounds(1, { dataset: "bilingual", language })),
    );
    expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  });

  test("of overlapping lists store their union", async () => {
    const ids = await Promise.all([10, 30, 20].map((count) => importCompounds(count, { dataset: "union" })));
    expect(new Set(ids).size).toBe(1);
    expect(await listCompounds(ids[0])).toHaveLength(30);
  });
});
