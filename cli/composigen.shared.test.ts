import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { describeIfAble } from "@/test-support/describe-if-able";
import { runCliJson } from "@/test-support/run-cli";
import { sharedObstacle, sharedPath } from "@/test-support/shared-folder";
import { useLab } from "@/test-support/use-lab";

// Resampled figures differ by chance. These bounds are about four standard errors of the difference between
// our draws and the reference's (10,000 and 30,000 resamples; 1,000 and 4,000 splits), plus its rounding.
const INTERVAL_TOLERANCE = 0.01;
const CEILING_TOLERANCE = 0.005;

const readShared = (path) => JSON.parse(readFileSync(sharedPath(path), "utf8"));
const onRelease = (...args) => runCliJson([...args, "--dataset", "cg"]);

function expectWithin(tolerance, ours, theirs, what) {
  expect(ours, what).toBeTypeOf("number");
  expect(Math.abs(ours - theirs), what).toBeLessThanOrEqual(tolerance);
}

describeIfAble("the published ComposiGen release", sharedObstacle("data/composigen"), () => {
  useLab();

  let summary, evaluation, expected;
  beforeAll(async () => {
    summary = await onRelease("import", sharedPath("data/composigen"));
    evaluation = await onRelease("evaluate");
    expected = readShared("data/expected.json");
  });

  test("is imported whole, and a second import adds nothing", async () => {
    expect(summary.counts).toMatchObject({
      compounds: { added: 200 },
      constituents: { added: 172 },
      judgements: { added: 6000 },
      imageFiles: { added: 4 },
      predictions: { added: 9 * 400 },
    });
    const again = await onRelease("import", sharedPath("data/composigen"));
    for (const [kind, { added }] of Object.entries(summary.counts))
      expect(again.counts[kind], kind).toEqual({ added: 0, unchanged: added });
  });

  test("gives SciPy's correlations to 1e-6, and its intervals", () => {
    const keyOf = ({ method, aspect, subset }) => `${method}, ${aspect}, ${subset}`;
    expect(evaluation.correlations.map(keyOf).sort()).toEqual(expected.correlations.map(keyOf).sort());
    for (const theirs of expected.correlations) {
      const key = keyOf(theirs);
      const ours = evaluation.correlations.find((row) => keyOf(row) === key);
      expect(ours.n, key).toBe(theirs.n);
      expectWithin(1e-6, ours.rho, theirs.rho, `rho of ${key}`);
      // Relative, since most are far below 1e-6.
      expectWithin(1e-6 * theirs.p, ours.p, theirs.p, `p of ${key}`);
      for (const end of theirs.subset === "all" ? ["low", "high"] : [])
        expectWithin(INTERVAL_TOLERANCE, ours[end], theirs[end], `${end} of ${key}`);
    }
  });

  test.each(["modifier", "head"])("gives the reference's agreement on the %s", (aspect) => {
    const [ours, theirs] = [evaluation, expected].map(({ agreement }) =>
      agreement.find((row) => row.aspect === aspect),
    );
    expectWithin(1e-6, ours.alphaInterval, theirs.alphaInterval, "interval alpha");
    expectWithin(1e-6, ours.alphaOrdinal, theirs.alphaOrdinal, "ordinal alpha");
    expectWithin(1e-6, ours.icc1k, theirs.icc1k, "ICC(1,k)");
    expectWithin(CEILING_TOLERANCE, ours.ceiling, theirs.ceiling, "ceiling");
    expectWithin(CEILING_TOLERANCE, ours.splitHalf, theirs.splitHalf, "split-half");
  });

  test("gives the paper's Table 3 to 1e-6", () => {
    const rows = evaluation.alignment.filter(({ metric }) => metric === "vqa");
    expect(rows).toHaveLength(expected.alignment.length);
    for (const { group, vqaMean, vqaSd, ...rest } of expected.alignment) {
      const ours = rows.find((row) => row.group === group);
      for (const [name, theirs] of Object.entries({ ...rest, scoreMean: vqaMean, scoreSd: vqaSd }))
        expectWithin(1e-6, ours[name], theirs, `${name} of ${group}`);
    }
  });

  test("gives the paper's late fusion at β = 0.7 on the curve of its Figure 14", async () => {
    const { tables } = await onRelease("evaluate", "--panel", "tuning");
    const theirs = expected.correlations.find(
      ({ method, aspect }) => method === "late fusion" && aspect === "modifier",
    );
    expectWithin(1e-6, tables[0].rows.find((row) => row.β === "0.7")["Spearman's ρ"], theirs.rho, "rho");
  });

  test.each([
    ["late-fusion", (published) => published["feature-based"]["late fusion"]],
    ["denoising", (published) => 1 - published["parameter-based"]],
  ])("our %s equals the published scores item by item", async (method, scoreIn) => {
    await onRelease("predict", method);
    const ours = (await onRelease("export", "predictions")).filter((row) => row.method === method);
    const entries = Object.values(readShared("data/composigen/all.json"));
    expect(ours).toHaveLength(400);
    for (const { compound, aspect, score } of ours) {
      const entry = entries.find((other) => other.compound === compound);
      const theirs = scoreIn(entry["compositionality scores"][`${aspect}-specific`].predictions);
      expectWithin(1e-12, score, theirs, `${aspect} of ${compound}`);
    }
  });
});
