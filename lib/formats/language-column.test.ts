import { expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";

const read = (text, options) => readContents({ "t.csv": text }, options);
const MIXED = "Lang,compound,mean\nen,pear tart,4\nfr,carte bleue,1\n";

test.each([
  [MIXED],
  ["compound,language\npear tart,English\nsuco natural,Brazilian Portuguese\n"],
  ["Sprache,compound,prediction\nDeutsch,Birnen Torte,0.5\nEnglisch,pear tart,0.1\n"],
  ["locale,compound,rater,rating\nen_GB,pear tart,a,4\npt-BR,suco natural,b,1\n"],
])("two languages are rejected in %j", async (text) => {
  await expect(read(text)).rejects.toThrow(/line 3: the column "\w+" names more than one language.*"where"/);
  await expect(read(text, { language: "en" })).rejects.toThrow("more than one language");
});

test("two files in two languages are rejected", async () => {
  const files = { "a.csv": "compound,lang\npear tart,eng\n", "b.csv": "compound,lang\nBirnen Torte,deu\n" };
  await expect(readContents(files)).rejects.toThrow("more than one language");
});

test("a new dataset takes the one language named, with its head position", async () => {
  expect((await read(MIXED, { where: ["lang=en"] })).compounds).toMatchObject([{ head: "tart" }]);
  await expect(read(MIXED, { where: ["lang=fr"] })).rejects.toThrow("in this dataset's language (fr)");
  expect(await read(MIXED, { where: ["lang=fr"], head: "first" })).toMatchObject({
    language: "fr",
    compounds: [{ modifier: "bleue", head: "carte" }],
  });
});

test("another language than the dataset's is rejected, and a regional variant is not", async () => {
  const text = "compound,modifier,head,language\nsuco natural,natural,suco,pt\n";
  await expect(read(text, { language: "en" })).rejects.toThrow("but the dataset's language is en");
  expect((await read(text, { language: "pt-BR" })).compounds).toHaveLength(1);
});

test.each([
  ["the raters' own languages", "compound,rater,rating,language\npear tart,a,4,de\npear tart,b,2,fr\n", {}],
  ["values that are no languages", "compound,language\npear tart,formal\nmoon boot,slang\n", {}],
  ["an ignored column", MIXED, { map: { Lang: "ignore" } }],
])("%s set no language", async (_, text, options) => {
  expect((await read(text, options)).language).toBeUndefined();
});
