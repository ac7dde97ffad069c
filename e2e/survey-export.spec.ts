import { expectAccessible } from "./support/accessibility";
import { button } from "./support/annotator";
import { expect, test } from "./support/fixtures";

const createFile = (name, lines) => ({ name, mimeType: "text/csv", buffer: Buffer.from(lines.join("\r\n")) });

const DEFINITIONS = [
  "compound,definition",
  "apple pie,A pie that is filled with apple.",
  "bus driver,Someone who steers a bus.",
  "guide dog,A dog that leads a blind person.",
  "cash cow,A steady source of money.",
];
const WORDS = ["apple pie", "bus driver", "guide dog"].flatMap((compound) =>
  compound.split(" ").map((word) => `How literal is each word of ${compound}? - ${word}`),
);
// The last two questions do not name their compound.
const QUALTRICS_EXPORT = [
  "StartDate,Status,IPAddress,Finished,ResponseId,Q1_1,Q1_2,Q2_1,Q2_2,Q3_1,Q3_2,Q4,Q5,Q6",
  `Start Date,Response Type,IP Address,Finished,Response ID,${WORDS.join()},Attention check,First word,Second word`,
  "2026-05-01 09:00:00,1,,1,R_preview,0,0,0,0,0,0,3,5,5",
  "2026-05-02 09:00:00,0,192.0.2.1,1,R_first,5,5,4,3,3,4,3,2,0",
  "2026-05-03 09:00:00,0,192.0.2.2,1,R_second,5,4,4,3,2,4,3,1,1",
];

test("a survey export goes from upload through a mapping and a run to the dashboard", async ({
  admin,
  lab,
}) => {
  async function preview(...files) {
    await admin.goto("/import");
    await expect(button(admin, "Preview")).toBeEnabled();
    await admin.getByLabel("Files").setInputFiles(files);
    await admin.getByLabel("Dataset", { exact: true }).fill("Survey export");
    await button(admin, "Preview").click();
  }
  const getRow = (table, name) => admin.getByRole("table", { name: table }).getByRole("row", { name });

  await preview(createFile("compounds.csv", DEFINITIONS), createFile("wave 1.csv", QUALTRICS_EXPORT));
  const card = admin.getByRole("region", { name: "wave 1.csv", exact: true });
  await expect(card).toContainText("Recognised as an export from Qualtrics.");
  const notes = admin.getByRole("list", { name: "Left out or assumed" });
  await expect(notes).toContainText("Left out 1 row that Qualtrics marks as a preview.");
  await expect(notes).toContainText(
    'Left out 1 column of attention checks or practice questions: "Attention check".',
  );
  await expect(notes).toContainText('left out the columns "Q5", "Q6".');
  await expect(card.getByLabel("Compound of Q2_2")).toHaveValue("bus driver");
  await expect(card.getByLabel("Rated word of Q2_2")).toHaveValue("driver");
  await expect(card).not.toContainText("192.0.2.1");
  await card.getByLabel("Show 1 column of metadata").check();
  await expect(card).toContainText("192.0.2.1");

  const problem = admin.getByRole("main").getByRole("alert");
  async function mapQuestion(column, word) {
    await card.getByRole("combobox", { name: column, exact: true }).selectOption("Question");
    await expect(problem).toContainText(`("${column}") asks about. Give its compound and rated word.`);
    await card.getByLabel(`Compound of ${column}`).fill("cash cow");
    await card.getByLabel(`Rated word of ${column}`).fill(word);
    await admin.keyboard.press("Enter");
  }
  await mapQuestion("Q5", "cash");
  await mapQuestion("Q6", "cat");
  await expect(problem).toContainText('"cat" is neither the modifier nor the head of "cash cow"');
  await card.getByLabel("Rated word of Q6").fill("head");
  await admin.keyboard.press("Enter");
  await expect(getRow("What will be added", "Compositionality judgements 16 0")).toBeVisible();
  await expectAccessible(admin);
  await button(admin, "Import").click();
  await expect(getRow("What was imported", "Compositionality judgements 16 0")).toBeVisible();

  await admin.getByRole("link", { name: "Open the dataset" }).click();
  await expect(admin.getByText("No predictions yet")).toBeVisible();
  const dashboard = admin.url();
  await admin.goto(`${dashboard}/runs`);
  await expect(button(admin, "Start run")).toBeEnabled();
  await admin.getByRole("combobox", { name: "Method" }).selectOption("constituent-mention");
  await button(admin, "Start run").click();
  await expect(admin.getByText("8 scores")).toBeVisible();

  // Each word is mentioned for the two compounds with the highest means, so rho is 4 / sqrt(5 × 4) = 0.894.
  await admin.goto(dashboard);
  for (const table of ["Modifier correlations", "Head correlations"])
    await expect(getRow(table, "constituent-mention").getByRole("cell").first()).toHaveText("0.89");
  expect(await lab.cli("export", "gold", "--dataset", "Survey export")).toContainEqual(
    expect.objectContaining({ compound: "cash cow", aspect: "head", mean: 0.5, n: 2 }),
  );

  await preview(
    createFile("wave 1 (1).csv", [
      ...QUALTRICS_EXPORT,
      "2026-05-04 09:00:00,0,192.0.2.3,1,R_third,5,5,4,3,3,4,3,2,0",
    ]),
  );
  await expect(getRow("What will be added", "Compositionality judgements 6 12")).toBeVisible();
});
