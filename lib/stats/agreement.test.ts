import fc from "fast-check";
import { expect, test } from "vitest";
import {
  intervalAlpha,
  meanRatingIcc,
  ordinalAlpha,
  reliabilityOfMeans,
  spearmanBrown,
  splitHalf,
} from "./agreement";
import { pearson, spearman } from "./correlation";
import { mean } from "./moments";
import { Random } from "./random";

const noiseCeiling = (ratings, seed) => reliabilityOfMeans(ratings, seed).ceiling;
const items = (text) => text.split(" ").map((ratings) => [...ratings].map(Number));

test("alpha equals that of Python's krippendorff package, with missing and lone ratings", () => {
  const ratings = items("111 2232 3333 3333 2222 1234 4444 1121 2222 555 11 3");
  expect(intervalAlpha(ratings)).toBeCloseTo(0.8491071428571428, 12);
  expect(ordinalAlpha(ratings)).toBeCloseTo(0.8153875037548814, 12);
});

test.each([
  ["no items", []],
  ["one rating an item", items("1 2 3")],
  ["equal ratings", items("22 22 22")],
])("nothing is said of %s", (_, ratings) => {
  expect([
    intervalAlpha(ratings),
    ordinalAlpha(ratings),
    meanRatingIcc(ratings),
    noiseCeiling(ratings, 1),
  ]).toEqual([null, null, null, null]);
});

test("interval alpha ignores the scale's unit, and ordinal alpha its spacing", () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(5))), (ratings) => {
      fc.pre(intervalAlpha(ratings) !== null);
      const rescaled = (change) => ratings.map((values) => values.map(change));
      expect(intervalAlpha(rescaled((value) => 7 - 3 * value))).toBeCloseTo(intervalAlpha(ratings), 10);
      expect(ordinalAlpha(rescaled(Math.exp))).toBeCloseTo(ordinalAlpha(ratings), 10);
    }),
  );
});

test("the ceiling is 1 for raters who agree", () => {
  expect(noiseCeiling(items("11 333 2222 55"), 1)).toBeCloseTo(1, 12);
});

test("the ceiling is about what the true scores reach against the means", () => {
  const random = new Random(7);
  const truths = Array.from({ length: 1000 }, () => random.normal());
  const ratings = truths.map((truth) => Array.from({ length: 5 }, () => truth + 2 * random.normal()));
  // Both are near 0.73. Without the step up it would be 0.56, and without the root 0.54.
  expect(noiseCeiling(ratings, 1)).toBeCloseTo(spearman(truths, ratings.map(mean)), 1);
});

test.each([1, 2])("the ceilings allow for items that have only %i of 15 ratings so far", (few) => {
  const random = new Random(8);
  const truths = Array.from({ length: 2000 }, () => random.normal());
  const ratings = truths.map((truth, item) =>
    Array.from({ length: item % 4 === 0 ? 15 : few }, () => truth + 1.5 * random.normal()),
  );
  const means = ratings.map(mean);
  expect(noiseCeiling(ratings, 1)).toBeCloseTo(spearman(truths, means), 1);
  expect(Math.sqrt(meanRatingIcc(ratings))).toBeCloseTo(pearson(truths, means), 1);
});

test("ICC(1,k) is one less the ratio of the mean squares within and between items", () => {
  // Within: 6 over 3 degrees of freedom. Between: 2 × (4 + 0 + 4) over 2.
  expect(meanRatingIcc(items("02 24 46"))).toBeCloseTo(1 - 2 / 8, 12);
});

test("groups of more raters agree more, as Spearman and Brown's formula says", () => {
  const random = new Random(3);
  const ratings = Array.from({ length: 1000 }, () => random.normal()).map((truth) =>
    Array.from({ length: 8 }, () => truth + 2 * random.normal()),
  );
  expect(splitHalf(ratings, 1, 1)).toBeCloseTo(0.2, 1);
  expect(splitHalf(ratings, 1, 4)).toBeCloseTo(spearmanBrown(0.2, 4), 1);
  expect(splitHalf(ratings, 1, 5)).toBeNull();
});
