import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";

const read = (text, options) => readContents({ "ratings.csv": text }, options);
const listed = ({ ratingSets }) =>
  ratingSets.flatMap(({ judgements }) =>
    [...judgements].map(
      ({ subject, aspect, rater, value }) =>
        `${subject.compound ?? subject.term} ${aspect} ${rater} ${value}`,
    ),
  );
const judged = async (...args) => listed(await read(...args)).sort();

describe("reads the same judgements from", () => {
  test.each([
    [
      "rated words",
      "Compound,Constituent,Annotator,Rating\npear tart,pear,r1,0\npear tart,TART,r1,4\npear tart,pear,r2,5\n",
    ],
    [
      "aspects by name",
      "item;aspect;rater;value\npear_tart;Modifier;r1;0,0\npear-tart;head;r1;4\npear tart;mod;r2;5\n",
    ],
    [
      "roles in the column of words",
      "compound,const,worker,judgment\npear tart,modifier,r1,0\npear tart,head,r1,4\npear tart,modifier,r2,5\n",
    ],
    [
      "a rater's column with more to its name",
      "compound, constituent, anonymized_annotator_id, rating\npear tart, pear, r1, 0\npear tart, tart, r1, 4\npear tart, pear, r2, 5\n",
    ],
    ["positions", "mwe,position,subject,response\npear tart,1,r1,0\npear tart,2,r1,4\npear tart,1,r2,5\n"],
    [
      "a column for each aspect",
      "participant_id,compound,modifier rating,head rating\nr1,pear tart,0,4\nr2,pear tart,5,\n",
    ],
    ["bare aspects as columns", "rater,compound,modifier,head\nr1,pear tart,0,4\nr2,pear tart,5,NA\n"],
    ["a column for each rater", "compound,word,r1,r2,mean\npear tart,pear,0,5,2.5\npear tart,tart,4,,4\n"],
    ["a column for each rater and aspect", "modifier,head,r1_mod,r1_head,r2_mod,r2_head\npear,tart,0,4,5,\n"],
    ["no header", "pear tart,pear,r1,0\npear tart,tart,r1,4\npear tart,pear,r2,5\n"],
    [
      "a crowdsourcing log with stray quotation marks",
      'pear_tart_1\tr1\tX1\taccepted\t0\t\t"Odd\npear_tart_2\tr1\tX2\taccepted\t4\t1\t""so"" it is\npear_tart_1\tr2\tX3\taccepted\t5\npear_tart_2\tr2\tX4\trejected\t1\n',
    ],
    [
      "a crowdsourcing batch",
      "HITId,Title,WorkerId,AssignmentStatus,Input.compound,Input.word,Answer.score\nH1,Rate it,r1,Approved,pear tart,pear,0\nH2,Rate it,r1,Submitted,pear tart,tart,4\nH1,Rate it,r2,Approved,pear tart,pear,5\nH2,Rate it,r3,Rejected,pear tart,tart,0\n",
    ],
    [
      "a survey with a rater a row",
      "Timestamp,Participant,pear tart [pear],pear tart [tart]\n1/2/2026,r1,0 - not at all,4\n1/2/2026,r2,5 (fully),\n",
    ],
    [
      "a survey in capitals with a row of means",
      "RATER,PEAR TART: PEAR,PEAR TART: TART\nr1,0,4\nr2,5,\nMean,2.5,4\n",
    ],
    [
      "a survey with three header rows",
      'Status,Finished,ResponseId,pear_tart_mod,pear_tart_head\nResponse Type,Finished,Response ID,How literal is pear?,How literal is tart?\n"{""ImportId"":""status""}",x,x,x,x\nIP Address,True,r1,0,4\nIP Address,True,r2,5,\nSurvey Preview,True,r3,1,1\nIP Address,False,r4,2,\n',
    ],
    [
      "JSON Lines",
      ['"pear","rater":"r1","rating":0', '"tart","rater":"r1","rating":4', '"pear","rater":"r2","rating":5']
        .map((rest) => `{"compound":"pear tart","word":${rest}}`)
        .join("\r\n"),
    ],
  ])("%s", async (_, text) => {
    expect(await judged(text)).toEqual([
      "pear tart head r1 4",
      "pear tart modifier r1 0",
      "pear tart modifier r2 5",
    ]);
  });
});

test("a survey's questions are matched to known compounds where its own names say nothing", async () => {
  const text =
    "ResponseId,Q1_1,Q1_2\nResponse ID,How literal is each word in pear tart? - pear,How literal is each word in pear tart? - tart\nr1,3,4\n";
  expect(await judged(text, { known: ["pear tart"] })).toEqual([
    "pear tart head r1 4",
    "pear tart modifier r1 3",
  ]);
});

test("a closed compound is split by the words that were rated", async () => {
  const { compounds } = await read("compound,const,rater,rating\nLöwenzahn,Zahn,a,1\nLöwenzahn,Löwe,a,0\n", {
    language: "de",
  });
  expect(compounds).toMatchObject([{ compound: "Löwenzahn", modifier: "Löwe", head: "Zahn" }]);
});

test("the word head is a word in a column of words", async () => {
  const text = "compound,const,rater,rating\nhead cook,head,a,1\nhead cook,cook,a,5\n";
  expect(await judged(text)).toEqual(["head cook head a 5", "head cook modifier a 1"]);
  expect(await judged(text.replace(/head cook,cook.*/, ""))).toEqual(["head cook modifier a 1"]);
});

test("a first word is the head where the columns say so", async () => {
  const text = "compound,head,modifier,rater,word1 rating\ncarte postale,carte,postale,a,4\n";
  expect(await judged(text, { language: "fr" })).toEqual(["carte postale head a 4"]);
});

test("counts what it skips and says what it assumes", async () => {
  const { notes } = await read(
    "compound,rater,rating,status\npear tart,a,,counted\npear tart,b,3,surplus\npear tart,c,2,counted\n",
  );
  expect(notes).toEqual([
    "Skipped 1 blank rating.",
    'Left out 1 row with the status "surplus".',
    expect.stringContaining("as being about the whole phrase"),
  ]);
});

test("takes unknown columns, unnamed raters, an aspect and a scale when told", async () => {
  const options = { as: "judgements", aspect: "head", scale: "1-7" };
  expect(
    await judged("Wort,Urteil\npear tart,7\npear tart,7\n", {
      ...options,
      map: { Wort: "compound", rating: "2" },
    }),
  ).toEqual(["pear tart head unnamed 1 7", "pear tart head unnamed 2 7"]);
  expect(await judged("id,compound,left rater,right rater\n1,pear tart,6,1\n", options)).toEqual([
    "pear tart head left rater 6",
    "pear tart head right rater 1",
  ]);
});

const HEADER = "compound,constituent,rater,rating\npear tart,pear,a,1\n";
test.each([
  [`${HEADER}pear tart,pear,b,55`, "line 3: the rating 55 is off the scale of 0 to 5."],
  [`${HEADER}pear tart,pear,b,high`, 'line 3: the rating "high" is not a number.'],
  [`${HEADER}pear tart,moon,b,1`, 'line 3: "moon" is neither the modifier nor the head of "pear tart".'],
  [`${HEADER}pear tart,,b,1`, 'line 3: the row does not say which part of "pear tart" is meant.'],
  [`${HEADER}pear tart,pear,,1`, "line 3: the row names no rater."],
  [`${HEADER}red pear tart,pear,a,1`, 'line 3: "red pear tart" has 3 words'],
  [`${HEADER}tom tom,tom,a,1`, 'line 3: "tom" is both the modifier and the head'],
  [
    "compound,rater,rating,status\npear tart,a,1,pondering",
    'line 2: cannot tell whether a row with the status "pondering" counts.',
  ],
  [
    "compound,rater,rating,judgement\npear tart,a,1,2",
    'line 1: the columns "rating" and "judgement" both look like the rating.',
  ],
  [
    "source,compound,rater,rating\nrecruited,pear tart,a,1\nsimulated,pear tart,b,1",
    "line 3: simulated and real raters",
  ],
  ["compound,rater,rating\n", "the file holds no ratings."],
])("refuses bad file %# with its line and cause", async (text, message) => {
  await expect(judged(text)).rejects.toThrow(message);
});

test("judgements are the same however the table is saved", async () => {
  const row = fc.record({
    compound: fc.constantFrom("pear tart", "null café", "true constructor"),
    aspect: fc.constantFrom("modifier", "head", "phrase"),
    rater: fc.constantFrom("NA", "7", 'a "b", c; d', "=1+1", "rater"),
    rating: fc.nat(10).map((halves) => halves / 2),
  });
  const saving = fc.record({
    columns: fc.shuffledSubarray(["compound", "aspect", "rater", "rating"], { minLength: 4 }),
    delimiter: fc.constantFrom(",", ";", "\t"),
    newline: fc.constantFrom("\n", "\r\n", "\r"),
    quotes: fc.boolean(),
    mark: fc.constantFrom(".", ","),
    title: fc.constantFrom("", "Spring ratings\n\n"),
    accents: fc.constantFrom("NFC", "NFD"),
    encoding: fc.constantFrom("utf8", "utf16le"),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { minLength: 1 }),
      saving,
      async (rows, { mark, title, accents, encoding, ...dialect }) => {
        const written = rows.map((row) => ({ ...row, rating: String(row.rating).replace(".", mark) }));
        const text = `\ufeff${title}${Papa.unparse(written, { ...dialect, escapeFormulae: true })}`.normalize(
          accents,
        );
        expect(listed(await read(Buffer.from(text, encoding)))).toEqual(
          rows.map(({ compound, aspect, rater, rating }) => `${compound} ${aspect} ${rater} ${rating}`),
        );
      },
    ),
    { numRuns: 300 },
  );
});

test("rows marked in a column named excluded do not count", async () => {
  const text = "compound,rater,rating,excluded\npear tart,a,3,TRUE\npear tart,b,1,FALSE\npear tart,c,2,\n";
  const { ratingSets, notes } = await readContents({ "raw.csv": text });
  expect([...ratingSets[0].judgements].map(({ rater }) => rater)).toEqual(["b", "c"]);
  expect(notes).toContain('Left out 1 row with the status "excluded: TRUE".');
});
