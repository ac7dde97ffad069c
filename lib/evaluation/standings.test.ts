import { expect, test } from "vitest";
import { MEASURES } from "@/lib/stats/measures";
import { Random } from "@/lib/stats/random";
import { differenceBetween, fitRuns } from "./correlate";
import { rankAgainstBest } from "./standings";

const { spearman } = MEASURES;

function simulate(seed, familyOf = (id) => id) {
  const random = new Random(seed);
  const gold = Array.from({ length: 120 }, (_, id) => ({
    compoundId: id,
    mean: random.normal(),
    family: familyOf(id),
  }));
  const noisy = (noise, count = gold.length) =>
    new Map(gold.slice(0, count).map(({ compoundId, mean }) => [compoundId, mean + noise * random.normal()]));
  const rank = (...runs) => rankAgainstBest(fitRuns(gold, runs, spearman), spearman);
  return { gold, noisy, rank, random };
}

test("a clearly worse run is lower, a copy is tied, and constant scores are not tested", () => {
  const { noisy, rank } = simulate(1);
  const good = noisy(0.3);
  const constant = new Map([...good.keys()].map((id) => [id, 1]));
  expect(rank(noisy(3), good, new Map(good), constant)).toMatchObject([
    { verdict: "lower" },
    { verdict: "best" },
    { verdict: "tied", p: 1 },
    { verdict: "untested", p: null },
  ]);
});

test("a run with few compounds is not the best, and is compared on those alone", () => {
  const { noisy, rank } = simulate(2);
  expect(rank(noisy(2), noisy(0, 40), noisy(0, 5))).toMatchObject([
    { verdict: "best", shared: 120 },
    { verdict: "higher", shared: 40 },
    { verdict: "untested", shared: 5 },
  ]);
});

test("of equally good runs, the luckiest is seldom declared better than another", () => {
  const misled = Array.from({ length: 40 }, (_, seed) => {
    const { noisy, rank } = simulate(seed);
    return rank(...Array.from({ length: 6 }, () => noisy(1))).some(({ verdict }) => verdict === "lower");
  });
  // 5% of 40 is 2, and 5 or more happen less than one time in twenty.
  expect(misled.filter(Boolean).length).toBeLessThan(5);
});

test("a lead that comes from a few head families counts by compound and not by family", () => {
  const pFor = (familyOf) => {
    const { gold } = simulate(3, familyOf);
    // Each run is perfect, but for the compounds that it gets upside down.
    const run = (isWrong) =>
      new Map(gold.map(({ compoundId, mean }) => [compoundId, isWrong(compoundId) ? -mean : mean]));
    return differenceBetween(...fitRuns(gold, [run(() => false), run((id) => id < 20)], spearman), spearman)
      .p;
  };
  expect(pFor((id) => id)).toBeLessThan(0.01);
  expect(pFor((id) => Math.floor(id / 10))).toBeGreaterThan(0.05);
});
