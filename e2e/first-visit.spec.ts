import { expect, test } from "@playwright/test";
import { serveFolder } from "../test-support/serve-folder";
import { writeRelease } from "../test-support/write-release";
import { expectAccessible } from "./support/accessibility";
import { button, takePart } from "./support/annotator";
import { ADMIN, createAccount, startLab } from "./support/lab";

let lab, mirror, release;
test.beforeAll(async () => {
  release = await writeRelease(test.info().outputPath("release"), { withPublishedPictures: true });
  mirror = await serveFolder(release);
  lab = await startLab({ COMPOUNDLAB_COMPOSIGEN_URL: mirror.url });
});
test.afterAll(async () => {
  mirror.server.close();
  await lab.remove();
});

test("an empty lab offers the sample, a download of ComposiGen and the import of a copy", async ({
  page,
}) => {
  const methods = page.getByRole("table", { name: /^Correlations/ }).getByRole("rowheader");
  await createAccount(page, lab.setupLink, ADMIN);
  await expectAccessible(page);

  await button(page, "Load the sample").click();
  await expect(methods).toHaveText(["definition-overlap", "constituent-mention"]);
  await expect(page.getByText("These ratings come from simulated annotators.")).toBeVisible();

  const questionnaire = await page.context().newPage();
  const link = await page.getByRole("link", { name: "Try the questionnaire" }).getAttribute("href");
  await takePart(questionnaire, new URL(link, lab.url).href, (compound) => [
    compound.length % 6,
    compound.charCodeAt(0) % 6,
  ]);
  await questionnaire.close();
  await page.getByRole("combobox", { name: "Gold" }).selectOption({ label: "Questionnaire to try" });
  await expect(page.getByText(/^(\d+) compounds · \1 judgements/)).toHaveCount(2);
  await expect(page.getByText("These ratings come from simulated annotators.")).toBeHidden();

  await page.goto(`${lab.url}/import`);
  await button(page, "Download ComposiGen").click();
  await expect(methods).toContainText(["Skip-gram"]);

  await page.goto(`${lab.url}/import`);
  await page.getByLabel("Or a folder").setInputFiles(release);
  await page.getByLabel("Dataset", { exact: true }).fill("ComposiGen");
  await button(page, "Preview").click();
  await expect(page.getByRole("row", { name: "Compounds 0 12" })).toBeVisible();
});
