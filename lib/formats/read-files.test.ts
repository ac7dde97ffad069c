import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { readContents } from "@/test-support/read-files";
import { delimitedGrid } from "./containers/delimited";
import { countKnownNames } from "./match-columns";

const compoundsOf = async (...args) =>
  (await readContents(...args)).compounds.map(({ compound }) => compound);
const workbook = (sheets) =>
  writeXlsxFile(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

test.each([
  ["texts", ["pear tart", "moon boot"]],
  ["objects", [{ compound: "pear tart" }, { compound: "moon boot", frequency: 3 }]],
  [
    "lists",
    [
      ["modifier", "head"],
      ["pear", "tart"],
      ["moon", "boot"],
    ],
  ],
  ["a wrapped list", { version: 2, data: [{ compound: "pear tart" }, { compound: "moon boot" }] }],
  ["columns", { compound: ["pear tart", "moon boot"], frequency: [1, 2] }],
  ["indexed columns", { compound: { 0: "pear tart", 1: "moon boot" } }],
  ["split columns and data", { columns: ["compound"], index: [0, 1], data: [["pear tart"], ["moon boot"]] }],
  ["keys", { "pear tart": { head: "tart" }, "moon boot": { head: "boot" } }],
])("reads JSON that holds %s", async (_, json) => {
  expect(await compoundsOf({ "list.json": JSON.stringify(json, null, 2) })).toEqual([
    "pear tart",
    "moon boot",
  ]);
});

test.each([
  ["list.json", '[{"compound": "pear tart"', "list.json: this is not valid JSON"],
  ["list.json", '[{"compound": "pear tart"}, {"compound": "moon"}]', 'list.json, entry 2: "moon" has 1 word'],
  ["list.jsonl", '{"compound": "pear tart"}\n\n{"compound"\n', "list.jsonl, line 3: this is not valid JSON"],
])("refuses %s with its place", async (name, text, message) => {
  await expect(readContents({ [name]: text })).rejects.toThrow(message);
});

test("Python's NaN is a missing number, and stays text inside a string", async () => {
  const { compounds } = await readContents({ "list.json": '[{"compound": "NaN value", "frequency": NaN}]' });
  expect(compounds).toMatchObject([{ compound: "NaN value", frequency: null }]);
});

test("reads each sheet of a workbook as its own kind, and names the one that it leaves out", async () => {
  const bytes = await workbook({
    About: [["These were collected in spring."], ["Do not edit."]],
    Means: [["Spring study"], [null], ["compound", "head mean"], ["peartart", 4.5]],
    List: [
      ["Modifier", "Head"],
      ["pear", "tart"],
      [true, "north"],
    ],
  });
  const { compounds, meanSets, notes } = await readContents({ "book.xlsx": bytes });
  expect(compounds.map(({ compound }) => compound)).toEqual(["pear tart", "true north"]);
  expect(meanSets).toMatchObject([
    { name: "Means", means: [{ at: "book.xlsx, sheet Means, row 4", compound: "pear tart", mean: 4.5 }] },
  ]);
  expect(notes).toContain('Left out 1 table whose columns were not recognised: "book.xlsx, sheet About".');
});

test("a folder's other files are named and left out, but a broken one of a series of ratings is refused", async () => {
  const batch = "compound,const,rater,rating\npear tart,pear,a,1\n";
  const files = { "f/1.csv": batch, "f/2.csv": batch, "f/run.py": "print(1)" };
  expect((await readContents(files, { asFolder: true })).notes).toEqual([
    'Left out 1 file of a kind that cannot be imported: "f/run.py".',
  ]);
  await expect(readContents({ ...files, "f/3.csv": "a,b\n1,2\n" }, { asFolder: true })).rejects.toThrow(
    "f/3.csv, line 1: cannot tell",
  );
});

test("columns are mapped by name or number, either way round, and a map that fits nothing is refused", async () => {
  const files = { "list.csv": "Rechts,Links\ntart,pear\n" };
  expect(await compoundsOf(files, { map: { Links: "modifier", head: "rechts" } })).toEqual(["pear tart"]);
  expect(await compoundsOf(files, { map: { 2: "modifier", 1: "head" }, hasHeader: true })).toEqual([
    "pear tart",
  ]);
  expect(await compoundsOf({ "list.csv": "tart,pear\n" }, { map: { 2: "modifier", 1: "head" } })).toEqual([
    "pear tart",
  ]);
  await expect(
    readContents({ "list.csv": "compound\npear tart\n" }, { map: { Wort: "head" } }),
  ).rejects.toThrow('cannot map "Wort=head"');
});

test("rows and their lines are right wherever a stretch of a long text ends", () => {
  const cell = fc.constantFrom(
    "a",
    "b,c",
    'say "d"',
    "two\nlines",
    "x".repeat(40_000),
    "y\n".repeat(9000).trim(),
  );
  fc.assert(
    fc.property(
      fc.array(fc.tuple(cell, cell), { maxLength: 12 }),
      fc.constantFrom("\n", "\r\n"),
      (rows, newline) => {
        const text = Papa.unparse([["compound", "definition"], ...rows], { newline: "\n" }).replaceAll(
          "\n",
          newline,
        );
        let line = 2;
        const expected = rows.map((cells) => {
          const at = `t, line ${line}`;
          line += cells.join().split("\n").length;
          return { at, cells: cells.map((cell) => cell.replaceAll("\n", " ")) };
        });
        expect([...delimitedGrid("t", text, countKnownNames).rows()].slice(1)).toEqual(expected);
      },
    ),
  );
});

test("any jumble of scores is either read or refused in words", async () => {
  const words =
    'compound|const|rater|rating|mean|head|sim|r1|r2|term|definition|pear tart|pear|a|1|4.5|,|,|,|\t|\n|\n|"|{|}|[|]|:';
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.constantFrom(...words.split("|")), maxLength: 30, size: "max" }),
      async (text) => {
        const outcome = await readContents({ t: text }, { known: ["pear tart"] })
          .then((bundle) => bundle.ratingSets.flatMap(({ judgements }) => [...judgements]))
          .catch((error) => error);
        if (Array.isArray(outcome))
          expect(outcome.filter(({ value }) => !(value >= 0 && value <= 5))).toEqual([]);
        else expect(outcome).toMatchObject({ name: "LabError", message: expect.stringMatching(/^t[,:]/) });
      },
    ),
    { numRuns: 1000 },
  );
});
