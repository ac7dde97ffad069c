import { beforeAll, describe, expect, test } from "vitest";
import { EXPORTS } from "@/lib/exporting/export-tables";
import { importPaths } from "@/lib/importing/import-paths";
import { processJob } from "@/lib/jobs/process-job";
import { db } from "@/lib/platform/database";
import { importCompounds } from "@/test-support/import-compounds";
import { scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { RELEASE_COMPOUNDS, writeRelease } from "@/test-support/write-release";
import { listRuns } from "./list-runs";
import { startRun } from "./start-run";

useLab();

let releaseId;
beforeAll(async () => {
  releaseId = (await importPaths("/", [await writeRelease(scratchFolder())], { dataset: "release" })).dataset
    .id;
});

async function predict(datasetId, request) {
  const { id, label } = await startRun(datasetId, request);
  await processJob(id);
  const [run] = await listRuns({ id });
  const rows = (await EXPORTS.predictions(datasetId)).filter(({ method }) => method === label);
  return { ...run, values: rows.map(({ score }) => score) };
}

const fromRelease = (scoreOf) =>
  RELEASE_COMPOUNDS.flatMap(({ predictions }) =>
    [predictions.modifier, predictions.head].map((scores) => expect.closeTo(scoreOf(scores), 12)),
  );

describe("methods", () => {
  test("late-fusion weighs the text run by β, and warns only of the published β", async () => {
    const own = await predict(releaseId, {
      method: "late-fusion",
      parameters: { text: "ChatGPT", beta: 0.25 },
    });
    expect(own.values).toEqual(fromRelease((scores) => 0.25 * scores.ChatGPT + 0.75 * scores.ViT));
    expect(own.provenance.caveat).toBeUndefined();

    const published = await predict(releaseId, { method: "late-fusion" });
    expect(published.values).toEqual(fromRelease((scores) => scores["late fusion"]));
    expect(published.provenance.caveat).toContain("in-sample");
    expect(published.provenance.inputHash).not.toBe(own.provenance.inputHash);
  });

  test("denoising finds each sweep's peak", async () => {
    const { values } = await predict(releaseId, { method: "denoising" });
    expect(values).toEqual(fromRelease((scores) => scores["parameter-based"]));
  });

  test("constituent-mention is a share of the definitions", async () => {
    const { values } = await predict(releaseId, { method: "constituent-mention" });
    expect(values.slice(0, 4)).toEqual([0.5, 0.5, 0, 0.5]);
  });

  test("definition-overlap gives a missing definition no score, and no overlap a zero", async () => {
    const datasetId = await importCompounds([
      {
        compound: "pear tart",
        definition: "pastry",
        "modifier definition": "fruit",
        "head definition": "Pastry!",
      },
      { compound: "moon boot" },
    ]);
    expect(await predict(datasetId, { method: "definition-overlap" })).toMatchObject({
      values: [0, expect.closeTo(1, 12)],
      skipped: [{ reason: "The compound has no definition.", compounds: ["moon boot"] }],
    });
  });

  test("definition-similarity names a model folder that it cannot load", async () => {
    const model = scratchFolder();
    await expect(
      startRun(releaseId, { method: "definition-similarity", parameters: { model } }),
    ).rejects.toThrow(model);
  });
});

describe("a job", () => {
  test("that is handed out twice writes its scores once", async () => {
    const { id } = await startRun(releaseId, { method: "denoising" });
    await Promise.all([processJob(id), processJob(id)]);
    const finished = await listRuns({ id });
    expect(finished).toMatchObject([{ status: "finished", scores: 24 }]);
    await processJob(id);
    expect(await listRuns({ id })).toEqual(finished);
  });

  test("that has taken three workers down is given up", async () => {
    const { id } = await startRun(releaseId, { method: "denoising" });
    await db().job.update({ where: { id }, data: { status: "running", attempts: 3 } });
    await processJob(id);
    expect(await listRuns({ id })).toMatchObject([
      { status: "failed", scores: 0, error: expect.stringContaining("stopped 3 times") },
    ]);
  });
});

describe("a request is refused before anything is queued", () => {
  test.each([
    [{ method: "tarot" }, 'There is no method "tarot"'],
    [{ method: "late-fusion", parameters: { beta: 2 } }, "beta:"],
    [{ method: "late-fusion", parameters: { betta: 1 } }, "betta"],
    [{ method: "late-fusion", parameters: { text: "GloVe" } }, 'no finished run labelled "GloVe"'],
    [{ method: "early-fusion" }, 'Name another as the text run (option "text")'],
    [{ method: "denoising", label: "ViT" }, 'already has a run labelled "ViT"'],
    [{ method: "definition-similarity", parameters: { model: "other/model" } }, "Only an admin"],
  ])("for %j", async (request, message) => {
    const before = await db().run.count();
    await expect(startRun(releaseId, request, false)).rejects.toThrow(message);
    expect(await db().run.count()).toBe(before);
  });

  test("where the dataset lacks what the method reads", async () => {
    const bare = await importCompounds(2);
    await expect(startRun(bare, { method: "denoising" })).rejects.toThrow("no strength sweeps");
    await expect(startRun(bare, { method: "definition-overlap" })).rejects.toThrow("no definitions");
    const german = await importCompounds([{ compound: "Mond Stiefel", definition: "Ein Schuh." }], {
      language: "de",
    });
    await expect(startRun(german, { method: "definition-similarity" })).rejects.toThrow("knows only English");
  });
});
