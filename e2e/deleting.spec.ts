import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixtures";

const JUDGEMENTS = [
  "compound,aspect,rater,rating",
  "pear tart,head,r1,4",
  "pear tart,head,r2,5",
  "moon shot,head,r1,1",
];

/** Clicks Delete in the table row `name`, and returns the text of the confirmation, which the fixture accepts. */
async function deleteRow(page, name) {
  const dialog = page.waitForEvent("dialog");
  await page.getByRole("row", { name }).getByRole("button", { name: "Delete" }).click();
  return (await dialog).message();
}

test("an admin deletes golds and ended studies after reading what depends on them", async ({
  admin,
  api,
  importDataset,
  launch,
}) => {
  const dataset = await importDataset(JUDGEMENTS);
  await admin.goto(`/datasets/${dataset.id}?panel=golds`);
  await admin.getByRole("table", { name: "Golds" }).getByRole("button", { name: "Delete" }).click();
  await expect(admin.getByRole("main").getByRole("alert")).toContainText("only gold");

  const study = await launch(dataset, { name: "pilot" });
  const [imported] = await api("GET", `v1/datasets/${dataset.id}/golds`);
  await api("POST", `datasets/${dataset.id}/golds/${imported.id}/freeze`, { name: "paper" });
  await api("POST", `datasets/${dataset.id}/shares`, { goldId: imported.id, note: "reviewers" });

  await admin.goto(`/datasets/${dataset.id}/studies`);
  await expect(admin.getByRole("row", { name: /^pilot/ }).getByRole("button")).toHaveCount(0);
  await expectAccessible(admin);
  const confirmation = await deleteRow(admin, /^Imported judgements/);
  expect(confirmation).toContain("3 judgements by 2 participants");
  expect(confirmation).toContain('revokes 1 share link: "reviewers"');
  await expect(admin.getByRole("row", { name: /^Imported judgements/ })).toHaveCount(0);

  // The frozen gold outlives its study.
  for (const panel of ["ratings", "golds"]) {
    await admin.goto(`/datasets/${dataset.id}?panel=${panel}&gold=paper`);
    await expect(admin.getByRole("navigation", { name: "Dashboard" })).toBeVisible();
  }
  const release = await admin.request.get(
    `/api/v1/datasets/${dataset.id}/release?licence=CC-BY-4.0&authors=Lab`,
  );
  expect(release.status()).toBe(200);
  expect(await deleteRow(admin, /^paper \(frozen\)/)).toContain("Its frozen scores are deleted");
  await expect(admin.getByRole("row", { name: /^paper/ })).toHaveCount(0);

  await admin.goto(`/studies/${study.id}`);
  await admin.getByRole("button", { name: "Close" }).click();
  await admin.getByRole("button", { name: "Delete" }).click();
  await expect(admin).toHaveURL(`/datasets/${dataset.id}/studies`);
  expect(await api("GET", `v1/datasets/${dataset.id}/golds`)).toEqual([]);
  expect((await admin.request.get(study.link)).status()).toBe(404);
});

test("a gold can be defined after the last one was deleted with its study", async ({
  admin,
  api,
  importDataset,
  launch,
}) => {
  const dataset = await importDataset(JUDGEMENTS);
  const study = await launch(dataset, { name: "pilot" });
  await api("DELETE", `v1/datasets/${dataset.id}/golds/Imported judgements`);
  await admin.goto(`/studies/${study.id}`);
  await admin.getByRole("button", { name: "Close" }).click();
  await admin.getByRole("button", { name: "Delete" }).click();
  await expect(admin).toHaveURL(`/datasets/${dataset.id}/studies`);

  await admin.goto(`/datasets/${dataset.id}?panel=golds`);
  await admin.getByRole("checkbox", { name: "Imported judgements" }).check();
  await admin.getByLabel("Name", { exact: true }).fill("restored");
  await admin.getByRole("button", { name: "Make this gold" }).click();
  await expect(admin.getByRole("row", { name: /^restored/ })).toBeVisible();
});

test("an unknown path of the REST API answers JSON", async ({ admin }) => {
  for (const [method, path] of [
    ["GET", "/api/v1"],
    ["GET", "/api/v1/datasets/x/ratings"],
    ["POST", "/api/v1/run"],
  ]) {
    const response = await admin.request.fetch(path, { method });
    expect(response.status()).toBe(404);
    expect((await response.json()).message).toContain(`no path "${path}"`);
  }
});
