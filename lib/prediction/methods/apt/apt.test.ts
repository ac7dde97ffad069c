import { beforeAll, describe, expect, test } from "vitest";
import { buildDashboard } from "@/lib/dashboard/build-dashboard";
import { viewSchema } from "@/lib/dashboard/view";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { findGold } from "@/lib/evaluation/find-gold";
import { importPaths } from "@/lib/importing/import-paths";
import { VECTOR_CODEC } from "@/lib/jobs/through-cache";
import { db } from "@/lib/platform/database";
import { cosine } from "@/lib/semantics/similarity";
import { spearman } from "@/lib/stats/correlation";
import { addTestCorpus, conllu, workOffJobs } from "@/test-support/corpora";
import { GRADED_COMPOUNDS, gradedCorpus, gradedGold } from "@/test-support/graded-corpus";
import { importCompounds } from "@/test-support/import-compounds";
import { scratchFile } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { loadComposedFeatures } from "../../composed-features";
import { findOutdatedRuns } from "../../find-outdated-runs";
import { listRuns } from "../../list-runs";
import { loadRunScores } from "../../load-run-scores";
import { startRuns } from "../../start-run";
import { backsOff, TABLE_3, thresholdsFor } from "./parameters";

useLab();

const RATINGS = GRADED_COMPOUNDS.map(({ rating }) => rating);
const NAMES = GRADED_COMPOUNDS.map(({ modifier, head }) => `${modifier} ${head}`);
const ADJECTIVES = conllu(
  ...["red/red/ADJ/3/amod thing/thing/NOUN/1/obj", "red/red/ADJ/3/amod tapes/tape/VERB/1/obj"].flatMap(
    (object) => Array(6).fill(`cut/cut/VERB/0/root ${object}`),
  ),
  ...Array(6).fill("wind/wind/VERB/0/root tape/tape/NOUN/1/obj"),
  ...Array(6).fill("wind/wind/VERB/0/root long/long/ADJ/3/amod thing/thing/NOUN/1/obj"),
  ...Array(9).fill("cut/cut/VERB/0/root Tape/Tape/PROPN/1/obj"),
  ...Array(9).fill("wind/wind/VERB/0/root Rome/Rome/PROPN/1/obj"),
  ...Array(2).fill("cut/cut/VERB/0/root mod1/mod1/NOUN/3/compound head2/head2/NOUN/1/obj"),
);
const addParsed = (name, content, shardBytes) =>
  addTestCorpus(content, { name, shardBytes, file: "a.conllu" });

beforeAll(() => addParsed("graded", gradedCorpus() + ADJECTIVES));

async function importRated(dataset, ratings) {
  const file = scratchFile("ratings.csv", gradedGold(ratings).join("\n"));
  return (await importPaths("/", [file], { dataset })).dataset.id;
}

async function predictAll(datasetId, parameters = {}, more = {}) {
  const queued = await startRuns(datasetId, {
    method: "apt",
    parameters: { corpus: "graded", ...parameters },
    ...more,
  });
  await workOffJobs();
  return Promise.all(
    queued.map(async ({ id }) => {
      const [[run], scores] = [await listRuns({ id }), await loadRunScores(id)];
      return { ...run, scores, phrase: [...scores.phrase.values()] };
    }),
  );
}
const predict = async (...args) => (await predictAll(...args))[0];

describe("Table 3", () => {
  let datasetId, runs;
  beforeAll(async () => {
    datasetId = await importRated("grid");
    runs = await predictAll(datasetId, {}, { preset: "table-3" });
  });

  test("is 24 runs on one count, which differ and track the ratings", async () => {
    expect(runs.map(({ status }) => status)).toEqual(Array(24).fill("finished"));
    expect(await db().job.count({ where: { kind: "count-paths-part" } })).toBe(1);
    for (const { phrase } of runs) expect(spearman(phrase, RATINGS)).toBeGreaterThan(0.6);
    expect(new Set(runs.map(({ phrase }) => phrase.join())).size).toBeGreaterThan(12);
  });

  test("records the gold that it was tuned on, which keeps it out of stacks", () => {
    const tuned = runs.filter(({ provenance }) => provenance.details["tuned on"]);
    expect(new Set(tuned.map(({ fit }) => fit))).toEqual(new Set(["fitted"]));
  });

  test("is laid out as in the paper, with the caveat", async () => {
    const view = viewSchema.parse({ panel: "tuning" });
    const { sections } = await buildDashboard(datasetId, await findGold(datasetId), view);
    const { tables, cautions } = sections.at(-1);
    expect(tables[0].columns.slice(1).map(({ title }) => title)).toEqual(
      [1, 0.75].flatMap((alpha) =>
        ["first", "second"].map((stage) => `alpha = ${alpha}, compose = ${stage}`),
      ),
    );
    expect(tables[0].rows.map(({ cells }) => cells[0])).toEqual(
      ["aligned", "unaligned", "hybrid"].flatMap((alignment) =>
        ["intersection", "union"].map((merge) => `alignment = ${alignment}, merge = ${merge}`),
      ),
    );
    expect(cautions).toEqual([expect.stringContaining("held out")]);
  });

  test("explains a compound by the default cell, or by the run that is asked for", async () => {
    const { id } = (await listCompounds(datasetId)).at(-1);
    const { label, labels, score, features } = await loadComposedFeatures(id);
    expect(label).toBe("apt alignment=hybrid merge=union alpha=0.75 compose=first");
    expect(score).toBe(runs.find((run) => run.label === label).scores.phrase.get(id));
    expect([labels.length, features.shared.strongest[0].path]).toEqual([24, "↑obj"]);
    expect(await loadComposedFeatures(id, runs[0].label)).toMatchObject({
      headWeight: null,
      offsetWeight: 1,
    });
  });
});

test("backs off on a small corpus, says so, and never does in Table 3", async () => {
  const datasetId = await importCompounds(NAMES);
  const [usual, published] = await predictAll(datasetId, {}, { vary: { backOff: [undefined, "off"] } });
  expect(usual.provenance.departures).toEqual([
    expect.stringContaining("Back-off"),
    ...published.provenance.departures,
  ]);
  expect(usual.phrase).not.toEqual(published.phrase);
  expect(spearman(usual.phrase, RATINGS)).toBeGreaterThan(0.75);
  expect(TABLE_3.map((cell) => backsOff(6e6, cell))).toEqual(Array(24).fill(false));
  expect([backsOff(2e9, {}), backsOff(2e9, { backOff: "on" })]).toEqual([false, true]);
});

describe("tuning", () => {
  test("is recorded, and no score depends on its own rating", async () => {
    const run = await predict(await importRated("tuned"));
    expect(run.provenance.details).toMatchObject({
      folds: expect.stringContaining("3 by head family over 24 compounds"),
      "chosen h": expect.stringContaining("over 300 folds"),
      "chosen q": expect.stringContaining("over 300 folds"),
      "mean test-fold ρ": expect.toSatisfy((rho) => rho > 0.75),
    });
    const changed = await predict(await importRated("changed", RATINGS.with(3, 5)));
    expect(changed.phrase[3]).toBe(run.phrase[3]);
    expect(changed.phrase).not.toEqual(run.phrase);
  });

  test("goes out of date with its gold, which a run with given weights does not", async () => {
    const datasetId = await importRated("outdated");
    await predict(datasetId);
    const given = await predict(datasetId, { headWeight: 0.4, offsetWeight: 0.3 }, { label: "given" });
    expect(given.provenance.details.tuning).toContain("None");
    expect(await findOutdatedRuns(datasetId)).toEqual([]);
    const goldId = (await findGold(datasetId)).id;
    await db().storedScore.updateMany({ where: { goldId, mean: 0 }, data: { mean: 1 } });
    expect(await findOutdatedRuns(datasetId)).toEqual(["apt"]);
  });

  test("is left out without phrase scores, and the run says so", async () => {
    const datasetId = await importCompounds(NAMES);
    const run = await predict(datasetId);
    expect(run.provenance.caveat).toContain("Untuned");
    expect(run.phrase).toEqual((await predict(datasetId, { headWeight: 0.5, offsetWeight: 0.5 })).phrase);
  });
});

test("the vectors keep the constituents' scores, an adjective's included, and rare compounds are listed", async () => {
  const datasetId = await importCompounds(["mod20 head20", "red tape", "mod1 head2", "mod2 head1"]);
  const { id, scores, skipped } = await predict(datasetId, { minCount: 5 });
  const stored = await db().runVector.findMany({ where: { runId: id } });
  const vectors = new Map(stored.map(({ termId, floats }) => [termId, VECTOR_CODEC.fromBytes(floats)]));
  const [graded, redTape] = await listCompounds(datasetId);
  for (const compound of [graded, redTape])
    for (const role of ["modifier", "head"])
      expect(cosine(vectors.get(compound.termId), vectors.get(compound[`${role}Id`]))).toBeCloseTo(
        scores[role].get(compound.id),
        6,
      );
  // Red things and red tape are cut. Tape is wound, and only the name Tape is cut.
  expect([scores.modifier.get(redTape.id), scores.head.get(redTape.id)]).toEqual([
    expect.toSatisfy((score) => score > 0.5),
    0,
  ]);
  expect(skipped).toEqual([
    { reason: expect.stringContaining("occurs 2 times"), compounds: ["mod1 head2"] },
    { reason: expect.stringContaining("does not occur"), compounds: ["mod2 head1"] },
  ]);
});

test("the vectors feed early fusion, and are not multiplied", async () => {
  const datasetId = await importCompounds(NAMES);
  const { scores } = await predict(datasetId);
  const parameters = { text: "apt", image: "apt", fusion: "concatenation" };
  const fused = await predict(datasetId, {}, { method: "early-fusion", parameters });
  expect([...fused.scores.head.values()]).toEqual(
    [...scores.head.values()].map((score) => expect.closeTo(score, 6)),
  );
  await expect(
    startRuns(datasetId, { method: "recompose", parameters: { run: "apt", composition: "multiplication" } }),
  ).rejects.toThrow('merge "product"');
});

test("a constituent that is only ever a name is read as one", async () => {
  await addParsed("names", gradedCorpus().replaceAll(/(mod2[0-3])\tNOUN/g, "$1\tPROPN"));
  const { scores } = await predict(await importCompounds(["mod23 head23"]), { corpus: "names" });
  expect([...scores.modifier.values()]).toEqual([expect.toSatisfy((score) => score > 0.3)]);
});

test("scores depend neither on the shards nor on the name of the modifier's relation", async () => {
  const datasetId = await importCompounds(NAMES);
  await addParsed("whole", gradedCorpus());
  await addParsed("divided", gradedCorpus("NK"), 100_000);
  const whole = await predict(datasetId, { corpus: "whole" });
  expect((await predict(datasetId, { corpus: "divided" })).error).toContain("Give the modifier's relation");
  const divided = await predict(datasetId, { corpus: "divided", relation: "NK" });
  expect(
    await db().job.count({ where: { kind: "count-paths-part", title: { contains: "divided, part 3" } } }),
  ).toBe(2);
  expect(divided.phrase).toEqual(whole.phrase.map((score) => expect.closeTo(score, 12)));
  expect(divided.phrase).toHaveLength(24);
});

test("refuses at once what could only fail", async () => {
  const datasetId = await importCompounds(NAMES);
  await addTestCorpus("Plain words.\n", { name: "plain" });
  for (const [parameters, message] of [
    [{ corpus: "plain" }, "dependency parse"],
    [{ cosineOrder: 3 }, "cannot be above"],
    [{ order: 1 }, "Offsetting needs"],
    [{ gold: "nobody's" }, "no gold named"],
  ])
    await expect(predict(datasetId, parameters)).rejects.toThrow(message);
});

test("thresholds follow the corpus's size, up to the authors' own on ukWaC", () => {
  expect([6e6, 1e7, 1.9e9, 9.5e9].map((tokens) => Object.values(thresholdsFor(tokens, {})))).toEqual([
    [2, 1],
    [2, 5],
    [100, 1000],
    [100, 5000],
  ]);
});
