import { expectAccessible } from "./support/accessibility";
import { answerRest, begin, button, heading, readCode, scales } from "./support/annotator";
import { expect, test } from "./support/fixtures";

const getTab = (page, name) => page.getByRole("main").getByRole("link", { name, exact: true });

test("a correction merges a typo with the existing word", async ({ admin, importDataset, lab }) => {
  const dataset = await importDataset([
    "compound,modifier definition",
    "gardn hose,A plot for plants",
    "garden gnome,Land beside a house",
  ]);
  await admin.goto(`/datasets/${dataset.id}/compounds?search=gardnhose`);
  await admin.getByRole("link", { name: "gardn hose" }).click();
  const card = admin.getByRole("region", { name: "Corrections" });
  await expect(button(card, "Save the correction")).toBeEnabled();
  await card.getByLabel("Compound", { exact: true }).fill("garden hose");
  await expect(card.getByLabel("Modifier", { exact: true })).toHaveValue("garden");
  await card.getByLabel("The new words mean the same").check();
  await card.getByLabel("Head", { exact: true }).fill("pipe");
  await button(card, "Save the correction").click();
  await expect(card.getByRole("alert")).toHaveText('The head "pipe" is not a part of "garden hose".');
  await card.getByLabel("Head", { exact: true }).fill("hose");
  await button(card, "Save the correction").click();
  await expect(card).toContainText("Merged “gardn” into “garden”.");
  expect(await lab.cli("export", "definitions", "--dataset", dataset.name)).toMatchObject([
    { term: "garden", definition: "Land beside a house" },
    { term: "garden", definition: "A plot for plants" },
  ]);
});

test("an amendment reaches the gold and an open questionnaire", async ({
  admin,
  visitor,
  importDataset,
  launch,
  lab,
}) => {
  const dataset = await importDataset(["gardn hose"]);
  const { id, link } = await launch(dataset, { checksPerQuestionnaire: 0 });
  const annotator = await visitor();
  await begin(annotator, link);
  await expect(heading(annotator)).toHaveText("gardn hose");

  await admin.goto(`/studies/${id}/items`);
  await button(admin, "Amend").click();
  await admin.getByLabel("Compound", { exact: true }).fill("garden hose");
  await admin.getByLabel("Its judgements so far").selectOption("recollect");
  await button(admin, "Log the amendment").click();
  await expect(admin.getByRole("rowheader", { name: "garden hose" })).toBeVisible();

  // This rating is given to the old words, so the amendment clears it.
  await scales(annotator).first().getByRole("radio", { name: "0" }).click();
  await expect(heading(annotator)).toHaveText("garden hose");
  await expect(annotator.getByRole("radio", { checked: true })).toHaveCount(0);
  await answerRest(annotator, () => [4, 5]);
  await readCode(annotator);
  expect(await lab.cli("export", "gold", "--dataset", dataset.name)).toMatchObject([
    { compound: "garden hose", aspect: "modifier", mean: 4 },
    { compound: "garden hose", aspect: "head", mean: 5 },
  ]);
});

test("unsaved study settings survive a link, the Back button and a reload", async ({
  admin,
  api,
  importDataset,
}) => {
  const dataset = await importDataset(["corn dog"]);
  const { id } = await api("POST", `datasets/${dataset.id}/studies`, { preset: "compositionality" });
  const [agree, raters] = [
    admin.getByRole("textbox", { name: "Agree", exact: true }),
    admin.getByRole("spinbutton", { name: /^Raters/ }).first(),
  ];
  const notice = admin.getByText("Your unsaved changes were restored.");
  async function expectEdits() {
    await expect(agree).toHaveValue("Ich nehme teil");
    await expect(raters).toHaveValue("17");
  }
  await admin.goto(`/datasets/${dataset.id}/studies`);
  await admin.locator(`a[href^="/studies/${id}"]`).click();
  await agree.fill("Ich nehme teil");
  await raters.fill("17");

  await admin.getByRole("link", { name: "Jobs", exact: true }).click();
  await expect(heading(admin)).toHaveText("Jobs");
  await admin.goBack();
  await expectEdits();
  await admin.goBack();
  await admin.locator(`a[href^="/studies/${id}"]`).click();
  await expectEdits();
  await admin.reload();
  await expectEdits();
  await expect(notice).toBeVisible();
  await expectAccessible(admin);

  await button(admin, "Preview").click();
  await expect(button(admin, "Ich nehme teil")).toBeVisible();
  await admin.goBack();
  await expectEdits();
  await expect(notice).toBeHidden();

  await raters.fill("3");
  await admin.reload();
  await button(admin, "Discard them").click();
  await expectEdits();
  await expect(button(admin, "Saved")).toBeDisabled();
});

test("unsaved text in other long forms survives a link until it is saved", async ({
  admin,
  importDataset,
}) => {
  const dataset = await importDataset(["compound,definition", "corn dog,A snack"]);
  async function leaveAndReturn() {
    await admin.getByRole("link", { name: "Jobs", exact: true }).click();
    await expect(heading(admin)).toHaveText("Jobs");
    await admin.goBack();
  }
  await admin.goto(`/datasets/${dataset.id}/data`);
  await expect(button(admin, "Save")).toBeEnabled();
  await admin.getByLabel("Credits").fill("A list of snacks");
  await admin.getByLabel("Description").fill("Fairground food");
  await leaveAndReturn();
  await expect(admin.getByLabel("Credits")).toHaveValue("A list of snacks");
  await expect(admin.getByLabel("Description")).toHaveValue("Fairground food");
  await button(admin, "Save").click();
  await expect(button(admin, "Discard them")).toHaveCount(1);

  await getTab(admin, "Compounds").click();
  await admin.getByRole("link", { name: "corn dog" }).click();
  await button(admin, "Edit").first().click();
  await admin.getByLabel("Definition 2").fill("A battered sausage");
  await leaveAndReturn();
  await expect(admin.getByLabel("Definition 2")).toHaveValue("A battered sausage");
  await button(admin, "Save definitions").click();
  await expect(admin.getByRole("listitem").filter({ hasText: "A battered sausage" })).toBeVisible();
  await leaveAndReturn();
  await expect(button(admin, "Edit")).toHaveCount(3);
});
