import { expect, test } from "vitest";
import { quantileOfSorted, sampleSd } from "./moments";

test("the standard deviation divides by n - 1, and survives a large mean", () => {
  expect(sampleSd([2, 4, 6])).toBe(2);
  expect(sampleSd([1e9 + 2, 1e9 + 4, 1e9 + 6])).toBe(2);
  expect(sampleSd([2])).toBeNull();
});

test("quantiles interpolate between neighbours", () => {
  expect([0, 0.25, 0.5, 1].map((share) => quantileOfSorted([0, 4, 6, 20], share))).toEqual([0, 3, 5, 20]);
});
