import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { db } from "@/lib/platform/database";
import { describeIfAble } from "@/test-support/describe-if-able";
import { runCliJson } from "@/test-support/run-cli";
import { sharedObstacle, sharedPath } from "@/test-support/shared-folder";
import { useLab } from "@/test-support/use-lab";
import { importPaths } from "./import-paths";
import { changedAnything } from "./summary";

const importInto = (dataset, path, options = {}) =>
  importPaths(sharedPath("data"), [path], { dataset, ...options });
const goldOf = async (dataset, ...flags) =>
  new Map(
    (await runCliJson(["export", "gold", "--dataset", dataset, ...flags])).map((row) => [
      `${row.compound}, ${row.aspect}`,
      row,
    ]),
  );

const COUCH_POTATO = {
  "chat-gpt": [0.7361, 0.7383],
  "skip-gram": [0.5651, 0.5739],
  "pixart-sigma_scenario": [0.4573, 0.44],
  "pixart-sigma_definition": [0.4143, 0.2875],
};

describeIfAble("published sets, as they are", sharedObstacle("data/reddy2011"), () => {
  useLab();

  test("Reddy's means are rebuilt from its accepted judgements", async () => {
    const { counts, notes } = await importInto("reddy", "reddy2011");
    expect(counts).toMatchObject({
      compounds: { added: 90 },
      judgements: { added: 7717 },
      means: { added: 270 },
    });
    expect(notes).toContain('Left out 383 rows with the status "rejected".');
    const [rebuilt, published] = [
      await goldOf("reddy"),
      await goldOf("reddy", "--gold", "MeanAndDeviations.clean"),
    ];
    expect([rebuilt.size, published.size]).toEqual([270, 270]);
    for (const [key, { mean }] of published) expect(rebuilt.get(key).mean, key).toBeCloseTo(mean, 5);
    expect([...rebuilt.values()].reduce((sum, { n }) => sum + n, 0)).toBe(7717);
    expect(changedAnything(await importInto("reddy", "reddy2011"))).toBe(false);
  });

  test.each(["reddy2011/annotations", "reddy2011/MeanAndDeviations.clean.txt"])(
    "Couch Potato gives its correlations with %s",
    async (ratings) => {
      await importInto(ratings, ratings);
      const { counts } = await importInto(ratings, "couch-potato");
      expect(counts.predictions.added).toBe(4 * 88 * 2);
      const { correlations } = await runCliJson(["evaluate", "--dataset", ratings]);
      for (const [method, published] of Object.entries(COUCH_POTATO)) {
        for (const [index, aspect] of ["modifier", "head"].entries()) {
          const ours = correlations.find(
            (row) => row.method === method && row.aspect === aspect && row.subset === "all",
          );
          expect([ours.n, Number(ours.rho.toFixed(4))], `${method}, ${aspect}`).toEqual([
            88,
            published[index],
          ]);
        }
      }
    },
  );

  test("Brysbaert's norms give ComposiGen's compounds their published categories", async () => {
    const { dataset } = await importInto("norms", "composigen/Data/compounds.csv");
    await importInto("norms", "brysbaert2014");
    const published = Object.values(JSON.parse(readFileSync(sharedPath("data/composigen/all.json"), "utf8")));
    expect(
      Object.fromEntries((await listCompounds(dataset.id)).map((c) => [c.compound, c.category])),
    ).toEqual(Object.fromEntries(published.map((entry) => [entry.compound, entry.concreteness])));
  });

  test.each([
    ["last", 1],
    ["first", -1],
  ])(
    "ComposiGen imports file by file with all.json %s, and leaves its folder little to add",
    { timeout: 300_000 },
    async (place, order) => {
      const dataset = `all.json ${place}`;
      const files = readdirSync(sharedPath("data/composigen"), { recursive: true })
        .filter((path) => /\.\w+$/.test(path) && path !== "all.json")
        .sort();
      for (const path of [
        "Data/compounds.csv",
        ...(order < 0 ? ["all.json", ...files.reverse()] : [...files, "all.json"]),
      ])
        await importInto(
          dataset,
          `composigen/${path}`,
          path.startsWith("Experiments") ? { as: "predictions" } : {},
        );

      const { counts } = await importInto(dataset, "composigen", { dryRun: true });
      // The folder's ratings go into studies under the release's name.
      const { judgements, imageRatings, ...rest } = counts;
      for (const [kind, { added }] of Object.entries(rest)) expect(added, kind).toBe(0);
      const stored = await db().judgement.count({
        where: { item: { study: { dataset: { name: dataset } } } },
      });
      expect(stored).toBe(judgements.added + imageRatings.added);

      const [rebuilt, published] = [
        await goldOf(dataset),
        await goldOf(dataset, "--gold", "compositionality_ratings"),
      ];
      expect(published.size).toBe(400);
      for (const [key, { mean, sd }] of published)
        expect(rebuilt.get(key), key).toMatchObject({
          mean: expect.closeTo(mean, 9),
          sd: expect.closeTo(sd, 9),
          n: 15,
        });
    },
  );
});
