import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluate } from "./evaluate";

const compounds = ["CC", "CC", "CC", "AA", null].map((category, id) => ({
  id,
  category,
  headId: id,
  frequency: null,
}));
const goldScores = compounds.map(({ id }) => ({
  compoundId: id,
  aspect: "head",
  mean: id,
  ratings: [id, id],
}));

/** `scores` is by compound id, with null for none. */
const run = (label, scores, aspect = "head") => ({
  label,
  scores: {
    ...{ modifier: new Map(), head: new Map(), phrase: new Map() },
    [aspect]: new Map([...scores.entries()].filter(([, score]) => score !== null)),
  },
});
const correlationsOf = (...runs) => evaluate({ compounds, goldScores, runs }).correlations;

test("reports all compounds and each category that has ratings", () => {
  expect(correlationsOf(run("a", [3, 2, 1, 4, 5]))).toMatchObject([
    { method: "a", aspect: "head", subset: "all", n: 5, rho: expect.closeTo(0.6, 12) },
    { subset: "AA", n: 1, rho: null, p: null, low: null, high: null },
    { subset: "CC", n: 3, rho: -1, p: 0, low: -1, high: -1 },
  ]);
});

test("a missing score is left out, not counted as zero", () => {
  expect(correlationsOf(run("gappy", [1, 2, 3, 4, null]))[0]).toMatchObject({ n: 4, rho: 1 });
});

test("constant scores have no correlation, and unrated aspects no row", () => {
  expect(correlationsOf(run("flat", [1, 1, 1, 1, 1]))[0]).toMatchObject({ n: 5, rho: null, low: null });
  expect(correlationsOf(run("other", [1, 2, 3, 4, 5], "phrase"))).toEqual([]);
});

test("a run's results do not depend on which other runs there are", () => {
  const runs = [run("a", [3, 2, 1, 4, 5]), run("b", [null, 2, 9, 4, 5]), run("c", [1, 5, 2, 2, 7])];
  const own = (rows) => rows.map((row) => ({ ...row, againstBest: undefined }));
  expect(own(correlationsOf(...runs))).toEqual(own(runs.flatMap((alone) => correlationsOf(alone))));
});

test("agreement is reported without any run", () => {
  expect(evaluate({ compounds, goldScores, runs: [] }).agreement).toMatchObject([
    { aspect: "head", compounds: 5, judgements: 10, alphaInterval: 1, alphaOrdinal: 1, ceiling: 1 },
  ]);
});

test("whatever is missing or tied, a figure is a finite number or null, and n counts what both sides have", () => {
  const scores = fc.array(fc.option(fc.nat(2)), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(scores, scores, (first, second) => {
      const evaluation = evaluate({ compounds, goldScores, runs: [run("a", first), run("b", second)] });
      JSON.stringify(evaluation, (name, value) => {
        if (typeof value === "number") expect(Number.isFinite(value), name).toBe(true);
        return value;
      });
      const row = evaluation.correlations.find(({ method }) => method === "a");
      expect(row?.n ?? 0).toBe(first.filter((score) => score !== null).length);
    }),
    { numRuns: 30 },
  );
});
