import { expect } from "@playwright/test";

export const heading = (page) => page.getByRole("heading", { level: 1 });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const scales = (page) => page.locator("fieldset[data-scale]");

export async function begin(page, link) {
  await page.goto(link);
  await button(page, "I agree to take part").click();
  await button(page, "Start").click();
  await expect(page.getByText(/^1 of \d+$/)).toBeVisible();
}

/** What the screen asks for: its item, or the point that a check names. */
export async function readScreen(page) {
  await expect(scales(page).first()).toBeVisible();
  const item = await heading(page).innerText();
  if (item !== "Attention check") return { item };
  return { target: Number(/choose (\d)/.exec(await scales(page).innerText())[1]) };
}

/** Answers the screen with `ratingsOf(item)` and goes on. Returns the item, and whether it was the last screen. */
export async function answerScreen(page, ratingsOf, { failsChecks = false } = {}) {
  const { item, target } = await readScreen(page);
  const ratings = item ? ratingsOf(item) : [failsChecks ? Math.abs(target - 1) : target];
  for (const [index, rating] of ratings.entries())
    await scales(page)
      .nth(index)
      .getByRole("radio", { name: String(rating) })
      .check();
  const onward = page.locator("button[type=submit]");
  const isLast = (await onward.innerText()) === "Finish";
  await onward.click();
  return { item, isLast };
}

export async function answerRest(page, ratingsOf, options) {
  while (!(await answerScreen(page, ratingsOf, options)).isLast);
}

export async function readCode(page, title = "Thank you") {
  await expect(heading(page)).toHaveText(title);
  return page.getByRole("definition").innerText();
}

export async function takePart(page, link, ratingsOf, options) {
  await begin(page, link);
  await answerRest(page, ratingsOf, options);
  return readCode(page);
}
