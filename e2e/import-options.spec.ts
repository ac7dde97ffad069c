import { expectAccessible } from "./support/accessibility";
import { button } from "./support/annotator";
import { expect, test } from "./support/fixtures";

const getCountRow = (page, name) =>
  page.getByRole("table", { name: "What will be added" }).getByRole("row", { name });
const getAlert = (page) => page.getByRole("main").getByRole("alert");
const exportMeans = async (lab, dataset) =>
  (await lab.cli("export", "gold", "--dataset", dataset))
    .map(({ compound, mean }) => [compound, mean])
    .sort();

async function previewText(page, dataset, text) {
  await page.goto("/import");
  await expect(button(page, "Preview")).toBeEnabled();
  await page.getByLabel("Or paste").fill(text);
  await page.getByLabel("Dataset", { exact: true }).fill(dataset);
  await button(page, "Preview").click();
}

/** One press and release, without Playwright's wait for the button to be enabled. */
async function clickImportOnce(page) {
  await button(page, "Import").click({ force: true, delay: 100 });
  await expect(page.getByRole("link", { name: "Open the dataset" })).toBeVisible();
}

test("rows are filtered, invalid ones are listed and skipped, and the scale is reversed", async ({
  admin,
  lab,
}) => {
  const rows = ["en,pear tart,1", "en,moon boot,55", "en,red pear tart,2", "pt,suco natural,4"];
  await previewText(admin, "Filtered", ["language,compound,mean", ...rows].join("\n"));
  await expect(getAlert(admin)).toContainText("more than one language");

  await button(admin, "Add a filter").click();
  await admin.getByLabel("Keep only rows where").selectOption("language");
  await admin.getByLabel("has the value").fill("eng");
  await admin.keyboard.press("Enter");
  await expect(getAlert(admin)).toContainText('The column holds "en", "pt".');
  await admin.getByLabel("has the value").fill("en");
  await admin.keyboard.press("Enter");
  await expect(getAlert(admin)).toContainText(/found 2 invalid rows[^]*line 3[^]*line 4/);
  await expect(getAlert(admin)).not.toContainText(/--|option "/);
  await expect(button(admin, "Import")).toBeDisabled();

  await admin.getByLabel("Skip invalid rows").check();
  await expect(getAlert(admin)).toContainText("would drop 2 of its 3 ratings");
  await admin.getByLabel("Allow dropped ratings").check();
  await expect(getCountRow(admin, "Mean ratings 1 0")).toBeVisible();
  await expect(admin.getByRole("list", { name: "Left out or assumed" })).toContainText("line 3: the mean 55");
  await admin.setViewportSize({ width: 360, height: 740 });
  await expectAccessible(admin);
  await admin.getByLabel("Reverse the scale").check();

  await clickImportOnce(admin);
  expect(await exportMeans(lab, "Filtered")).toEqual([["pear tart", 4]]);
});

test("one click imports after typing a scale, also where the preview failed", async ({ admin, lab }) => {
  await previewText(admin, "Typed scale", "compound,mean\npear tart,7\n");
  await expect(getAlert(admin)).toContainText("off the scale");
  await admin.getByRole("textbox", { name: "Scale" }).fill("1-7");
  await clickImportOnce(admin);
  expect(await exportMeans(lab, "Typed scale")).toEqual([["pear tart", 7]]);
});

test("an import follows a dataset that is renamed after the preview", async ({ admin, api, lab }) => {
  await previewText(admin, "Old name", "pear tart");
  await button(admin, "Import").click();
  const path = await admin.getByRole("link", { name: "Open the dataset" }).getAttribute("href");

  await previewText(admin, "Old name", "moon boot");
  await expect(getCountRow(admin, "Compounds 1 0")).toBeVisible();
  await api("PATCH", path.slice(1), { name: "New name" });
  await button(admin, "Import").click();
  await expect(admin.getByRole("heading", { name: "Imported into “New name”" })).toBeVisible();
  expect(await lab.cli("export", "compounds", "--dataset", "New name")).toHaveLength(2);
  await expect(lab.cli("export", "compounds", "--dataset", "Old name")).rejects.toThrow("no dataset named");
});

test("the REST API takes the row options, and rejects a million empty rows", async ({ admin, lab }) => {
  const url = `${lab.url}/api/v1/datasets/Scripted`;
  const upload = (options) =>
    admin.request.post(`${url}/imports`, {
      multipart: {
        file: {
          name: "means.csv",
          mimeType: "text/csv",
          buffer: Buffer.from("compound,mean,set\npear tart,1,a\nmoon boot,55,a\nsnail lamp,2,b\n"),
        },
        options: JSON.stringify(options),
      },
    });
  expect(await (await upload({})).text()).toContain("line 3");
  expect((await upload({ where: ["set=a"], skipInvalid: true, reverseScale: true })).ok()).toBe(true);
  expect(await exportMeans(lab, "Scripted")).toEqual([["pear tart", 4]]);

  const data = { label: "empty", predictions: Array(1_000_000).fill({}) };
  expect((await admin.request.post(`${url}/predictions`, { data })).status()).toBe(400);
});
