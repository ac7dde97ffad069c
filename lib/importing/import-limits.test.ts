import { expect, test } from "vitest";
import { getDatasetByName } from "@/lib/datasets/find-dataset";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { IMPORT_LIMITS } from "@/lib/formats/limits";
import { readReleaseTable } from "@/lib/formats/release/read-table";
import { parseJson } from "@/lib/formats/text";
import { db } from "@/lib/platform/database";
import { scratchFile } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { importPaths } from "./import-paths";
import { pushPredictions } from "./push-predictions";

useLab();

const importText = (dataset, text, options = {}) =>
  importPaths("/", [scratchFile("table.csv", text)], { dataset, ...options });
const LONG_TEXT = "x".repeat(IMPORT_LIMITS.textLength + 1);

test.each([
  ["an example", "compound,example\npear tart,TEXT"],
  ["a definition", "term,definition\npear tart,TEXT"],
  ["a definition's source", "term,definition,source\npear tart,a tart,TEXT"],
  ["a batch", "compound,batch,rater1,rater2\npear tart,TEXT,1,2"],
  ["a rater's column name", "compound,TEXT\npear tart,1", { as: "judgements", map: { 2: "one-rater" } }],
  ["an image model", "term,file,model\npear tart,a.png,TEXT"],
])("%s over the length limit is rejected", async (_, table, options) => {
  await expect(importText("long", table.replace("TEXT", LONG_TEXT), options)).rejects.toThrow(
    "has 10,001 characters, which is over the limit of 10,000",
  );
});

test("a text at the limit is stored, and a column that is not read has no limit", async () => {
  const { dataset } = await importText(
    "at limit",
    `compound,example,html\npear tart,${LONG_TEXT.slice(1)},${LONG_TEXT}`,
  );
  expect((await listCompounds(dataset.id))[0].example).toHaveLength(IMPORT_LIMITS.textLength);
});

test("a release's text has a limit too", () => {
  const example = "x".repeat(IMPORT_LIMITS.documentStringLength + 1);
  const bytes = Buffer.from(
    `compound,modifier,head,category,frequency,example\npear tart,pear,tart,,,${example}`,
  );
  expect(() => readReleaseTable("compounds", { path: "compounds.csv", bytes })).toThrow(
    'row 2: the text of "example" has 100,001 characters',
  );
});

test("JSON with too many objects is rejected before it is parsed", () => {
  expect(() => parseJson(`[${"{},".repeat(IMPORT_LIMITS.jsonContainers)}`, "body")).toThrow(
    "over the limit of 5,000,000 objects and arrays",
  );
});

test("a push reads -999 as missing, and names its first invalid row", async () => {
  await importText("pushed", "pear tart\nmoon boot");
  const dataset = await getDatasetByName("pushed");
  const push = (predictions) =>
    pushPredictions(dataset, Buffer.from(JSON.stringify({ label: "m", predictions })));
  const valid = { compound: "pear tart", aspect: "head", score: 0.5 };
  await expect(push([valid, ...Array(100_000).fill({})])).rejects.toThrow("item 2 of predictions");
  expect(await push([valid, { compound: "moon boot", aspect: "head", score: -999 }])).toMatchObject({
    added: 1,
    missing: 1,
  });
});

test("a new dataset gets the language that its file names", async () => {
  await importText("German", "compound,modifier,head,language\nApfelbaum,Apfel,Baum,German");
  expect((await getDatasetByName("German")).language).toBe("de");
  await expect(importText("German", "compound,language\npear tart,en")).rejects.toThrow("language is de");
});

test("a compound that was stored with a direction mark is matched, not added again", async () => {
  const { dataset } = await importText("marked", "compound,example\npear tart,A pear tart.");
  const where = { datasetId: dataset.id };
  await db().compound.updateMany({ where, data: { key: "\u200epear tart", example: "A pear tart.\u200e" } });
  for (const text of ["pear", "pear tart"])
    await db().term.updateMany({ where: { ...where, text }, data: { text: `\u200e${text}` } });

  await importText("marked", "compound,example\n\u200epear tart,A pear tart.\u200e\npear cake,");
  const compounds = await listCompounds(dataset.id);
  expect(compounds).toHaveLength(2);
  expect(compounds[0].modifierId).toBe(compounds[1].modifierId);
});
