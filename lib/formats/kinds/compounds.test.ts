import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";

const read = (content, language = "en") => readContents({ "list.csv": content }, { language });
const splits = async (...args) =>
  (await read(...args)).compounds.map((c) => `${c.compound} = ${c.modifier} + ${c.head}`);

describe("reads the same compounds from", () => {
  test.each([
    ["a plain list", "pear tart\ncafé table"],
    ["underscores, hyphens and old Mac line ends", "pear_tart\rcafé-table\r"],
    ["decomposed accents and pasted spaces", " pear\u00a0tart \n\n\u200bcafe\u0301  table\n"],
    [
      "Excel's CSV UTF-8",
      "\ufeffCompound,Modifier,Head\r\npear tart,pear,tart\r\ncafé table,café,table\r\n,,\r\n",
    ],
    ["Excel's Unicode text", Buffer.from("\ufeffmodifier\thead\r\npear\ttart\r\ncafé\ttable\r\n", "utf16le")],
    ["semicolons and decimal commas", "compound;freq;a, b, c\npear tart;1,5;d, e\ncafé table;2,5;f, g\n"],
    ["Excel's separator line", "sep=;\nmodifier;head\npear;tart\ncafé;table\n"],
    ["a numbered list in a code fence", "```text\n1. pear tart\n2) café table\n```\n"],
    ["bullets", "- pear tart\n• café table\n"],
    ["title rows", "Compounds\nSpring list\n\nmodifier,head\npear,tart\ncafé,table\n"],
    ["R's quotes and row names", '"","head","modifier"\n"1","tart","pear"\n"2","table","café"\n'],
    ["spaces after commas", 'modifier, head\n"pear", "tart"\ncafé, table\n'],
    ["two files pasted together", "word1,word2\npear,tart\nword1,word2\ncafé,table\n"],
    ["two columns without a header", "pear\ttart\ncafé\ttable\n"],
    ["three columns without a header", "pear tart,pear,tart\ncafé table,café,table\n"],
    ["rows that give one role only", "compound,modifier,head\npear tart,,tart\ncafé table,café,\n"],
    ["a row that lacks one of its words", "compound,word1,word2\npear tart,pear,\ncafé table,café,table\n"],
  ])("%s", async (_, content) => {
    expect(await splits(content)).toEqual(["pear tart = pear + tart", "café table = café + table"]);
  });
});

test.each([
  "role model\nhead count\nnoun compound\n",
  "role,model\nword,count\nnoun,compound\n",
  "head count,head,count\nword frequency,word,frequency\nrole model,role,model\n",
])("compounds that look like headers stay compounds in %j", async (text) => {
  expect(await splits(text)).toHaveLength(3);
});

test("a list may stand on one line", async () => {
  expect(await splits("pear tart, moon boot, snail lamp\n")).toHaveLength(3);
});

test("roles come from the columns, not from word order", async () => {
  expect(await splits("compound,modifier,head\nsac à dos,dos,sac\n", "fr")).toEqual([
    "sac à dos = dos + sac",
  ]);
  expect(await splits("compound,modifier,head\nSchulbuch,Schule,Buch\n", "de")).toEqual([
    "Schulbuch = Schule + Buch",
  ]);
  await expect(read("carte postale\n", "fr")).rejects.toThrow(
    "line 1: in this dataset's language (fr), word order",
  );
});

test("words that programs mistake for something else stay words", async () => {
  expect(await splits("modifier,head\nnull,set\ntrue,constructor\nNA,meeting\n")).toEqual([
    "null set = null + set",
    "true constructor = true + constructor",
    "NA meeting = NA + meeting",
  ]);
});

test("definitions and concreteness go to their terms", async () => {
  const { definitions, concreteness } = await read(
    'compound,Definition,Head definition,modifier_concreteness\npear tart,"Sweet,\nand flat.",A pie.,"4,5"\n',
  );
  expect(definitions).toMatchObject([
    { term: "pear tart", text: "Sweet, and flat." },
    { term: "tart", text: "A pie." },
  ]);
  expect(concreteness).toMatchObject([{ term: "pear", value: 4.5 }]);
});

test("says what it left out or assumed", async () => {
  expect((await read("My list\ncompound,remark\npear tart,nice\n")).notes).toEqual([
    'list.csv, line 1: left out "My list", which stands above the header.',
    'list.csv: left out the column "remark".',
  ]);
  expect((await read("vorne,hinten\npear,tart\n")).notes).toEqual([
    'list.csv: found no header, so read "vorne hinten" as the first compound.',
  ]);
});

test.each([
  ["", "list.csv: the file holds no compounds."],
  ["compound\n", "list.csv: the file holds no compounds."],
  ["pear tart\n\nred pear tart\n", 'line 3: "red pear tart" has 3 words'],
  ['compound,definition\npear tart,"two\nlines"\nmoon,x\n', 'line 4: "moon" has 1 word'],
  ["modifier,head\n,tart\n", 'line 2: the row has only "tart"'],
  ["word1,word2\npear,\n", 'line 2: the row has only "pear"'],
  ["compound,modifier,head\npear tart,moon,tart\n", 'line 2: "moon" is not a part of "pear tart".'],
  ["compound,frequency\npear tart,1,5\n", 'line 2: "5" stands in column 3, which has no header.'],
  [
    "compound,category\npear tart,CX\nmoon boot,CC\n",
    'line 2: the category "CX" is not one of AA, AC, CA, CC.',
  ],
  ["compound,head concreteness\npear tart,45\n", "line 2: the concreteness 45 is off the scale of 1 to 5."],
  ["compound,freq,count\npear tart,1,2\n", 'line 1: the columns "freq" and "count" both look like'],
  ['compound\npear tart\n"plum tart\nmoon boot\n', "line 3: a quotation mark is not closed"],
  ["compound,rater,Note\npear tart,ann,4\n", "line 1: cannot tell what the columns"],
  ["pear tart,12\n", "line 1: cannot tell what the columns"],
  [`pear ${"t".repeat(200)}\n`, "is over the limit of 200 characters."],
  [Buffer.from("pear tart\ncafé table\n", "latin1"), "line 2: this line is not UTF-8 text."],
  [Buffer.from("PK\x03\x04\0\0"), "list.csv: this cannot be unpacked"],
  [Buffer.from("%PDF\0\0"), "list.csv: this is not a text file."],
])("refuses bad file %# with its line and cause", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("any jumble is either read whole or refused in words", async () => {
  const unit = fc.constantFrom(...'compound|modifier|head|freq|pear|tart|1|,|;|\t|\n|\n|"| |-|_'.split("|"));
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, maxLength: 25, size: "max" }), async (text) => {
      let compounds;
      try {
        compounds = (await read(text)).compounds;
      } catch (error) {
        expect(error).toMatchObject({ name: "LabError", message: expect.stringMatching(/^list\.csv/) });
        return;
      }
      expect(compounds.flatMap(({ compound, modifier, head }) => [compound, modifier, head])).not.toContain(
        "",
      );
    }),
    { numRuns: 1000 },
  );
});

test("markup stays text, and the summary points it out", async () => {
  const { compounds, notes } = await readContents({ "list.txt": "<b>pear tart</b>\nplum jam\n" });
  expect(compounds.map(({ compound }) => compound)).toEqual(["<b>pear tart</b>", "plum jam"]);
  expect(notes).toEqual([
    expect.stringContaining(
      '1 compound, and annotators will see it so: "<b>pear tart</b>" (list.txt, line 1)',
    ),
  ]);
});
