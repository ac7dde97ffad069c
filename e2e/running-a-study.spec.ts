import { writeRelease } from "../test-support/write-release";
import { expectAccessible } from "./support/accessibility";
import { answerRest, begin, button, heading, readCode, takePart } from "./support/annotator";
import { expect, test } from "./support/fixtures";
import { ADMIN, createAccount } from "./support/lab";

const tab = (page, name) => page.getByRole("main").getByRole("link", { name, exact: true });

test("a preview records nothing", async ({ admin, importDataset, launch, lab }) => {
  const dataset = await importDataset(["corn dog", "night owl"]);
  const { id } = await launch(dataset);
  await takePart(admin, `/preview/${id}`, () => [1, 2]);
  expect(await lab.cli("export", "participants", "--dataset", dataset.name)).toEqual([]);
});

test("an admin reviews in bulk, answers a complaint, amends a typo and erases someone", async ({
  admin,
  visitor,
  importDataset,
  launch,
}) => {
  const dataset = await importDataset(["weding cake"]);
  const { id, link } = await launch(dataset, { ratersPerItem: 2, recruitment: "panel" });
  const code = await takePart(await visitor(), `${link}?id=rater-a`, () => [5, 5]);
  await takePart(await visitor(), `${link}?id=rater-b`, () => [4, 4]);

  await admin.goto(`/studies/${id}/participants`);
  await admin.getByLabel("Select all that are finished").check();
  await admin.getByLabel("Reason, for the log").fill("too fast");
  await button(admin, "Leave out of the gold").click();
  await expect(admin.getByRole("row", { name: "Left out of the gold To pay" })).toHaveCount(2);
  await button(admin, "Take into the gold").click();
  await expect(admin.getByRole("row", { name: "Accepted To pay" })).toHaveCount(2);

  await admin.getByLabel("Panel id or code").fill("rater-a");
  await button(admin, "Find").click();
  await expect(admin.getByRole("row", { name: "rater-b" })).toBeHidden();
  await admin.getByRole("row", { name: "rater-a" }).getByRole("link").click();
  await expect(admin.getByText("Left out of the gold. Reason: too fast")).toBeVisible();
  await button(admin, "Make a link to send them").click();
  const complainant = await visitor();
  await complainant.goto(await admin.getByRole("textbox", { name: /link/i }).inputValue());
  expect(await readCode(complainant)).toBe(code);
  await button(admin, "Erase participant").click();
  await expect(admin.getByText("rater-a")).toHaveCount(0);

  await tab(admin, "Items").click();
  await button(admin, "Amend").click();
  await admin.getByLabel("Compound", { exact: true }).fill("wedding cake");
  await button(admin, "Log the amendment").click();
  await expect(admin.getByRole("row", { name: "wedding cake 1 of 2" })).toBeVisible();
  const replacement = await visitor();
  await begin(replacement, `${link}?id=rater-c`);
  await expect(heading(replacement)).toHaveText("wedding cake");

  await tab(admin, "Overview").click();
  await expect(admin.getByRole("region", { name: "Progress" })).toContainText("Items complete0 of 1");
  await answerRest(replacement, () => [3, 3]);
  await expect(admin.getByRole("region", { name: "Progress" })).toContainText("Items complete1 of 1");
});

test("a researcher sees a study's progress, but no link, code or panel id", async ({
  visitor,
  api,
  importDataset,
  launch,
}) => {
  const dataset = await importDataset(["corn dog"]);
  const { id, link, linkToken } = await launch(dataset, { recruitment: "panel" });
  const code = await takePart(await visitor(), `${link}?id=private-panel-id`, () => [1, 0]);
  const page = await visitor();
  const { path } = await api("POST", "team/invitations", { role: "researcher" });
  await createAccount(page, path, { ...ADMIN, email: "onlooker@lab.test" });

  const tables = ["judgements", "participants"].map((table) => `/api/datasets/${dataset.id}/export/${table}`);
  for (const address of [
    `/studies/${id}`,
    `/datasets/${dataset.id}`,
    `/datasets/${dataset.id}/studies`,
    ...tables,
  ]) {
    const response = await page.request.get(address);
    expect(response.status()).toBe(200);
    for (const secret of [linkToken, code, "private-panel-id"])
      expect(await response.text()).not.toContain(secret);
  }
});

test("every page of the lab is accessible, on a wide screen and at 320 px", async ({
  admin,
  visitor,
  api,
  importDataset,
  launch,
}) => {
  const dataset = await importDataset(await writeRelease(test.info().outputPath("release")));
  const draft = await api("POST", `datasets/${dataset.id}/studies`, { preset: "alignment" });
  const study = await launch(dataset, { sampleSize: 2 });
  await takePart(await visitor(), study.link, () => [1, 2]);
  await admin.goto(`/studies/${study.id}/participants`);
  const record = await admin.getByRole("table").getByRole("link").getAttribute("href");

  for (const address of [
    ...["/", "/import", "/team", "/account", "/datasets/missing", `/studies/${draft.id}`, record],
    ...["", "/compounds", "/studies", "/runs", "/data"].map((name) => `/datasets/${dataset.id}${name}`),
    ...["", "/recruitment", "/participants", "/items", "/settings", "/log"].map(
      (name) => `/studies/${study.id}${name}`,
    ),
  ]) {
    await admin.goto(address);
    for (const width of [1280, 320]) {
      await admin.setViewportSize({ width, height: 800 });
      await expectAccessible(admin);
    }
  }
});
