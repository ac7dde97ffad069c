import { expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";

const known = ["pear tart", "null constructor"];
const read = (text, options) => readContents({ "facts.tsv": text }, { known, ...options });

test.each([
  ["no header", "pear\tA sweet fruit.\tIts tall tree.\npear_tart\tA flat pie.\n"],
  [
    "numbered columns",
    "term,definition 1,definition 2\npear,A sweet fruit.,Its tall tree.\nPear Tart,A flat pie.,\n",
  ],
  [
    "a row for each",
    "word;gloss\npear;A sweet fruit.\npear;Its tall tree.\npear;A sweet fruit.\npear tart;A flat pie.\n",
  ],
  [
    "JSON by keys",
    JSON.stringify({ pear: ["A sweet fruit.", "Its tall tree."], "pear tart": "A flat pie." }),
  ],
])("reads definitions in their order from %s", async (_, text) => {
  expect((await read(text)).definitions).toMatchObject([
    { term: "pear", position: 0, text: "A sweet fruit." },
    { term: "pear", position: 1, text: "Its tall tree." },
    { term: "pear tart", position: 0, text: "A flat pie." },
  ]);
});

test("definitions of compounds can start a dataset", async () => {
  const { compounds, definitions } = await read("moon boot\tA padded winter boot.\n", { known: [] });
  expect(compounds).toMatchObject([{ modifier: "moon", head: "boot" }]);
  expect(definitions).toHaveLength(1);
});

test("a manifest of compounds can start a dataset", async () => {
  const files = { "list.csv": "compound,modifier,head,image\nteapot,tea,pot,1.png\n", "1.png": "" };
  expect(await readContents(files, { asFolder: true })).toMatchObject({
    compounds: [{ head: "pot" }],
    images: [{ term: "teapot" }],
  });
});

test("keeps the norms of the dataset's words, whatever they look like, and counts the rest", async () => {
  const { concreteness, notes } = await read(
    "Word\tConc.M\r\nnull\t1.5\r\nconstructor\t3\r\ntrue\t1.6\r\npear\t5\r\n",
  );
  expect(concreteness.map(({ term, value }) => [term, value])).toEqual([
    ["null", 1.5],
    ["constructor", 3],
    ["pear", 5],
  ]);
  expect(notes).toEqual(['Left out 1 row with norms of words that the dataset lacks: "true".']);
});

test("norms on another scale are converted only when it is stated", async () => {
  await expect(read("word,CNC\npear,700\n")).rejects.toThrow(
    "line 2: the concreteness 700 is off the scale of 1 to 5.",
  );
  expect((await read("word,CNC\npear,400\n", { scale: "100-700" })).concreteness).toMatchObject([
    { value: 3 },
  ]);
});

test("norms without compounds say what to do", async () => {
  await expect(read("word,concreteness\npear,5\n", { known: [] })).rejects.toThrow(
    "Import the compounds first",
  );
});

test("a list of the dataset's constituents adds nothing", async () => {
  expect(await read("pear\ntart\n")).toMatchObject({
    compounds: [],
    notes: [expect.stringContaining("2 constituents")],
  });
});

test("pictures go to their terms by file name, folder name or manifest", async () => {
  const names = [
    "Pear_Tart.JPG",
    "peartart (2).png",
    "tart/001.webp",
    "pear tart_00_FROM_0.8_tart_00.jpg",
    "x/a.png",
    "plum tart.jpg",
  ];
  const files = Object.fromEntries(names.map((name) => [`folder/${name}`, ""]));
  const { images, notes } = await readContents(
    { ...files, "folder/list.csv": "file,word\nx\\a.png,null\n" },
    { known, asFolder: true },
  );
  expect(images.map(({ term, name, origin, strength }) => [term, name, origin, strength])).toEqual([
    ["null", "x/a.png", "text", null],
    ["pear tart", "Pear_Tart.JPG", "text", null],
    ["pear tart", "peartart (2).png", "text", null],
    ["tart", "tart/001.webp", "text", null],
    ["pear tart", "pear tart_00_FROM_0.8_tart_00.jpg", "head", 0.8],
  ]);
  expect(notes).toEqual([expect.stringMatching(/^Left out 1 picture not named after .*"plum tart.jpg"/)]);
});

test.each([
  [{ "list.csv": "term,image\npear,gone.jpg\n" }, 'line 2: the picture "gone.jpg" is not among the files.'],
  [
    { "list.csv": "term,image\npear,1.jpg\n", "a/1.jpg": "", "b/1.jpg": "" },
    'line 2: "1.jpg" could be a/1.jpg or b/1.jpg.',
  ],
  [{ "holiday.jpg": "" }, "no picture is named after"],
])("refuses the pictures of %j", async (files, message) => {
  await expect(readContents(files, { known, asFolder: true })).rejects.toThrow(message);
});
