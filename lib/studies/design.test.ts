import fc from "fast-check";
import { expect, test } from "vitest";
import { arrangeScreens, roundOfBatches, sampleItems, stream } from "./design";
import { planStudy } from "./plan";
import { PRESETS } from "./presets";

const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const ascending = (numbers) => numbers.toSorted((a, b) => a - b);
const seeds = fc.integer({ min: 0, max: 2 ** 31 - 1 });

test("a round holds every item once, in as few batches as fit, whose sizes differ by one at most", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 300 }),
      fc.integer({ min: 1, max: 40 }),
      seeds,
      (count, most, seed) => {
        const batches = roundOfBatches(upTo(count), { seed, itemsPerQuestionnaire: most }, 0);
        const sizes = batches.map((batch) => batch.length);
        expect(ascending(batches.flat())).toEqual(upTo(count));
        expect(batches).toHaveLength(Math.ceil(count / most));
        expect(Math.max(...sizes)).toBeLessThanOrEqual(Math.min(most, Math.min(...sizes) + 1));
      },
    ),
  );
});

test("a seed gives the same batches and sample again, and another seed or round gives others", () => {
  const round = (seed, number) => roundOfBatches(upTo(100), { seed, itemsPerQuestionnaire: 25 }, number);
  expect(round(7, 0)).toEqual(round(7, 0));
  expect(round(7, 1)).not.toEqual(round(7, 0));
  expect(round(8, 0)).not.toEqual(round(7, 0));

  const sample = (seed) => sampleItems(upTo(100), { seed, sampleSize: 10 });
  expect(sample(7)).toHaveLength(10);
  expect(sample(7)).toEqual(ascending(sample(7)));
  expect(sample(8)).not.toEqual(sample(7));
});

test("checks are never first or side by side, and one point chosen throughout cannot pass two", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 60 }),
      fc.integer({ min: 0, max: 6 }),
      seeds,
      (count, checks, seed) => {
        const screens = arrangeScreens(upTo(count), checks, { min: 0, max: 5 }, stream(seed, "assignment"));
        const targets = screens.flatMap((screen) => screen.checkTarget ?? []);
        expect(ascending(screens.flatMap((screen) => screen.item ?? []))).toEqual(upTo(count));
        expect(new Set(targets).size).toBe(Math.min(checks, count));
        expect(screens.map((screen) => ("item" in screen ? "i" : "c")).join("")).toMatch(/^(ic?)+$/);
      },
    ),
  );
});

test("the paper's protocol for 200 compounds needs 8 batches and 120 questionnaires", () => {
  // 90 s of reading and 28 screens of 12 s make 7.1 minutes, and 8 minutes at £9 an hour cost £1.20.
  expect(
    planStudy({ ...PRESETS["composigen-compositionality"].protocol, feePercent: 25 }, 200),
  ).toMatchObject({
    batches: 8,
    places: 120,
    minutes: 8,
    reward: 120,
    costEach: 150,
    mostPaid: 150,
  });
});
