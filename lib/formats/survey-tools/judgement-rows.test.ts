import { expect, test } from "vitest";
import { readJudgementLines } from "@/test-support/read-judgements";

const LONG = "compound,constituent,rater,rating";
const EXPECTED = ["moon boot, head, a, 5", "moon boot, modifier, a, 1"];
const COUNTED = "moon boot,moon,a,1\nmoon boot,boot,a,5";

test.each([
  [
    "a rater marked as excluded",
    `${LONG}\n${COUNTED}\nmoon boot,moon,b_excluded,0\nmoon boot,boot,EXCLUDED c,0`,
    "2 rows of raters whose id marks them as excluded",
  ],
  [
    "an exclusion reason",
    `${LONG},exclusion_reason\n${COUNTED}\nmoon boot,moon,b,0,too fast`,
    '1 row with the status "exclusion_reason: too fast"',
  ],
  [
    "a practice block",
    `${LONG},block\n${COUNTED}\npear tart,pear,a,0,Practice 1`,
    "1 row of practice trials",
  ],
  ["a practice flag", `${LONG},is_practice\n${COUNTED}\npear tart,pear,a,0,TRUE`, "1 row of practice trials"],
  ["a catch trial", `${LONG},condition\n${COUNTED}\npear tart,pear,a,0,catch`, "1 row of attention checks"],
  [
    "an attention check as an item",
    `${LONG}\n${COUNTED}\nAttention check,check,a,3`,
    "1 row of attention checks",
  ],
  [
    "instructions",
    `${LONG}\nRate each word from 0 to 5\n,,a\n${COUNTED}\nEND OF FILE`,
    "3 rows with no rated compound",
  ],
  [
    "an excluded respondent",
    "id,moon_boot_mod,moon_boot_head\na,1,5\nb (excluded),0,0",
    "1 row of raters whose id marks them",
  ],
  [
    "an attention check as a column",
    "rater,moon boot [moon],moon boot [boot],Attention check [check]\na,1,5,2",
    "1 column of attention checks",
  ],
])("leaves out %s", async (_, content, note) => {
  const { lines, notes, compounds } = await readJudgementLines(content);
  expect(lines).toEqual(EXPECTED);
  expect(compounds).toEqual(["moon boot"]);
  expect(notes).toContainEqual(expect.stringContaining(`Left out ${note}`));
});

test("leaves out the column of an excluded rater", async () => {
  const { lines } = await readJudgementLines(
    "compound,word,a,b_excluded\nmoon boot,moon,1,0\nmoon boot,boot,5,0",
    { as: "judgements" },
  );
  expect(lines).toEqual(EXPECTED);
});

test("compounds that resemble checks and practice items count", async () => {
  const { compounds } = await readJudgementLines(
    `${LONG}\nreality check,check,a,1\npractice room,room,a,5\nattention span,span,a,3`,
  );
  expect(compounds).toEqual(["reality check", "practice room", "attention span"]);
});

test("a rating without a compound is an error outside a tool's log", async () => {
  await expect(readJudgementLines(`${LONG}\n${COUNTED}\n,moon,b,3`)).rejects.toThrow(
    "line 4: the row has no compound",
  );
});

test('a column that is mostly "I don\'t know" keeps its ratings', async () => {
  const { lines } = await readJudgementLines(
    "rater,moon boot: moon,moon boot: boot\na,1,5\nb,I don't know,\nc,I don’t know,",
  );
  expect(lines).toEqual(EXPECTED);
});

test("a question answered in words is reported, and a comment on a question is left out", async () => {
  await expect(readJudgementLines("rater,moon boot: moon,moon boot: boot\na,1,Very much")).rejects.toThrow(
    'line 2, column 3: the rating "Very much" is not a number',
  );
  const header = 'rater,moon boot: moon,moon boot: boot,"Explain ""boot"" in ""moon boot"""';
  expect((await readJudgementLines(`${header}\na,1,5,It is one`)).lines).toEqual(EXPECTED);
});

test("answers held as JSON are read from any table", async () => {
  const { lines } = await readJudgementLines(
    'rater,compound,answers\na,moon boot,"{""modifier"":1,""head"":5}"',
  );
  expect(lines).toEqual(EXPECTED);
});

test("questions are found below a title", async () => {
  const { lines } = await readJudgementLines("Spring wave\nid,moon boot: moon,moon boot: boot\na,1,5");
  expect(lines).toEqual(EXPECTED);
});

test("a survey can be filtered, reversed and read without its invalid cells", async () => {
  const content = "rater,native,moon boot: moon,moon boot: boot\na,yes,4,0\nb,no,1,1\nc,yes,9,";
  await expect(readJudgementLines(content)).rejects.toThrow(
    "line 4, column 3: the rating 9 is off the scale",
  );
  const { lines } = await readJudgementLines(content, {
    where: ["native=yes"],
    reverseScale: true,
    skipInvalid: true,
  });
  expect(lines).toEqual(EXPECTED);
});
