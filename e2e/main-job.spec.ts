import { button, takePart } from "./support/annotator";
import { expect, test } from "./support/fixtures";

// As Excel saves it in much of Europe: a byte order mark, semicolons and CRLF.
const SPREADSHEET = [
  "\ufeffCompound;Modifier;Head;Category;Definition",
  "apple pie;apple;pie;CC;A pie that is filled with apple.",
  "bus driver;bus;driver;CC;Someone who steers a bus.",
  "guide dog;guide;dog;CC;A dog that leads a blind person.",
  "night owl;night;owl;CC;Someone who stays up late at night.",
  "cash cow;cash;cow;CC;A steady source of money.",
  "think tank;think;tank;AC;A group of experts who give advice.",
].join("\r\n");

/** For the modifier and the head, what each of the three annotators chooses. */
const RATINGS = {
  "apple pie": [
    [5, 5, 5],
    [5, 5, 4],
  ],
  "bus driver": [
    [5, 4, 4],
    [5, 5, 5],
  ],
  "guide dog": [
    [4, 4, 3],
    [4, 4, 4],
  ],
  "night owl": [
    [3, 3, 3],
    [1, 0, 0],
  ],
  "cash cow": [
    [2, 3, 2],
    [0, 0, 0],
  ],
  "think tank": [
    [0, 1, 2],
    [1, 1, 0],
  ],
};

test("from a spreadsheet through three annotators and a worker's run to the dashboard", async ({
  admin,
  visitor,
  lab,
}) => {
  await admin.goto("/import");
  await admin
    .getByLabel("Files")
    .setInputFiles({ name: "compounds.csv", mimeType: "text/csv", buffer: Buffer.from(SPREADSHEET) });
  await admin.getByLabel("Dataset", { exact: true }).fill("Main job");
  await button(admin, "Preview").click();
  await button(admin, "Import").click();
  await expect(
    admin.getByRole("table", { name: "What was imported" }).getByRole("row", { name: "Compounds 6 0" }),
  ).toBeVisible();
  await admin.getByRole("link", { name: "Open the dataset" }).click();
  await expect(admin.getByText("No ratings yet")).toBeVisible();
  const dashboard = admin.url();

  await admin.getByRole("link", { name: "Go to studies" }).click();
  await button(admin, "Compositionality").click();
  await admin.getByLabel("Raters per item").fill("3");
  await expect(admin.getByRole("region", { name: "Plan", exact: true })).toContainText("People3for 6 items");
  await button(admin, "Launch").click();
  const link = await admin.getByLabel("Link for annotators").inputValue();

  // Their zeros would change every figure below, had they passed the checks.
  const codes = [await takePart(await visitor(), link, () => [0, 0], { failsChecks: true })];
  for (const annotator of [0, 1, 2]) {
    codes.push(
      await takePart(await visitor(), link, (compound) =>
        RATINGS[compound].map((aspect) => aspect[annotator]),
      ),
    );
  }
  expect(new Set(codes).size).toBe(4);
  await expect(admin.getByRole("region", { name: "Progress" })).toContainText("Items complete6 of 6");

  // The dashboard stays open, and takes up the run by itself.
  await admin.goto(dashboard);
  await expect(admin.getByText("No predictions yet")).toBeVisible();
  const runs = await admin.context().newPage();
  await runs.goto(`${dashboard}/runs`);
  await expect(button(runs, "Start run")).toBeEnabled();
  await runs.getByRole("combobox", { name: "Method" }).selectOption("constituent-mention");
  await button(runs, "Start run").click();
  await expect(runs.getByText("12 scores")).toBeVisible();

  // By hand. The modifier is mentioned for the compounds ranked 6, 5 and 3 of 6, and the head for those ranked 5 and 4.
  // So rho is 10.5 / sqrt(17.5 × 13.5) = 0.683 for the modifier and 6 / sqrt(17.5 × 12) = 0.414 for the head.
  const cells = (table) =>
    admin
      .getByRole("table", { name: table })
      .getByRole("row", { name: "constituent-mention" })
      .getByRole("cell");
  const interval = /^−?\d\.\d\d to \d\.\d\d$/;
  // With 4 degrees of freedom, t = 1.87 and 0.91.
  await expect(cells("Modifier correlations")).toHaveText(["0.68", interval, "0.135", "6", "Best"]);
  await expect(cells("Head correlations")).toHaveText(["0.41", interval, "0.414", "6", "Best"]);
  await expect(admin.getByText("6 compounds · 18 judgements")).toHaveCount(2);

  // Among the five CC compounds: 5 / sqrt(10 × 7.5) = 0.577 and 2.5 / sqrt(10 × 7.5) = 0.289.
  await expect(cells("Modifier by category")).toHaveText([/too few/, /^0\.58.*n = 5$/]);
  await expect(cells("Head by category")).toHaveText([/too few/, /^0\.29.*n = 5$/]);

  const plot = admin.getByRole("figure", { name: "Modifier ratings and constituent-mention" });
  await plot
    .getByRole("img", { name: "bus driver Mean human rating 4.33 constituent-mention 1.000" })
    .hover({ force: true });
  await expect(plot.locator("[aria-label=tip]")).toContainText("bus driver");

  const gold = await lab.cli("export", "gold", "--dataset", "Main job");
  expect(gold).toContainEqual({ compound: "think tank", aspect: "modifier", mean: 1, sd: 1, n: 3 });
  expect(gold).toContainEqual({ compound: "cash cow", aspect: "head", mean: 0, sd: 0, n: 3 });
});
