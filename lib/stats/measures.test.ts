import fc from "fast-check";
import { expect, test } from "vitest";
import { MEASURES } from "./measures";
import { holm } from "./significance";

const pairs = fc.array(fc.tuple(fc.nat(5), fc.nat(8)), { maxLength: 40 });
const columns = (rows) => [rows.map(([x]) => x), rows.map(([, y]) => y)];
const same = (value) => (value === null ? null : expect.closeTo(value, 12));

test("Kendall's tau and its p equal SciPy's, with ties on both sides", () => {
  const [x, y] = ["122344456779", "213335485597"].map((digits) => [...digits].map(Number));
  const tau = MEASURES.kendall.of(x, y);
  expect(tau).toBeCloseTo(0.7438270555206971, 12);
  expect(MEASURES.kendall.p(tau, x, y)).toBeCloseTo(0.001467835635187816, 8);
});

test.each(["spearman", "kendall"])("%s ignores a rising map, and a falling one turns its sign", (name) => {
  const { of } = MEASURES[name];
  fc.assert(
    fc.property(pairs.map(columns), ([x, y]) => {
      const value = of(x, y);
      expect(of(x.map(Math.exp), y.map(Math.sqrt))).toEqual(same(value));
      expect(
        of(
          y,
          x.map((a) => 1 / (1 + a)),
        ),
      ).toEqual(same(value && -value));
    }),
  );
});

test.each(Object.keys(MEASURES))("%s is never NaN, and neither is its p", (name) => {
  const { of, p } = MEASURES[name];
  fc.assert(
    fc.property(pairs.map(columns), ([x, y]) => {
      const value = of(x, y);
      expect(value === null).toBe(x.length < 3 || new Set(x).size === 1 || new Set(y).size === 1);
      if (value !== null)
        expect([Math.abs(value) <= 1, p(value, x, y) >= 0, p(value, x, y) <= 1]).not.toContain(false);
    }),
  );
});

test("Holm's correction steps down and never reorders", () => {
  expect(holm([0.04, 0.01, 0.03, 0.6])).toEqual([0.09, 0.04, 0.09, 0.6].map(same));
  expect(holm([0.25, 0.01], 6)).toEqual([1, 0.06].map(same));
});
