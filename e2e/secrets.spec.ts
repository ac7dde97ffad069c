import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ProlificStandIn } from "../test-support/prolific/stand-in";
import { expectAccessible } from "./support/accessibility";
import { button } from "./support/annotator";
import { test as base, expect } from "./support/fixtures";
import { ADMIN, createAccount } from "./support/lab";

// A lab of its own, with automatic backups, since the last test replaces it.
const prolific = new ProlificStandIn();
const test = base.extend({
  labSettings: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      await prolific.start();
      await provide({ COMPOUNDLAB_PROLIFIC_URL: prolific.url, COMPOUNDLAB_BACKUP_KEEP: "" });
      await prolific.stop();
    },
    { scope: "worker" },
  ],
});

async function submitSignIn(page, { email, password } = ADMIN) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
}

const getHeading = (page) => page.getByRole("heading", { level: 1 });
const clickNavigationLink = (page, name) =>
  page.getByRole("navigation", { name: "Lab" }).getByRole("link", { name }).click();
const saveScreenshot = (page, name) => page.screenshot({ path: test.info().outputPath(`${name}.png`) });

test("a deep link survives sign-in, a wrong password included, and never leads to another site", async ({
  lab,
  visitor,
  importDataset,
}) => {
  const { id } = await importDataset(["compound", "fruit cake", "pear tart"]);
  const path = `/datasets/${id}/compounds?q=fruit+cake#results`;
  const page = await visitor();
  await page.goto(path);
  await submitSignIn(page, { ...ADMIN, password: "a wrong password" });
  await expect(page.getByRole("main").getByRole("alert")).toBeVisible();
  await submitSignIn(page);
  await expect(page).toHaveURL(lab.url + path);

  // When the session ends while a page is open, the next in-app link is kept too.
  await page.context().clearCookies();
  await clickNavigationLink(page, "Team");
  await submitSignIn(page);
  await expect(page).toHaveURL(`${lab.url}/team`);

  await page.goto(`/sign-in?next=/.//${new URL(prolific.url).host}`);
  await submitSignIn(page);
  await expect(page).toHaveURL(`${lab.url}/`);
});

test("after Sign out, neither Back nor another tab shows a signed-in page", async ({ visitor }) => {
  const page = await visitor();
  await page.goto("/jobs");
  await submitSignIn(page);
  for (const name of ["Team", "Backups", "Corpora"]) {
    await clickNavigationLink(page, name);
    await expect(getHeading(page)).toHaveText(name);
  }
  const otherTab = await page.context().newPage();
  await otherTab.goto("/team");
  await expect(button(otherTab, "Sign out")).toBeEnabled();

  for (const tab of [page, otherTab]) await tab.evaluate(() => sessionStorage.setItem("unsaved form", "{}"));
  await button(page, "Sign out").click();
  await expect(getHeading(page)).toHaveText("Sign in");
  await expect(getHeading(otherTab)).toHaveText("Sign in");
  for (const tab of [page, otherTab])
    expect(await tab.evaluate(() => sessionStorage.getItem("unsaved form"))).toBeNull();
  for (const path of ["backups", "team"]) {
    await page.goBack();
    await expect(page).toHaveURL(new RegExp(`/sign-in\\?next=%2F${path}$`));
    await expect(getHeading(page)).toHaveText("Sign in");
  }
});

test("removing a member offers to revoke their share links", async ({
  lab,
  admin,
  visitor,
  importDataset,
}) => {
  const dataset = await importDataset([
    "compound,modifier mean,head mean",
    "fruit cake,4,5",
    "pear tart,3,4",
  ]);
  const [{ id: goldId }] = await (await admin.request.get(`/api/v1/datasets/${dataset.id}/golds`)).json();
  const reader = await visitor();
  for (const [name, revokesShares, expectedStatus] of [
    ["first", true, 404],
    ["second", false, 200],
  ]) {
    const member = await visitor();
    const account = { name, email: `${name}@lab.test`, password: "a long test password" };
    await createAccount(member, (await lab.cli("invite", "researcher")).link, account);
    const data = { goldId, note: `reviewers of ${name}` };
    const { path } = await (await member.request.post(`/api/datasets/${dataset.id}/shares`, { data })).json();
    expect((await reader.goto(path)).status()).toBe(200);

    await admin.goto("/team");
    const row = admin.getByRole("row", { name: account.email });
    await expect(button(row, "Make admin")).toBeEnabled();
    await button(row, "Remove").click();
    const dialog = admin.getByRole("dialog", { name: `Remove ${name} from this lab?` });
    await expect(dialog.getByRole("listitem")).toHaveText([`${data.note} · ${dataset.name}`]);
    await expect(dialog.getByLabel("Also revoke 1 share link")).toBeChecked();
    await dialog.getByRole("checkbox").setChecked(revokesShares);
    if (revokesShares) await expectAccessible(admin);
    await saveScreenshot(admin, "remove-member");
    await button(dialog, "Remove member").click();
    await expect(row).toBeHidden();
    expect((await reader.goto(path)).status()).toBe(expectedStatus);
  }
});

test("serve backs up daily and when a study closes, and admins see the age and any failure", async ({
  lab,
  admin,
  api,
  importDataset,
  launch,
}) => {
  const directory = join(lab.env.COMPOUNDLAB_HOME, "backups");
  const { id } = await launch(await importDataset(["compound", "fruit cake", "pear tart"]));
  await admin.goto("/backups");
  await expect(admin.getByRole("row", { name: "Daily" })).toContainText(directory);

  rmSync(directory, { recursive: true });
  writeFileSync(directory, "not a directory");
  await api("PATCH", `studies/${id}`, { status: "closed" });
  await admin.reload();
  const notice = admin.getByRole("region", { name: "Backup problem" });
  await expect(notice).toContainText("The automatic backup failed");
  await expectAccessible(admin);
  await saveScreenshot(admin, "backup-failure");

  rmSync(directory);
  await button(admin, "Back up now").click();
  await expect(admin.getByRole("row", { name: "Study closed" })).toBeVisible();
  await expect(notice).toBeHidden();
  await expect(admin.getByRole("region", { name: "Status" })).toContainText("less than a minute ago");
  expect(readdirSync(directory)).toEqual([expect.stringMatching(/^auto-\w+-study-.*\.zip$/)]);
});

test("after a restore without the key, the admin is told what to enter again", async ({
  lab,
  admin,
  api,
}) => {
  await api("PUT", "prolific", { token: prolific.token });
  await api("POST", "servers", {
    name: "paid",
    protocol: "chat",
    url: prolific.url,
    apiKey: "key-0123456789",
  });
  const { file } = await lab.cli("backup");
  await lab.stop();
  rmSync(join(lab.env.COMPOUNDLAB_HOME, "encryption.key"));
  expect((await lab.cli("restore", file, "--replace")).undecryptableCredentials).toHaveLength(2);
  await lab.start();
  await expect.poll(lab.log).toContain("cannot decrypt the Prolific API token");

  await admin.goto("/");
  await submitSignIn(admin);
  const notice = admin.getByRole("region", { name: "Credentials to enter again" });
  await expect(notice.getByRole("listitem")).toHaveText([/Prolific API token/, /key of the server "paid"/]);
  await expectAccessible(admin);
  await saveScreenshot(admin, "credentials");
  await notice.getByLabel("API token").fill(prolific.token);
  await button(notice, "Save token").click();
  await expect(notice.getByRole("listitem")).toHaveText([/key of the server "paid"/]);

  await notice.getByRole("link", { name: "Models page" }).click();
  const server = admin.getByRole("article", { name: "paid" });
  await button(server, "Edit").click();
  await server.getByLabel("Key", { exact: true }).fill("key-0123456789");
  await button(server, "Save").click();
  await expect(notice).toBeHidden();
});
