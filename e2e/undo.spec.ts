import { expectAccessible } from "./support/accessibility";
import { button } from "./support/annotator";
import { expect, test } from "./support/fixtures";
import { ADMIN, createAccount } from "./support/lab";

const RATINGS = "compound,aspect,rater,rating\npear tart,head,ann,5\nsun hat,head,ann,2\n";

const getList = (page, name) => page.getByRole("list", { name });
const getHistoryRows = (page) => page.getByRole("table", { name: "Import history" }).locator("tbody tr");

test("an import is undone from its result, after a confirmation that names what is removed", async ({
  admin,
  lab,
  importDataset,
}) => {
  const { name } = await importDataset(["compound", "pear tart"]);
  await admin.goto(`/import?dataset=${encodeURIComponent(name)}`);
  await expect(button(admin, "Preview")).toBeEnabled();
  await admin
    .getByLabel("Files")
    .setInputFiles({ name: "wrong.csv", mimeType: "text/csv", buffer: Buffer.from(RATINGS) });
  await button(admin, "Preview").click();
  await expect(admin.getByRole("table", { name: "What will be added" })).toBeVisible();
  await button(admin, "Import").click();
  await admin.getByRole("link", { name: "Undo this import" }).click();

  await expect(getList(admin, "To be removed").getByRole("listitem")).toHaveText([
    "1 compound",
    "2 judgements",
    'The study "Imported judgements"',
    'The gold "Imported judgements"',
  ]);
  await expect(admin.getByRole("region", { name: "wrong.csv" })).toContainText(ADMIN.name);
  await expectAccessible(admin);
  const dialog = admin.waitForEvent("dialog");
  await button(admin, "Undo import").click();
  expect((await dialog).message()).toContain("2 judgements");

  await expect(getHistoryRows(admin)).toHaveText([new RegExp(`${name}.csv.*Command line`)]);
  await expectAccessible(admin);
  expect(await lab.cli("export", "compounds", "--dataset", name)).toMatchObject([{ compound: "pear tart" }]);
  expect(await lab.cli("export", "gold", "--dataset", name)).toEqual([]);
});

test("a launched study prevents the undo, and is named", async ({ admin, importDataset, launch }) => {
  const dataset = await importDataset(["compound", "pear tart"]);
  await launch(dataset, { name: "Paid wave" });
  await admin.goto(`/datasets/${dataset.id}`);
  await admin.getByRole("link", { name: "Imports" }).click();
  await admin.getByRole("link", { name: "Review and undo" }).click();
  await expect(admin.getByRole("main")).toContainText('The study "Paid wave" was launched');
  await expect(button(admin, "Undo import")).toHaveCount(0);
  const importId = admin.url().split("/").at(-1);
  const response = await admin.request.post(`/api/v1/datasets/${dataset.id}/imports/${importId}/undo`, {
    data: {},
  });
  expect(response.status()).toBe(409);
});

test("a researcher undoes a push through the API, once, and no other import", async ({
  visitor,
  api,
  importDataset,
}) => {
  const { id } = await importDataset(["compound", "pear tart"]);
  const page = await visitor();
  const { path } = await api("POST", "team/invitations", { role: "researcher" });
  await createAccount(page, path, { ...ADMIN, name: "Pushing researcher", email: "undoing@lab.test" });
  const get = async (suffix) => (await page.request.get(`/api/v1/datasets/${id}/${suffix}`)).json();
  const post = (suffix, data = {}) => page.request.post(`/api/v1/datasets/${id}/${suffix}`, { data });

  const predictions = [{ compound: "pear tart", aspect: "head", score: 1 }];
  const { importId } = await (await post("predictions", { label: "mine", predictions })).json();
  const [push, list] = await get("imports");
  expect(push).toMatchObject({ id: importId, kind: "push", actor: "Pushing researcher" });
  expect((await get(`imports/${importId}/undo`)).removed).toEqual(["1 prediction", 'The run "mine"']);
  expect((await post(`imports/${list.id}/undo`)).status()).toBe(403);
  expect((await post(`imports/${importId}/undo`)).status()).toBe(200);
  expect((await post(`imports/${importId}/undo`)).status()).toBe(404);
  expect(await get("runs")).toEqual([]);
});
