import fc from "fast-check";
import { expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";

const LIST =
  "compound,set,block\npear tart,Main,1\nmoon boot,pilot,1.0\nsnail lamp,main,2\nnot a valid one,,2\n";
const listCompounds = ({ compounds }) => compounds.map(({ compound }) => compound);
const read = (...where) => readContents({ "t.csv": LIST }, { where });

test.each([
  [["set=main"], ["pear tart", "snail lamp"]],
  [["SET = main", "block=1"], ["pear tart"]],
  [
    ["set=pilot", "set=main", "3=1"],
    ["pear tart", "moon boot"],
  ],
])("%j keeps %j, and other rows are not validated", async (where, expected) => {
  expect(listCompounds(await read(...where))).toEqual(expected);
});

test("the summary counts the rows left out", async () => {
  expect((await read("set=main")).notes).toContain('Left out 2 rows not matching "set=main".');
});

test.each([
  [["sett=main"], 'there is no column "sett". The columns are "compound", "set", "block".'],
  [["set=mian"], 'no row matches "set=mian". The column holds "Main", "pilot", "main", "".'],
  [["set=main", "set=pliot"], 'no row matches "set=pliot"'],
  [["set=pilot", "block=2"], 'No row matches all of "set=pilot", "block=2".'],
  [["main"], "must be COLUMN=VALUE"],
])("%j is rejected", async (where, message) => {
  await expect(async () => read(...where)).rejects.toThrow(message);
});

test("a table without the column is read whole, and one without a match is left out", async () => {
  const files = { "a.csv": LIST, "b.txt": "fog horn\n", "c.csv": "compound,set\nfog lamp,pilot\n" };
  const bundle = await readContents(files, { where: ["set=main"] });
  expect(listCompounds(bundle)).toEqual(["pear tart", "snail lamp", "fog horn"]);
  expect(bundle.notes).toContain('Did not filter 1 table without the column "set": b.txt.');
});

test("filtering judgements equals deleting the other rows", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(5), fc.boolean())), async (ratings) => {
      const rows = [[3, true], ...ratings].map(([value, isMain], index) => ({
        value,
        isMain,
        rater: `p${index}`,
      }));
      const lines = rows.map(
        ({ value, isMain, rater }) => `pear tart,${rater},${value},${isMain ? "main" : "pilot"}`,
      );
      const text = ["compound,rater,rating,set", ...lines].join("\n");
      const { ratingSets } = await readContents({ "t.csv": text }, { where: ["set=main"] });
      expect([...ratingSets[0].judgements].map(({ rater, value }) => [rater, value])).toEqual(
        rows.filter(({ isMain }) => isMain).map(({ rater, value }) => [rater, value]),
      );
    }),
    { numRuns: 30 },
  ));
