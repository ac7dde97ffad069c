import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";
import { IMPORT_LIMITS } from "./limits";

const read = (text, options) => readContents({ "t.csv": text }, options);
const readError = (text, options) =>
  read(text, options).then(
    () => "no error",
    ({ message }) => message,
  );
const listLineNumbers = (text) => [...text.matchAll(/^t\.csv, line (\d+)/gm)].map(([, line]) => Number(line));

/** The bundle's records without their locations. */
const summarize = ({ ratingSets, notes: _notes, ...rest }) =>
  JSON.stringify(
    [rest, ratingSets.map((set) => ({ ...set, judgements: [...set.judgements] }))],
    (key, value) => (key === "at" ? undefined : value),
  );

const KNOWN = ["pear tart", "moon boot", "snail lamp"];
const CASES = [
  {
    kind: "compounds",
    header: "compound,frequency",
    valid: ["pear tart,3", "moon boot,4", "snail lamp,"],
    invalid: ["red pear tart,1", "fog horn,many", "fog lamp,1,2", "???,1"],
  },
  {
    kind: "judgements",
    header: "compound,constituent,rater,rating",
    valid: ["pear tart,pear,a,5", "pear tart,tart,a,4", "moon boot,boot,b,0"],
    invalid: [
      "fog horn,fog,a,55",
      "fog lamp,cat,a,1",
      "red pear tart,red,a,1",
      "pear tart,pear,,2",
      "pear tart,,c,2",
    ],
  },
  {
    kind: "means",
    header: "compound,modifier_mean,head_mean,n",
    valid: ["pear tart,4.5,4,9", "moon boot,1,,9"],
    invalid: ["fog horn,1,9,9", "red pear tart,1,1,9", "fog lamp,1,1,0.5"],
  },
  {
    kind: "predictions",
    header: "compound,aspect,prediction",
    valid: ["pear tart,head,0.5", "moon boot,modifier,0.1"],
    invalid: ["snail lamp,head,high", "snail lamp,tail,0.3"],
    known: KNOWN,
  },
  {
    kind: "concreteness",
    header: "word,concreteness",
    valid: ["pear,4.9", "boot,4"],
    invalid: ["moon,49", ",3"],
    known: KNOWN,
  },
  {
    kind: "definitions",
    header: "term,definition",
    valid: ["pear,a sweet fruit", "boot,a tall shoe"],
    invalid: [",of nothing", `moon,${"x".repeat(IMPORT_LIMITS.textLength + 1)}`],
    known: KNOWN,
  },
];

describe.each(CASES)("$kind", ({ kind, header, valid, invalid, known }) => {
  const rowsArbitrary = fc
    .subarray(invalid, { minLength: 1 })
    .chain((some) => fc.shuffledSubarray([...valid, ...some], { minLength: valid.length + some.length }));
  const toFile = (rows) => [header, ...rows].join("\n");
  const listInvalidLines = (rows) => rows.flatMap((row, index) => (invalid.includes(row) ? [index + 2] : []));
  const options = { as: kind, known };

  test("one error lists exactly the invalid rows, in order", () =>
    fc.assert(
      fc.asyncProperty(rowsArbitrary, async (rows) => {
        expect(listLineNumbers(await readError(toFile(rows), options))).toEqual(listInvalidLines(rows));
      }),
      { numRuns: 25 },
    ));

  test("skipInvalid equals deleting the invalid rows, and lists them", () =>
    fc.assert(
      fc.asyncProperty(rowsArbitrary, async (rows) => {
        const skipped = await read(toFile(rows), { ...options, skipInvalid: true, allowDropped: true });
        const clean = await read(toFile(rows.filter((row) => valid.includes(row))), options);
        expect(summarize(skipped)).toBe(summarize(clean));
        expect(listLineNumbers(skipped.notes.join("\n"))).toEqual(listInvalidLines(rows));
      }),
      { numRuns: 25 },
    ));
});

test("the error counts every invalid row within a bounded length, and the summary lists 100", async () => {
  const text = `compound,mean\n${"pear tart,9\n".repeat(1500)}moon boot,1`;
  const listFirstLines = (length) => Array.from({ length }, (_, index) => index + 2);
  const message = await readError(text);
  const lineNumbers = listLineNumbers(message);
  expect(message).toMatch(/^t\.csv: found 1,500 invalid rows\. .*"skipInvalid"/);
  expect(message.length).toBeLessThan(5000);
  expect(message.match(/state the file's scale/g)).toHaveLength(1);
  expect(lineNumbers.length).toBeGreaterThan(60);
  expect(lineNumbers).toEqual(listFirstLines(lineNumbers.length));
  expect(message).toContain(`and ${(1500 - lineNumbers.length).toLocaleString("en")} more.`);

  const { notes } = await read(text, { skipInvalid: true, allowDropped: true });
  expect(listLineNumbers(notes.join("\n"))).toEqual(listFirstLines(100));
});

test("reading stops at the limit of invalid rows, also with skipInvalid", async () => {
  const text = `compound,rater,rating\n${"pear tart,a,9\n".repeat(IMPORT_LIMITS.invalidRows + 1)}`;
  await expect(read(text, { skipInvalid: true })).rejects.toMatchObject({ code: "too-large" });
});

test("invalid rows of several files are reported together", async () => {
  const files = { "a.txt": "pear tart\nred pear tart\n", "b.csv": "compound,mean\npear tart,9\n" };
  await expect(readContents(files)).rejects.toThrow(/a\.txt, line 2.*\nb\.csv, line 2/);
});

test("skipInvalid does not turn a file without a valid row into an empty import", async () => {
  await expect(read("compound\nred pear tart\n", { skipInvalid: true })).rejects.toThrow("red pear tart");
  await expect(
    read("compound,mean\npear tart,9\n", { skipInvalid: true, allowDropped: true }),
  ).rejects.toThrow("line 2: the mean 9");
});

describe("dropped ratings", () => {
  const STATUSES =
    "compound,rater,rating,status\npear tart,a,5,approved\npear tart,b,1,rejected\npear tart,c,1,rejected\n";
  const countJudgements = ({ ratingSets }) => [...ratingSets[0].judgements].length;

  test("a majority stops the import with the reason, unless allowed", async () => {
    expect(await readError(STATUSES)).toMatch(/would drop 2 of its 3 ratings: 2 .*rejected.*"allowDropped"/);
    expect(countJudgements(await read(STATUSES, { allowDropped: true }))).toBe(1);
  });

  test("exactly half is no majority", async () => {
    expect(countJudgements(await read(`${STATUSES}pear tart,d,4,approved\n`))).toBe(2);
  });

  test("skipInvalid on the wrong scale stops", async () => {
    const text = "compound,mean\npear tart,6.5\nmoon boot,7\nsnail lamp,2\n";
    expect(await readError(text, { skipInvalid: true })).toMatch(
      /would drop 2 of its 3 ratings: 2 in invalid rows[^]*line 2: the mean 6.5 is off the scale/,
    );
  });

  test("filtered rows, blanks and missing answers are not dropped ratings", async () => {
    expect(countJudgements(await read(STATUSES, { where: ["status=approved"] }))).toBe(1);
    const sparse = "compound,rater1,rater2,rater3,rater4\npear tart,5,,-99,I don't know\nmoon boot,,,NA,2\n";
    expect(countJudgements(await read(sparse))).toBe(2);
  });
});
