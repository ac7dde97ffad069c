import fc from "fast-check";
import { expect, test } from "vitest";
import { correlationP, pearson, spearman } from "./correlation";

const x = [1, 2, 2, 4, 5, 5, 5, 8, 3, 0.5];
const y = [2, 1, 3, 3, 7, 4, 6, 5, 9, -1];
const pairs = fc
  .array(fc.tuple(fc.integer({ min: -5, max: 5 }), fc.integer({ min: -5, max: 5 })), { minLength: 3 })
  .map((rows) => [rows.map(([a]) => a), rows.map(([, b]) => b)]);

test("gives SciPy's values on data with ties", () => {
  expect(spearman(x, y)).toBeCloseTo(0.7191906125604824, 12);
  expect(correlationP(spearman(x, y), 10)).toBeCloseTo(0.019066216880273993, 12);
  expect(pearson(x, y)).toBeCloseTo(0.574200461746602, 12);
});

test("is undefined, not zero, for two pairs or a constant", () => {
  expect(spearman([1, 2], [1, 2])).toBeNull();
  expect(spearman([1, 2, 3], [4, 4, 4])).toBeNull();
  // Their mean is not exactly 0.1, which leaves a tiny variance.
  expect(pearson([0.1, 0.1, 0.1], [1, 2, 3])).toBeNull();
});

test("has p = 0 when perfect and p = 1 when absent", () => {
  expect([correlationP(1, 5), correlationP(-1, 5), correlationP(0, 5)]).toEqual([0, 0, 1]);
});

test("Spearman's rho is symmetric and depends only on order", () => {
  fc.assert(
    fc.property(pairs, ([a, b]) => {
      const rho = spearman(a, b);
      fc.pre(rho !== null);
      expect(spearman(b, a.map(Math.exp))).toBeCloseTo(rho, 12);
      expect(
        spearman(
          a.map((value) => -value),
          b,
        ),
      ).toBeCloseTo(-rho, 12);
    }),
  );
});
