import { expectAccessible } from "./support/accessibility";
import { button } from "./support/annotator";
import { expect, test } from "./support/fixtures";

const file = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
const row = (page, table, name) => page.getByRole("table", { name: table }).getByRole("row", { name });

async function preview(page, dataset, fill) {
  await page.goto("/import");
  await expect(button(page, "Preview")).toBeEnabled();
  await fill();
  await page.getByLabel("Dataset", { exact: true }).fill(dataset);
  await button(page, "Preview").click();
}

test("pasted text is previewed, and stored only on Import", async ({ admin, lab }) => {
  await preview(admin, "Pasted", async () => {
    await expectAccessible(admin);
    await admin
      .getByLabel("Or paste")
      .fill("Compound\tFrequency\tNote\npear tart\t12\tsweet\nmoon boot\t3\npear_tart\t12");
  });
  await expect(row(admin, "What will be added", "Compounds 2 0")).toBeVisible();
  await expect(admin.getByRole("list", { name: "Changes" })).toContainText('Creates the dataset "Pasted"');
  await expect(admin.getByRole("list", { name: "Left out or assumed" }).getByRole("listitem")).toHaveText([
    'Pasted text: left out the column "Note".',
    "Skipped 1 repeated row.",
  ]);
  await expectAccessible(admin);
  await expect(lab.cli("export", "compounds", "--dataset", "Pasted")).rejects.toThrow("no dataset named");

  await button(admin, "Import").click();
  await expect(row(admin, "What was imported", "Compounds 2 0")).toBeVisible();
  await expectAccessible(admin);
  expect(await lab.cli("export", "compounds", "--dataset", "Pasted")).toMatchObject([
    { frequency: 12 },
    { frequency: 3 },
  ]);
});

test("a table in unknown words is imported by choosing its kind, columns and scale", async ({
  admin,
  lab,
}) => {
  const ratings = "Wendung;Teil;Person;Urteil\npear tart;pear;a;7\npear tart;pear;b;4\npear tart;tart;a;1\n";
  await preview(admin, "Remapped", () =>
    admin.getByLabel("Files").setInputFiles(file("urteile.csv", ratings)),
  );
  const problem = admin.getByRole("main").getByRole("alert");
  await expect(problem).toContainText("cannot tell what the columns");
  await expect(button(admin, "Import")).toBeDisabled();

  await admin.getByLabel("Holds").selectOption("Raw judgements");
  for (const [column, label] of Object.entries({
    Wendung: "Compound",
    Teil: "Rated word",
    Person: "Rater",
    Urteil: "Rating",
  }))
    await admin.getByRole("combobox", { name: column, exact: true }).selectOption({ label });
  await expect(problem).toContainText("line 2: the rating 7 is off the scale of 0 to 5");
  await admin.getByRole("textbox", { name: "Scale" }).fill("1-7");
  await admin.keyboard.press("Enter");
  await expect(row(admin, "What will be added", "Compositionality judgements 3 0")).toBeVisible();
  await admin.setViewportSize({ width: 360, height: 740 });
  await expectAccessible(admin);

  await button(admin, "Import").click();
  await expect(admin.getByRole("link", { name: "Open the dataset" })).toBeVisible();
  expect(await lab.cli("export", "gold", "--dataset", "Remapped")).toMatchObject([
    { aspect: "modifier", mean: 5.5 },
    { aspect: "head", mean: 1 },
  ]);
});

test("scores that look like means become predictions, and a table can be left out", async ({
  admin,
  lab,
}) => {
  const files = [
    file("list.txt", "pear tart\nmoon boot\n"),
    file("model.csv", "compound,const,mean\npear tart,pear,3.5\nmoon boot,boot,1\n"),
    file("draft.txt", "red pear tart\n"),
  ];
  await preview(admin, "Rekinded", () => admin.getByLabel("Files").setInputFiles(files));
  const holds = (name) => admin.getByRole("region", { name, exact: true }).getByLabel("Holds");
  await holds("draft.txt").selectOption("Leave this table out");
  await expect(row(admin, "What will be added", "Mean ratings 2 0")).toBeVisible();
  await holds("model.csv").selectOption("Predictions");
  await expect(row(admin, "What will be added", "Predictions 2 0")).toBeVisible();

  await button(admin, "Import").click();
  await expect(row(admin, "What was imported", "Predictions 2 0")).toBeVisible();
  expect(await lab.cli("export", "gold", "--dataset", "Rekinded")).toEqual([]);
  await button(admin, "Import more").click();
  await expect(admin.getByLabel("Files")).toHaveValue("");
});
