import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixtures";
import { ADMIN, createAccount } from "./support/lab";
import { RELEASE_COMPOUNDS, writeRelease } from "../test-support/write-release";

/** A script: it has the token and no cookie. */
const scriptWith = (lab, token) => async (method, path, body) => {
  const response = await fetch(`${lab.url}/api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}` },
    body: body && JSON.stringify(body),
  });
  return { status: response.status, body: await response.json() };
};

test("a researcher makes a token, pulls gold, pushes predictions and revokes it", async ({
  visitor,
  api,
  lab,
  importDataset,
}) => {
  const { id } = await importDataset(await writeRelease(test.info().outputPath("release")));
  const name = "Études 50% / pilot";
  await api("PATCH", `datasets/${id}`, { name });
  const page = await visitor();
  const { path } = await api("POST", "team/invitations", { role: "researcher" });
  await createAccount(page, path, { ...ADMIN, email: "scripting@lab.test" });

  await page.goto("/account");
  await page.getByLabel("What it is for").fill("Notebook");
  await page.getByRole("button", { name: "Make a token" }).click();
  const token = await page.getByLabel("Token, shown only now").inputValue();
  await expectAccessible(page);
  const call = scriptWith(lab, token);
  const dataset = `v1/datasets/${encodeURIComponent(name)}`;

  const { body: gold } = await call("GET", `${dataset}/gold`);
  expect(gold).toEqual(await lab.cli("export", "gold", "--dataset", name));
  const predictions = gold.map(({ compound, aspect, mean }) => ({ compound, aspect, score: -mean }));
  const push = (label, rows) => call("POST", `${dataset}/predictions`, { label, predictions: rows });
  expect((await push("reversed", predictions)).body).toMatchObject({ added: 2 * RELEASE_COMPOUNDS.length });
  expect(
    await push("stray", [...predictions, { compound: "no such", aspect: "head", score: 1 }]),
  ).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining("no such") },
  });
  const { correlations } = (await call("GET", `${dataset}/evaluation`)).body;
  expect(correlations).toEqual((await lab.cli("evaluate", "--dataset", name)).correlations);
  expect(correlations.find(({ method }) => method === "reversed").rho).toBeCloseTo(-1);
  expect((await call("GET", `${dataset}/runs`)).body.map(({ label }) => label)).not.toContain("stray");
  expect((await call("GET", `${dataset}/golds`)).body).toMatchObject([{ isDefault: true, simulated: false }]);
  expect((await call("GET", `${dataset}/gold?format=pdf`)).status).toBe(400);
  expect((await call("GET", `${dataset}/gold?gold=other`)).status).toBe(404);

  expect((await call("DELETE", dataset)).status).toBe(403);
  expect((await call("POST", "account/tokens", { name: "another" })).status).toBe(401);

  await page.reload();
  await expect(page.getByText("last used")).toBeVisible();
  expect(await page.content()).not.toContain(token);
  await page.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("Notebook")).toBeHidden();
  expect((await call("GET", "v1/me")).status).toBe(401);
});
