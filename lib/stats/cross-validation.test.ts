import fc from "fast-check";
import { expect, test } from "vitest";
import { groupedFolds, scoreOutOfFold } from "./cross-validation";
import { MEASURES } from "./measures";
import { mean } from "./moments";
import { Random } from "./random";

const { spearman } = MEASURES;
const families = Array.from({ length: 90 }, (_, index) => index % 30);
const noise = (random) => families.map(() => random.normal());

test("folds hold every item once and never split a family", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(9)), fc.nat(), (labels, seed) => {
      const folds = groupedFolds(labels, new Random(seed));
      expect(folds.flat().toSorted((a, b) => a - b)).toEqual([...labels.keys()]);
      expect(folds.flatMap((fold) => [...new Set(fold.map((item) => labels[item]))])).toHaveLength(
        new Set(labels).size,
      );
    }),
  );
});

test("the best of many useless candidates looks good in sample, and not out of fold", () => {
  const random = new Random(5);
  const trials = Array.from({ length: 8 }, (_, seed) => {
    const gold = noise(random);
    const candidates = Array.from({ length: 30 }, () => noise(random));
    return {
      inSample: Math.max(...candidates.map((scores) => spearman.of(gold, scores))),
      outOfFold: scoreOutOfFold(gold, candidates, families, spearman, seed).value,
    };
  });
  expect(mean(trials.map(({ inSample }) => inSample))).toBeGreaterThan(0.17);
  expect(Math.abs(mean(trials.map(({ outOfFold }) => outOfFold)))).toBeLessThan(0.08);
});

test("a candidate that is really better is chosen in every fold", () => {
  const random = new Random(6);
  const gold = noise(random);
  const good = gold.map((value) => value + 0.5 * random.normal());
  const { value, interval } = scoreOutOfFold(gold, [noise(random), good], families, spearman, 1);
  expect(value).toBe(scoreOutOfFold(gold, [good], families, spearman, 1).value);
  expect(value).toBeCloseTo(spearman.of(gold, good), 1);
  expect([interval.low < value, value < interval.high]).toEqual([true, true]);
});

test("two families cannot fill three folds", () => {
  const values = [1, 2, 3, 4, 5, 6];
  expect(scoreOutOfFold(values, [values], [0, 0, 0, 1, 1, 1], spearman, 1)).toBeNull();
});
