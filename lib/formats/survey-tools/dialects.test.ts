import { expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";
import { readJudgementLines } from "@/test-support/read-judgements";

const LONG_HEADER = "participant,compound,constituent,rating";
const QUESTIONS = "pear tart [pear],pear tart [tart]";

/** The ratings of `lines`, in ascending order. */
async function readRatings(...lines) {
  const { ratingSets } = await readContents({ "export.csv": lines.join("\n") });
  return ratingSets.flatMap(({ judgements }) => [...judgements].map(({ value }) => value)).sort();
}

test.each([
  ["exclusion", "0", "1"],
  ["exclude_participant", "FALSE", "TRUE"],
  ["Excluded?", "", "failed attention check"],
  ["excluded", "nein", "ja"],
  ["ausgeschlossen", "", "x"],
  ["rater_status", "student", "excluded"],
  ["note", "fast", "Excluded: too fast"],
  ["Block", "Hauptteil", "Übungsblock"],
  ["trial_kind", "main", "practice"],
  ["stim_type", "target", "catch"],
  ["trial", "1", "practice1"],
  ["attention_check", "FALSE", "TRUE"],
  ["task", "compositionality", "familiarity"],
  ["catch_trial", "0", "1"],
  ["passed_attention_check", "TRUE", "FALSE"],
  ["failed_attention_check", "0", "1"],
])("the column %s retains a row with %j and excludes one with %j", async (column, retained, excluded) => {
  const rows = [
    `a,pear tart,pear,4,${retained}`,
    `b,pear tart,pear,0,${excluded}`,
    `c,pear tart,pear,5,${retained}`,
  ];
  expect(await readRatings(`${LONG_HEADER},${column}`, ...rows)).toEqual([4, 5]);
});

test.each([
  ["Qualtrics without dates", [`ResponseId,Status,${QUESTIONS}`, "R_a,0,4,5", "R_b,1,0,0"]],
  ["Qualtrics without ids", [`EndDate,Status,${QUESTIONS}`, "2026-01-01,0,4,5", "2026-01-02,1,0,0"]],
  [
    "Qualtrics with the lab's own statuses",
    [`ResponseId,Status,${QUESTIONS}`, "R_a,accepted,4,5", "R_b,rejected,0,0"],
  ],
  [
    "Qualtrics with the display order",
    [
      "StartDate,ResponseId,Q1_1,Q1_2,Q1_DO_1",
      "Start Date,Response ID,pear tart - pear,pear tart - tart,pear tart - Display Order - pear",
      "2026-01-01,R_a,4,5,2",
    ],
  ],
  [
    "MTurk without HIT columns",
    [
      "WorkerId,Input.compound,Answer.modifier,Answer.head,Approve,Reject",
      "A,pear tart,4,5,x,",
      "B,pear tart,0,0,,Random",
    ],
  ],
  [
    "MTurk without its status column",
    [
      "HITId,WorkerId,RejectionTime,Input.compound,Answer.modifier,Answer.head",
      "h,A,,pear tart,4,5",
      "h,B,Mon Jan 5,pear tart,0,0",
    ],
  ],
  [
    "LimeSurvey in Italian",
    [`ID risposta,Data invio,Ultima pagina,${QUESTIONS}`, "1,2026-01-01,1,4,5", "2,,0,0,"],
  ],
  [
    "a Python dictionary",
    ["rater,compound,response", `a,pear tart,"{'modifier': 4, 'head': 5, 'why': None}"`],
  ],
  ["JSON in a column named data", ["rater,compound,data", 'a,pear tart,"{""modifier"": 4, ""head"": 5}"']],
  ["labels without punctuation", [`Timestamp,${QUESTIONS}`, "1/1/26 9:00,4 Somewhat,5 Very much"]],
  ["a row of averages", [`Timestamp,${QUESTIONS}`, "1/1/26 9:00,4,5", "Average rating,4,5"]],
  [
    "instructions and checks in place of compounds",
    [
      LONG_HEADER,
      "a,Instructions",
      "a,pear tart,pear,4",
      "a,catch_1,,0",
      "a,Please select 3,,3",
      "a,pear tart,tart,5",
      "-- end of file --",
    ],
  ],
])("reads only the real ratings of %s", async (_, lines) => {
  expect(await readRatings(...lines)).toEqual([4, 5]);
});

test("a rater's column that is mostly text is not dropped", async () => {
  const createFile = (answer) =>
    `compound,constituent,r1,r2,r3\npear tart,pear,4,5,${answer}\npear tart,tart,4,5,${answer}\nmoon boot,boot,1,2,3`;
  expect((await readJudgementLines(createFile("never heard of it"))).lines).toContain(
    "moon boot, head, r3, 3",
  );
  await expect(readJudgementLines(createFile("nie wiem"))).rejects.toThrow(/"nie wiem" is not a number/);
});

test("rows of averages are not compounds", async () => {
  const content =
    "compound,head_mean\npear tart,4\nmoon boot,2\naverage score,1\nMean rating,3\nColumn total,6\nsnail lamp,2\nbank holiday,1";
  const { compounds } = await readContents({ "means.csv": content });
  expect(compounds.map(({ compound }) => compound)).toEqual([
    "pear tart",
    "moon boot",
    "average score",
    "snail lamp",
    "bank holiday",
  ]);
});

test("an attention check in a table of means is not a compound", async () => {
  const { compounds } = await readContents({
    "means.csv": "compound,head_mean\npear tart,4\nAttention check,3",
  });
  expect(compounds.map(({ compound }) => compound)).toEqual(["pear tart"]);
});

test("a prediction of -99999 is missing", async () => {
  const content = "compound,aspect,prediction\npear tart,head,-99999\nmoon boot,head,0.2";
  const { predictionSets } = await readContents({ "run.csv": content });
  expect(predictionSets[0].predictions.map(({ score }) => score)).toEqual([0.2]);
});

test("a column named lng with two languages stops the import", async () => {
  const content = "lng,compound,mean\nen,pear tart,4\nfr,carte bleue,3";
  await expect(readContents({ "means.csv": content })).rejects.toThrow(/more than one language/);
});

test("an unlabelled row of averages is no respondent, and a respondent with half points is one", async () => {
  const lines = [`participant,${QUESTIONS}`, "a,4,1", "b,5,1"];
  expect(await readRatings(...lines, ",4.5,1")).toEqual([1, 1, 4, 5]);
  expect(await readRatings(...lines, "c,4.5,3")).toEqual([1, 1, 3, 4, 4.5, 5]);
});
