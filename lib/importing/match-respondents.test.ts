import fc from "fast-check";
import { expect, test } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { EXPORTS } from "@/lib/exporting/export-tables";
import { exportEverything } from "@/test-support/export-everything";
import { scratchFile } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { importPaths } from "./import-paths";

useLab();

const QUESTIONS = "moon boot: moon,moon boot: boot";
let datasetCount = 0;

/** Runs one import for each of `imports`, a file's content or a list of them. Returns the head's rater count after each. */
async function importInTurn(...imports) {
  const dataset = `survey ${++datasetCount}`;
  const raterCounts = [];
  for (const contents of imports) {
    const paths = [contents].flat().map((content, index) => scratchFile(`responses ${index}`, content));
    const summary = await importPaths("/", paths, { dataset });
    raterCounts.push((await EXPORTS.gold(summary.dataset.id, {})).find(({ aspect }) => aspect === "head").n);
  }
  return raterCounts;
}

const createFile = (idColumn, ...rows) => [[idColumn, QUESTIONS].filter(Boolean).join(), ...rows].join("\n");
const FIRST_ROWS = [
  "2026/05/02 1:00:05 PM GMT+2,1,5",
  "2026/05/02 1:00:05 PM GMT+2,2,4",
  "2026/05/02 1:00:40 PM GMT+2,2,4",
];
const FIRST = createFile("Timestamp", ...FIRST_ROWS);
const SECOND = `${FIRST}\n2026/05/02 1:00:59 PM GMT+2,2,4`;

test.each([
  ["a second download", [FIRST, SECOND, SECOND, FIRST], [3, 4, 4, 4]],
  ["two downloads in one import", [[SECOND, FIRST]], [4]],
  ["two downloads pasted together", [`${FIRST}\n${SECOND}`], [4]],
  [
    "a download that a spreadsheet sorted and saved without seconds",
    [
      FIRST,
      createFile(
        "Timestamp",
        "02.05.26 13:00,2,4",
        "02.05.26 13:00,2,4",
        "02.05.26 13:00,1,5",
        "03.05.26 09:00,1,5",
      ),
    ],
    [3, 4],
  ],
  [
    "a download with another question",
    [
      FIRST,
      `Timestamp,${QUESTIONS},pear tart: tart\n${FIRST_ROWS.join("\n")}\n2026/05/03 1:00:00 PM GMT+2,1,5,3`,
    ],
    [3, 4],
  ],
  [
    "another batch in the same minute",
    [FIRST, createFile("Timestamp", "2026/05/02 1:00:05 PM GMT+2,0,0")],
    [3, 4],
  ],
  ["another batch with the same answers", [FIRST, FIRST.replaceAll("05/02", "05/09")], [3, 6]],
  [
    "batches whose ids restart",
    [createFile("id", "1,1,5", "2,2,4"), createFile("id", "1,0,0", "2,3,3", "3,1,5")],
    [2, 5],
  ],
  [
    "downloads with serial ids",
    [createFile("id", "1,1,5", "2,2,4"), createFile("id", "3,1,5", "2,2,4", "1,1,5")],
    [2, 3],
  ],
  [
    "batches without identifiers",
    [createFile("", "1,5", "2,4"), createFile("", "1,5", "3,3"), createFile("", "1,5", "2,4")],
    [2, 4, 4],
  ],
  [
    "downloads without identifiers",
    [createFile("", "1,5", "1,5"), createFile("", "1,5", "1,5", "1,5")],
    [2, 3],
  ],
  [
    "a sorted download without identifiers",
    [createFile("", "4,1", "3,2", "2,3", "1,4"), createFile("", "0,0", "1,4", "2,3", "3,2", "4,1")],
    [4, 5],
  ],
  [
    "an email address in another case",
    [
      createFile("Timestamp,Username", "1/5/26 9:00,a@example.org,1,5"),
      createFile("Timestamp,Username", "46143.375,A@example.org,1,5"),
    ],
    [1, 1],
  ],
  ...[
    ["2026/05/01 11:00:05 PM GMT-12", "2026/05/01 11:00:40 PM GMT-12"],
    ["2026-05-02T16:30:05+05:30", "2026-05-02T16:30:40+05:30"],
    ["2 May 2026 13:00", "2 May 2026 13:00"],
    ["2026. 5. 2 오후 1:00:05", "2026. 5. 2 오후 1:00:40"],
    ["2.5.2026 klo 14.00.05", "2.5.2026 klo 14.00.40"],
    ["1777719605", "1777719640"],
    ["2026-05-02", "2026-05-02"],
  ].map(([early, late]) => [
    `a download with timestamps such as ${early}`,
    [FIRST, createFile("Timestamp", `${early},1,5`, `${early},2,4`, `${late},2,4`, `${late},0,0`), FIRST],
    [3, 4, 4],
  ]),
  [
    "another batch an hour later in which one respondent has the same answers",
    [FIRST, createFile("Timestamp", "2026/05/02 14:00,1,5", "2026/05/02 14:07,0,0")],
    [3, 5],
  ],
  // A rater column stores the names that earlier releases gave to respondents.
  ...[
    ["timestamps", SECOND],
    ["no identifiers", createFile("", "1,5", "2,4", "2,4", "2,4")],
    ["emails", createFile("Email", "a@x.org,1,5", "b@x.org,2,4", "c@x.org,2,4", "d@x.org,2,4")],
  ].map(([name, download]) => [
    `a download with ${name} whose respondents are stored by file and line`,
    [
      createFile("rater", '"f.csv, line 2",1,5', '"f.csv, line 3",2,4', '"f.csv, line 4",2,4'),
      download,
      download,
    ],
    [3, 4, 4],
  ]),
  [
    "another batch after respondents who are stored by file and line",
    [createFile("rater", '"f.csv, line 2",0,1', '"f.csv, line 3",2,4'), FIRST],
    [2, 5],
  ],
  [
    "a download with emails whose respondents are stored by response id",
    [
      createFile("ResponseId", "R_a,1,5"),
      createFile("ResponseId,Email", "R_a,a@x.org,1,5", "R_b,b@x.org,1,5"),
    ],
    [1, 2],
  ],
])("counts each respondent once in %s", async (_, imports, expected) => {
  expect(await importInTurn(...imports)).toEqual(expected);
});

test("a download saved as a workbook has the same respondents", async () => {
  const rows = [
    [5, 1, 5],
    [5, 2, 4],
    [40, 2, 4],
  ].map(([second, ...ratings]) => [
    { value: new Date(Date.UTC(2026, 4, 2, 13, 0, second)), format: "dd/mm/yyyy hh:mm" },
    ...ratings,
  ]);
  const workbook = await writeXlsxFile([["Timestamp", ...QUESTIONS.split(",")], ...rows]).toBuffer();
  expect(await importInTurn(FIRST, workbook)).toEqual([3, 3]);
});

test("an answer that changed between downloads is a conflict, not a new respondent", async () => {
  await expect(importInTurn(FIRST, SECOND.replace(",1,5", ",0,5"))).rejects.toThrow(
    /is 0 here, but 1 in the dataset/,
  );
});

test("an answer that changed is a conflict in another time zone too", async () => {
  const download = SECOND.replace(",1,5", ",0,5").replaceAll("1:00", "4:00");
  await expect(importInTurn(FIRST, download)).rejects.toThrow(/is 0 here, but 1 in the dataset/);
});

test("any series of growing downloads ends with the respondents of the last", async () => {
  const row = fc.tuple(fc.nat(2), fc.nat(2), fc.nat(1));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(row, { minLength: 1, maxLength: 4 }), { minLength: 2, maxLength: 3 }),
      fc.boolean(),
      async (waves, hasTimestamps) => {
        const rows = [];
        const downloads = waves.map((wave) => {
          for (const [minute, ...ratings] of wave)
            rows.push([...(hasTimestamps ? [`5/2/2026 9:0${minute}`] : []), ...ratings].join());
          return createFile(hasTimestamps ? "Timestamp" : "", ...rows);
        });
        expect((await importInTurn(...downloads)).at(-1)).toBe(rows.length);
      },
    ),
    { seed: 14, numRuns: 15 },
  );
});

test("no export holds an email address or a timestamp", async () => {
  await importInTurn(
    createFile("Timestamp,Email Address", "1/5/26 9:00,private@example.org,1,5", "1/5/26 9:07,,2,4"),
  );
  const exported = JSON.stringify(await exportEverything());
  expect(exported).toContain("moon boot");
  expect(exported).not.toMatch(/example\.org|9:07/);
});
