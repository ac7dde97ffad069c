import { describe, expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";
import { readJudgementLines } from "@/test-support/read-judgements";
import { SURVEY_EXPORTS } from "@/test-support/survey-exports";
import { SURVEY_TOOLS } from "./registry";

const findExport = (tool, variant) =>
  SURVEY_EXPORTS.find((entry) => entry[0] === tool && entry[1] === variant)[2];

test("every tool has a sample export", () => {
  expect(new Set(SURVEY_EXPORTS.map(([tool]) => tool))).toEqual(
    new Set(SURVEY_TOOLS.map(({ name }) => name)),
  );
});

test.each(SURVEY_EXPORTS)("%s (%s) gives the ratings of its two respondents", async (tool, _, content) => {
  const bundle = await readContents({ export: content });
  const ratingsByRater = {};
  for (const { rater, subject, aspect, value } of bundle.ratingSets[0].judgements)
    (ratingsByRater[rater] ??= []).push(`${subject.compound} ${aspect} ${value}`);
  expect(Object.values(ratingsByRater).map((ratings) => ratings.sort())).toEqual([
    ["moon boot head 5", "moon boot modifier 1"],
    ["moon boot head 4", "moon boot modifier 2"],
  ]);
  expect(bundle.compounds.map(({ compound }) => compound)).toEqual(["moon boot"]);
  expect(bundle.definitions).toEqual([]);
  expect(bundle.notes).toContainEqual(expect.stringContaining(`Read as an export from ${tool}: export.`));
});

test("the notes say what was left out and why", async () => {
  const { notes } = await readJudgementLines(findExport("Qualtrics", "numeric, three header rows"));
  expect(notes).toEqual([
    'export.csv: left out the column "Q2".',
    'Read as an export from Qualtrics: export.csv. Left out 1 column of metadata: "IPAddress".',
    "Left out 1 row that Qualtrics marks as test data.",
    "Left out 1 row that Qualtrics marks as unfinished.",
    "Left out 1 row that Qualtrics marks as spam.",
  ]);
});

describe("a Qualtrics export", () => {
  const HEADER = "StartDate,Status,ResponseId,PROLIFIC_PID,moon_boot_mod,moon_boot_head\n";

  test("of mostly previews stops and says why", async () => {
    await expect(readJudgementLines(`${HEADER}1,1,R_a,,1,1\n2,1,R_b,,1,1\n3,0,R_c,,1,1`)).rejects.toThrow(
      "drop 4 of its 6 ratings: 4 in rows that Qualtrics marks as a preview",
    );
  });

  test("with an unknown status is rejected", async () => {
    await expect(readJudgementLines(`${HEADER}1,256,R_a,,1,1`)).rejects.toThrow(
      'line 2: cannot tell whether a row with the status "256" counts',
    );
  });

  test("counts a person's first submission, and falls back to the response id", async () => {
    const { lines, notes } = await readJudgementLines(
      `${HEADER}1,0,R_a,p1,1,\n2,0,R_b,p1,3,\n3,0,R_c,{{%PROLIFIC_PID%}},2,\n4,0,R_d,p1,,4`,
    );
    expect(lines).toEqual([
      "moon boot, head, p1, 4",
      "moon boot, modifier, R_c, 2",
      "moon boot, modifier, p1, 1",
    ]);
    expect(notes).toContain("Left out 1 row in which a participant answered the same questions again.");
  });

  test("concatenated with a later download repeats no header row as data", async () => {
    const content = findExport("Qualtrics", "numeric, three header rows");
    const { lines } = await readJudgementLines(`${content}\r\n${content}`);
    expect([...new Set(lines)]).toEqual((await readJudgementLines(content)).lines);
  });

  test("with numbered questions is read through a mapping", async () => {
    const content = "StartDate,Status,ResponseId,Q1,Q2\n1,0,R_a,1,5";
    await expect(readJudgementLines(content)).rejects.toThrow(
      'cannot tell which columns of this Qualtrics export hold the ratings ("Q1", "Q2")',
    );
    const { lines } = await readJudgementLines(content, {
      map: { Q1: "moonboot: moon", 5: "moonboot:boot" },
    });
    expect(lines).toEqual(["moonboot, head, R_a, 5", "moonboot, modifier, R_a, 1"]);
  });
});

test("an export whose ratings cannot be placed is not imported as a list of compounds", async () => {
  const content =
    'rt,trial_type,subject,compound,response\n1,survey-likert,a,moon boot,"{""Q0"":1,""Q1"":5}"';
  await expect(readJudgementLines(content)).rejects.toThrow(
    'this jsPsych export hold the ratings ("Q0", "Q1")',
  );
  const { lines } = await readJudgementLines(content, { map: { Q0: "modifier-rating", Q1: "head-rating" } });
  expect(lines).toEqual(["moon boot, head, a, 5", "moon boot, modifier, a, 1"]);
});

test("a Google Forms quiz is recognised wherever its timestamp stands", async () => {
  const { lines } = await readJudgementLines(
    "rater,moon boot [moon],moon boot [moon] [Score],Timestamp\na,3,0,5/1/26 9:00",
  );
  expect(lines).toEqual(["moon boot, modifier, a, 3"]);
});

test("a timestamp column alone does not make a table a Google Forms export", async () => {
  const { compounds, notes } = await readContents({
    "list.csv": "Timestamp,compound,frequency\n2026-05-01,moon boot,3",
  });
  expect(compounds).toMatchObject([{ compound: "moon boot", frequency: 3 }]);
  expect(notes.join()).not.toContain("Google");
});

test("a tool's metadata is left out of other kinds of table too", async () => {
  const content = "HITId,Description,WorkerId,Input.compound\nH1,Rate two words,W1,moon boot";
  expect(await readContents({ "batch.csv": content }, { as: "compounds" })).toMatchObject({
    compounds: [{ compound: "moon boot" }],
    definitions: [],
  });
});
