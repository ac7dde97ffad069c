import { randomUUID } from "node:crypto";
import fc from "fast-check";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { EXPORTS } from "@/lib/exporting/export-tables";
import { undoImport } from "@/lib/importing/history/undo-import";
import { importPaths } from "@/lib/importing/import-paths";
import { pushPredictions } from "@/lib/importing/push-predictions";
import { changedAnything } from "@/lib/importing/summary";
import { db } from "@/lib/platform/database";
import { correctByText, describeTerms, replayBackfill } from "@/test-support/corrections";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { writeRelease } from "@/test-support/write-release";
import { browseCompounds } from "./browse-compounds";
import { deleteCompound } from "./delete-compound";
import { getDataset } from "./find-dataset";
import { listCompounds } from "./list-compounds";

useLab();

const writeLines = (name, ...lines) => scratchFile(name, lines.join("\n"));
const writeImage = async (name, background) =>
  scratchFile(
    name,
    await sharp({ create: { width: 8, height: 8, channels: 3, background } })
      .png()
      .toBuffer(),
  );

async function createDataset(...paths) {
  const name = randomUUID();
  const importFiles = (...more) => importPaths("/", more, { dataset: name });
  const { id } = (await importFiles(...paths)).dataset;
  return { id, importFiles, correct: (text, changes) => correctByText(id, text, changes) };
}

const LIST = [
  "compound,modifier definition,modifier concreteness,frequency",
  "gardn hose,A plot for plants,4.1,3",
  "garden gnome,Land beside a house,4.7,5",
];
const GARDEN_HOSE = { compound: "garden hose", modifier: "garden" };

describe("correcting a word to an existing term", () => {
  test("merges definitions, images, ratings and vectors, and logs the norm that yields", async () => {
    const { id, correct, importFiles } = await createDataset(writeLines("list.csv", ...LIST));
    await importFiles(await writeImage("gardn.png", "red"), await writeImage("garden.png", "blue"));
    await importFiles(writeLines("terms.vec", "3 2", "gardn_hose 1 1", "gardn 1 0", "hose 0 1"));
    await expect(correct("gardn hose", { ...GARDEN_HOSE, isSameMeaning: false })).rejects.toThrow(
      "1 definition, 1 picture and 1 concreteness norm would stay",
    );
    await correct("gardn hose", GARDEN_HOSE);

    const terms = await describeTerms(id);
    expect(terms).not.toHaveProperty("gardn");
    expect({ ...terms.garden, images: terms.garden.images.sort() }).toEqual({
      concreteness: 4.7,
      definitions: ["Land beside a house", "A plot for plants"],
      images: ["garden.png", "gardn.png"],
    });
    expect(await db().runVector.count({ where: { term: { datasetId: id, text: "garden" } } })).toBe(1);
    const { text } = await db().correction.findFirst({ where: { compound: { datasetId: id } } });
    expect(text).toContain("Its concreteness is 4.7; that of “gardn” was 4.1.");
  });

  test("leaves a shared term its data, and merges the copies without duplicates", async () => {
    const { id, correct, importFiles } = await createDataset(
      writeLines("list.csv", LIST[0], LIST[1], "gardn shed,A plot for plants,4.1,5"),
    );
    await importFiles(await writeImage("gardn.png", "red"));
    const { gardn: expected } = await describeTerms(id);
    await correct("gardn hose", GARDEN_HOSE);
    expect(await describeTerms(id)).toMatchObject({ gardn: expected, garden: expected });
    await correct("gardn shed", { compound: "garden shed", modifier: "garden" });
    const { gardn, garden } = await describeTerms(id);
    expect([gardn, garden]).toEqual([undefined, expected]);
  });

  test("copies nothing when a compound is split at another boundary", async () => {
    const { id, correct } = await createDataset(
      writeLines(
        "list.csv",
        "compound,modifier,head,modifier definition",
        "football shirt,foot,ball shirt,A limb's end",
        "footpath,foot,path,",
      ),
    );
    await correct("football shirt", { modifier: "football", head: "shirt" });
    expect((await describeTerms(id)).football.definitions).toEqual([]);
  });
});

test.each([
  [{ head: "pipe" }, 'The head "pipe" is not a part of "gardn hose"'],
  [{ compound: "garden pipe" }, 'The head "hose" is not a part of "garden pipe"'],
  [{ modifier: "fire" }, 'The modifier "fire" is not a part of'],
  [{ modifier: "hose" }, "cannot be both the modifier and the head"],
])("the correction %o is rejected", async (changes, message) => {
  const { correct } = await createDataset(writeLines("list.csv", ...LIST));
  await expect(correct("gardn hose", changes)).rejects.toThrow(message);
});

test("a correction to another compound's spelling says how to remove the duplicate", async () => {
  const { id, correct, importFiles } = await createDataset(
    writeLines("list.csv", "compound", "gardn hose", "garden hose"),
  );
  const { importId } = await importFiles(writeLines("means.csv", "compound,head mean", "gardn hose,4"));
  await expect(correct("gardn hose", GARDEN_HOSE)).rejects.toThrow(
    "first remove its 1 stored gold score by undoing",
  );
  await undoImport(id, importId);
  await expect(correct("gardn hose", GARDEN_HOSE)).rejects.toThrow(
    'If "gardn hose" is a duplicate, delete it',
  );
  await deleteCompound(id, (await listCompounds(id)).find(({ modifier }) => modifier === "gardn").id);
  expect(await listCompounds(id)).toMatchObject([GARDEN_HOSE]);
});

test("undoing an import after a merge removes what it brought to the surviving term", async () => {
  const { id, correct, importFiles } = await createDataset(
    writeLines("list.csv", "compound", "gardn hose", "garden gnome"),
  );
  await importFiles(writeLines("own.csv", "word,definition", "garden,Land beside a house"));
  const { importId } = await importFiles(
    writeLines("typo.csv", "word,definition", "gardn,A plot for plants"),
  );
  await correct("gardn hose", GARDEN_HOSE);
  await undoImport(id, importId);
  expect((await describeTerms(id)).garden.definitions).toEqual(["Land beside a house"]);
});

describe("importing an old file again", () => {
  const OLD_FILES = {
    "parts.csv": ["compound,modifier,head", "gardn hose,gardn,hose"],
    "pairs.csv": ["modifier,head", "gardn,hose"],
    "norms.csv": ["word,concreteness", "gardn,4.1", "garden,4.7", "gardn hose,5"],
    "definitions.csv": ["word,definition", "gardn,A plot for plants", "gardn hose,A tube"],
    "means.csv": ["compound,modifier mean,head mean", "gardn hose,4,5"],
    "judgements.csv": ["compound,constituent,rater,rating", "gardn hose,gardn,a,4", "gardn hose,hose,a,5"],
    "survey.csv": ["participant,gardn hose: gardn,gardn hose: hose", "b,3,2"],
    "predictions.csv": ["compound,aspect,prediction", "gardn hose,head,0.5", "gardnhose,modifier,0.25"],
    "image-ratings.csv": ["term,rater,alignment", "hose,a,1", "gardn,a,4", "garden,a,2"],
    "terms.vec": ["3 2", "gardn_hose 1 1", "gardn 1 0", "hose 0 1"],
  };

  test("adds nothing for any kind of table or a push, after a chain of corrections", async () => {
    const paths = [
      writeLines("list.csv", ...LIST),
      ...Object.entries(OLD_FILES).map(([name, lines]) => writeLines(name, ...lines)),
    ];
    paths.push(await writeImage("gardn hose.png", "red"));
    const { id, correct, importFiles } = await createDataset(paths[0]);
    for (const path of paths) await importFiles(path);
    const body = Buffer.from(
      JSON.stringify({
        label: "pushed",
        predictions: [{ compound: "gardn_hose", aspect: "head", score: 1 }],
      }),
    );
    await pushPredictions(await getDataset(id), body);

    let text = "gardn hose";
    for (const changes of [{ compound: "gardin hose", frequency: 30 }, { modifier: "gardin" }, GARDEN_HOSE]) {
      await correct(text, changes);
      text = changes.compound ?? text;
      const terms = await describeTerms(id);
      for (const path of paths) expect(changedAnything(await importFiles(path)), path).toBe(false);
      expect(await pushPredictions(await getDataset(id), body)).toMatchObject({ added: 0, unchanged: 1 });
      expect(await describeTerms(id)).toEqual(terms);
    }
    expect((await listCompounds(id))[0]).toMatchObject({ ...GARDEN_HOSE, frequency: 30 });
  });

  test("adds nothing for a release with rated images", async () => {
    const release = await writeRelease(scratchFolder());
    const { correct, importFiles } = await createDataset(release);
    await correct("pear tart", { compound: "pears tarts", modifier: "pears", head: "tarts" });
    expect(changedAnything(await importFiles(release))).toBe(false);
  });

  test("stores new ratings under the corrected words, and says so", async () => {
    const { id, correct, importFiles } = await createDataset(writeLines("list.csv", ...LIST));
    await correct("gardn hose", { compound: "garden hose" });
    await correct("garden hose", { modifier: "garden" });
    const { notes } = await importFiles(
      writeLines(
        "ratings.csv",
        "compound,constituent,rater,rating",
        "gardn hose,garden,a,4",
        "garden hose,gardn,b,2",
      ),
    );
    expect(notes.join()).toContain('"gardn hose" as "garden hose"');
    expect(await EXPORTS.gold(id, {})).toMatchObject([
      { compound: "garden hose", aspect: "modifier", mean: 3, n: 2 },
    ]);
  });

  test("matches a list whose roles were swapped since, but never its scores", async () => {
    const list = writeLines("list.csv", "compound,modifier,head", "gardn hose,hose,gardn");
    const { correct, importFiles } = await createDataset(list);
    await correct("gardn hose", { ...GARDEN_HOSE, head: "hose" });
    expect(changedAnything(await importFiles(list))).toBe(false);
    await expect(importFiles(writeLines("means.csv", ...OLD_FILES["means.csv"]))).rejects.toThrow("swapped");
  });

  test("still rejects a value or a split that the compound never had", async () => {
    const { correct, importFiles } = await createDataset(writeLines("list.csv", ...LIST));
    await correct("gardn hose", { ...GARDEN_HOSE, frequency: 4 });
    await expect(importFiles(writeLines("a.csv", "compound,frequency", "gardn hose,9"))).rejects.toThrow(
      "is 9 here, but 4",
    );
    await expect(
      importFiles(writeLines("b.csv", "compound,modifier,head", "gardn hose,gar,hose")),
    ).rejects.toThrow("modifier + head");
  });

  test("matches through corrections that were logged as text only", async () => {
    const list = writeLines(
      "list.csv",
      "compound,frequency,example",
      'gardn hose,1.5,"A “hose”; head from “x” to y"',
    );
    const { id, correct, importFiles } = await createDataset(list);
    await correct("gardn hose", {
      compound: "gardin hose",
      modifier: "gardin",
      category: "CC",
      frequency: null,
    });
    await correct("gardin hose", { ...GARDEN_HOSE, frequency: 2, example: "Coil it." });
    const loadPrevious = async () =>
      (
        await db().correction.findMany({ where: { compound: { datasetId: id } }, orderBy: { id: "asc" } })
      ).map(({ previous }) => previous);
    const expected = await loadPrevious();
    await replayBackfill();
    expect(await loadPrevious()).toEqual(expected);
    expect(changedAnything(await importFiles(list))).toBe(false);
  });

  test("adds nothing, and no definition is lost, after any sequence of respellings", async () => {
    const spellings = ["garden", "gardn", "gardin", "gaarden"];
    const heads = ["hose", "shed", "gnome"];
    const list = writeLines(
      "list.csv",
      "compound,modifier definition,modifier concreteness",
      ...heads.map((head, index) => `${spellings[index]} ${head},Sense ${index},${index + 1}`),
    );
    const step = fc.tuple(fc.nat(heads.length - 1), fc.constantFrom(...spellings));
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 5 }), async (steps) => {
        const { id, correct, importFiles } = await createDataset(list);
        const usedSpellings = new Set(spellings.slice(0, heads.length));
        for (const [index, modifier] of steps) {
          const compounds = await listCompounds(id);
          const { compound, head } = compounds[index];
          // A spelling that returns after a merge has the surviving term's data, which its old row contradicts.
          const isRevived =
            usedSpellings.has(modifier) && compounds.every((other) => other.modifier !== modifier);
          if (isRevived || compounds[index].modifier === modifier) continue;
          await correct(compound, { compound: `${modifier} ${head}`, modifier });
          usedSpellings.add(modifier);
        }
        const definitions = Object.values(await describeTerms(id)).flatMap((term) => term.definitions);
        expect(new Set(definitions).size).toBe(heads.length);
        expect(changedAnything(await importFiles(list))).toBe(false);
      }),
      { seed: 3, numRuns: 20 },
    );
  });
});

test("a search ignores spaces and hyphens, in the query and in the compound", async () => {
  const { id } = await createDataset(
    writeLines(
      "list.csv",
      "compound,modifier,head",
      "fruit cake,fruit,cake",
      "cupcake,cup,cake",
      "Schulbuch,Schule,Buch",
    ),
  );
  const search = async (query) =>
    (await browseCompounds(id, { search: query })).compounds.map(({ compound }) => compound);
  expect(await search("FruitCake")).toEqual(["fruit cake"]);
  expect(await search("cup-cake")).toEqual(["cupcake"]);
  expect(await search("schule")).toEqual(["Schulbuch"]);
  expect(await search("c%e")).toEqual([]);
});
