import { expect, test } from "vitest";
import { categoryOf } from "./concreteness";

test.each([
  [2.5, 3.5, "AC"],
  [5, 1, "CA"],
  [2.51, 5, null],
  [1, 3.49, null],
  [null, 5, null],
])("a modifier of %s and a head of %s make %s", (modifier, head, category) => {
  expect(categoryOf(modifier, head)).toBe(category);
});
