import { expect, test } from "vitest";
import { cosine, sparseCosine } from "./similarity";

test("the cosine ignores length, and is undefined for a zero vector", () => {
  expect(cosine([3, 4], [40, 30])).toBeCloseTo(0.96, 12);
  expect(cosine([3, 4], [0, 0])).toBeNull();
});

test("a key that only one sparse vector has adds to its length", () => {
  const vector = (weights) => new Map(Object.entries(weights));
  expect(sparseCosine(vector({ pear: 3, tart: 4 }), vector({ plum: 12, tart: 5 }))).toBeCloseTo(20 / 65, 12);
});
