import { answerLabPrompts } from "../test-support/answer-lab-prompts";
import { ChatStandIn } from "../test-support/chat-stand-in";
import { expectAccessible } from "./support/accessibility";
import { button } from "./support/annotator";
import { expect, test } from "./support/fixtures";

const COMPOUNDS = ["pear tart", "moon boot", "jam jar", "corn dog", "wind mill", "gravy boat"];
const MEANS = ["compound,head mean", ...COMPOUNDS.map((compound, index) => `${compound},${index}`)];
const chat = new ChatStandIn(answerLabPrompts);

test.beforeAll(() => chat.start());
test.afterAll(() => chat.stop());

const getListItem = (page, name) => page.getByRole("listitem", { name, exact: true });

test("a run is declared, renamed, hidden from a shared link, and deleted with its dependants named", async ({
  admin,
  api,
  importDataset,
  visitor,
}) => {
  const { id, name } = await importDataset(MEANS);
  const predictions = COMPOUNDS.map((compound, index) => ({ compound, aspect: "head", score: index % 4 }));
  await api("POST", `v1/datasets/${id}/predictions`, { label: "a/b 50%", predictions });
  const apiPath = `v1/datasets/${id}/runs/${encodeURIComponent("a/b 50%")}`;
  expect(await api("PATCH", apiPath, { label: "baseline" })).toMatchObject({
    label: "baseline",
    fit: "unknown",
  });

  await admin.goto("/import");
  await expect(button(admin, "Preview")).toBeEnabled();
  const rows = COMPOUNDS.map((compound, index) => `${compound},${index},LateFusion`);
  await admin.getByLabel("Or paste").fill(["compound,head prediction,method", ...rows].join("\n"));
  await admin.getByLabel("Dataset", { exact: true }).fill(name);
  await button(admin, "Preview").click();
  await expect(admin.getByText("It is not declared whether")).toBeVisible();
  await admin.getByLabel("Fitted on human ratings").selectOption("Yes");
  await expect(admin.getByText("It is not declared whether")).toBeHidden();
  await button(admin, "Import").click();
  await expect.poll(async () => (await api("GET", `v1/datasets/${id}/runs`)).length).toBe(2);
  await api("POST", `datasets/${id}/runs`, {
    method: "ensemble",
    parameters: { runs: ["LateFusion", "baseline"] },
  });

  await admin.goto(`/datasets/${id}/runs`);
  await expect(getListItem(admin, "ensemble")).toContainText("finished");
  await expect(getListItem(admin, "LateFusion").locator("summary")).toContainText("fitted");
  const baseline = getListItem(admin, "baseline");
  await expect(baseline.locator("summary")).toContainText("fit not declared");
  await button(baseline, "Edit").click();
  await baseline.getByLabel("New label").fill("ensemble");
  await baseline.getByLabel("Fitted on human ratings").selectOption("No");
  await baseline.getByLabel("Ratings by an LLM").selectOption("Yes");
  await button(baseline, "Save").click();
  await expect(baseline.getByRole("alert")).toContainText("already has a run");
  await expectAccessible(admin);
  await baseline.getByLabel("New label").fill("oracle");
  await button(baseline, "Save").click();
  const oracle = getListItem(admin, "oracle");
  await expect(oracle.locator("summary")).toContainText("finished LLM");

  const [gold] = await api("GET", `v1/datasets/${id}/golds`);
  const { path } = await api("POST", `datasets/${id}/shares`, { goldId: gold.id, note: "Reviewer" });
  const reviewer = await visitor();
  await reviewer.goto(path);
  const sharedRow = reviewer
    .getByRole("table", { name: "Head correlations" })
    .getByRole("row", { name: /^oracle/ });
  await expect(sharedRow).toBeVisible();
  await button(oracle, "Hide").click();
  await expect(sharedRow).toBeHidden();
  await button(oracle, "Show").click();
  await expect(sharedRow).toBeVisible();

  const confirmation = admin.waitForEvent("dialog");
  await button(oracle, "Delete").click();
  expect((await confirmation).message()).toMatch(/Delete the run "oracle" and its 6 scores[^]*"ensemble"/);
  await expect(oracle).toBeHidden();
  await expect(sharedRow).toBeHidden();
});

test("a run is cancelled, retried into a partial one, and completed from the Runs tab", async ({
  admin,
  api,
  importDataset,
}) => {
  await api("POST", "servers", chat.access("rater"));
  const { id } = await importDataset(MEANS);
  chat.faults = [{ answer: "hang" }];
  await api("POST", `datasets/${id}/runs`, { method: "llm-rating", parameters: { model: "server:rater" } });
  await admin.goto(`/datasets/${id}/runs`);
  const run = getListItem(admin, "llm-rating");
  await expect(run).toContainText("running");
  await button(run, "Cancel").click();
  await expect(run).toContainText("cancelled");

  chat.faults = [
    { answer: 500, headers: { "Retry-After": "0.001" }, on: ({ text }) => text.includes("moon boot") },
  ];
  await button(run, "Retry").click();
  await expect(run.locator("summary")).toContainText(/partial.*15 scores/);
  await expectAccessible(admin);
  await admin.goto("/jobs");
  await expect(getListItem(admin, "llm-rating")).toContainText("partial");
  await admin.goto(`/datasets/${id}`);
  await expect(admin.getByText("Partial, since a model server failed: llm-rating.")).toBeVisible();
  await expect(admin.getByText("Partial: a model server failed").first()).toBeVisible();

  chat.faults = [];
  chat.calls = [];
  await admin.goto(`/datasets/${id}/runs`);
  await button(run, "Retry").click();
  await expect(run.locator("summary").first()).toContainText(/finished.*version 2.*18 scores/);
  expect(chat.calls).toHaveLength(3);
});
