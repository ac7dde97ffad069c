import { readFile } from "node:fs/promises";
import sharp from "sharp";
import { writeRelease } from "../test-support/write-release";
import { expectAccessible } from "./support/accessibility";
import { button, takePart } from "./support/annotator";
import { expect, test } from "./support/fixtures";

const release = () => writeRelease(test.info().outputPath("release"));
const panel = (page, name) => page.getByRole("navigation", { name: "Dashboard" }).getByRole("link", { name });
const choose = (page, name, option) => page.getByRole("combobox", { name }).selectOption(option);

test("filters live in the address, and every panel is accessible", async ({ admin, importDataset, lab }) => {
  const dataset = await importDataset(await release());
  await admin.goto(`/datasets/${dataset.id}`);
  await choose(admin, "Measure", "pearson");
  await expect(admin).toHaveURL(/measure=pearson/);
  await choose(admin, "Category", "CC");
  await expect(admin.getByText("4 compounds · 12 judgements")).toHaveCount(2);
  await admin.reload();
  const { correlations } = await lab.cli(
    "evaluate",
    "--dataset",
    dataset.name,
    "--measure",
    "pearson",
    "--category",
    "CC",
  );
  const { rho } = correlations.find(({ method, aspect }) => method === "ViT" && aspect === "modifier");
  const row = admin.getByRole("table", { name: "Modifier correlations" }).getByRole("row", { name: "ViT" });
  await expect(row.getByRole("cell").first()).toHaveText(rho.toFixed(2));
  await choose(admin, "Category", "");
  await expect(admin.getByText("12 compounds · 36 judgements")).toHaveCount(2);

  for (const name of ["Compare", "Tuning", "Ratings", "Images", "Golds"]) {
    await panel(admin, name).click();
    await expect(panel(admin, name)).toHaveAttribute("aria-current", "page");
    await expect(admin).toHaveURL(/measure=pearson/);
    await expect(admin.getByRole("main")).not.toContainText(/NaN|undefined/);
    for (const width of [320, 1280]) {
      await admin.setViewportSize({ width, height: 800 });
      await expectAccessible(admin);
    }
  }
});

test("a chart works by keyboard, shows its table, downloads and links; a table copies", async ({
  admin,
  importDataset,
}) => {
  const dataset = await importDataset(await release());
  await admin.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await admin.goto(`/datasets/${dataset.id}?method=ViT`);
  const figure = admin.getByRole("figure", { name: "Head ratings and ViT" });
  await expect(figure.getByRole("img")).toHaveCount(12);

  await button(figure, "Table").click();
  await expect(figure.getByRole("row", { name: "pear tart 4.33" })).toBeVisible();
  async function download(format) {
    const [file] = await Promise.all([
      admin.waitForEvent("download"),
      button(figure, `Download ${format}`).click(),
    ]);
    expect(file.suggestedFilename()).toBe(`head-ratings-and-vit.${format.toLowerCase()}`);
    return readFile(await file.path());
  }
  const svg = await download("SVG");
  expect(String(svg)).toContain("Mean human rating");
  expect(String(svg)).not.toMatch(/var\(|\/datasets\//);
  for (const picture of [svg, await download("PNG")])
    expect((await sharp(picture).stats()).entropy).toBeGreaterThan(0.1);

  await button(admin.getByRole("group", { name: "Head correlations table" }), "Copy as LaTeX").click();
  await expect(admin.getByText("Copied as LaTeX")).toBeVisible();
  expect(await admin.evaluate(() => navigator.clipboard.readText())).toMatch(/\\toprule[^]*\nViT & /);

  // Out of the way, or the chart would scroll under it and show what it points at.
  await admin.mouse.move(0, 0);
  await figure.getByRole("group", { name: "arrow keys" }).focus();
  await admin.keyboard.press("ArrowRight");
  // The leftmost point: the lowest mean, and of those the lowest score.
  await expect(figure.locator("[aria-label=tip]")).toContainText("rumour theory");
  await admin.emulateMedia({ colorScheme: "dark" });
  await expect(figure.locator("[aria-label=tip]")).toHaveCSS("fill", "rgb(28, 30, 33)");
  await admin.keyboard.press("Enter");
  await expect(admin.getByRole("region", { name: "rumour theory", exact: true })).toBeVisible();
});

test("a rule makes a gold beside the first, which is then frozen", async ({ admin, importDataset }) => {
  const dataset = await importDataset(await release());
  await admin.goto(`/datasets/${dataset.id}?panel=ratings`);
  const rater = await admin
    .getByRole("table", { name: "Raters", exact: true })
    .getByRole("rowheader")
    .first()
    .evaluate((cell) => cell.firstChild.textContent);
  await panel(admin, "Golds").click();
  await admin.getByLabel("Name", { exact: true }).fill("stricter");
  await admin.getByLabel("Leave out these raters").fill(rater);
  await button(admin, "Make this gold").click();

  const agreement = admin.getByRole("table", { name: "Agreement in each gold" });
  const judgements = (name) => agreement.getByRole("row", { name }).getByRole("cell").nth(1);
  await expect(judgements("Head, ComposiGen")).toHaveText("36");
  await expect(judgements("Head, stricter")).not.toHaveText("36");
  await admin.getByLabel("Freeze “stricter” as").fill("for the paper");
  await button(admin, "Freeze").click();
  await expect(admin.getByText("These ratings were frozen on")).toBeVisible();
  await expect(judgements("Head, for the paper (frozen)")).toHaveText(
    await judgements("Head, stricter").innerText(),
  );
  await expectAccessible(admin);
});

test("a shared dashboard follows the study, shows no participant, and ends when revoked", async ({
  admin,
  visitor,
  api,
  importDataset,
  launch,
  lab,
}) => {
  const dataset = await importDataset(["corn dog", "night owl", "bus driver"]);
  const study = await launch(dataset, { ratersPerItem: 2, recruitment: "panel" });
  await takePart(await visitor(), `${study.link}?id=private-id`, (item) => [item.length % 6, 1]);
  await admin.goto(`/datasets/${dataset.id}?panel=ratings`);
  await expect(admin.getByRole("table", { name: "Raters", exact: true })).toBeVisible();
  await admin.getByLabel("Who it is for").fill("Reviewers");
  await button(admin, "Make a link").click();

  const reviewer = await visitor();
  await reviewer.goto(await admin.getByLabel("Shared link").inputValue());
  const judgements = reviewer
    .getByRole("table", { name: "Agreement" })
    .getByRole("row", { name: "Head" })
    .getByRole("cell")
    .nth(1);
  await expect(judgements).toHaveText("3");
  await takePart(await visitor(), `${study.link}?id=second`, () => [2, 3]);
  await expect(judgements).toHaveText("6");
  const [{ assignment, rater }] = await lab.cli("export", "participants", "--dataset", dataset.name);
  await api("POST", `studies/${study.id}/decisions`, { decision: "exclude", assignmentIds: [assignment] });
  await expect(judgements).toHaveText("3");

  await reviewer.reload();
  expect(await reviewer.content()).not.toMatch(
    new RegExp(`private-id|"${rater}\\\\?"|Rater by rater|/datasets/|${study.linkToken}`),
  );
  await expectAccessible(reviewer);
  await button(admin, "Revoke").click();
  await expect(button(admin, "Revoke")).toBeHidden();
  expect((await reviewer.reload()).status()).toBe(404);
});
