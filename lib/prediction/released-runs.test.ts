import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saveExport } from "@/lib/exporting/export-file";
import { importPaths } from "@/lib/importing/import-paths";
import { db } from "@/lib/platform/database";
import { addRun } from "@/test-support/add-run";
import { predict } from "@/test-support/predict";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { editRun } from "./edit-run";
import { findOutdatedRuns } from "./find-outdated-runs";
import { getRun } from "./get-run";

useLab();

const INDEXES = [...Array(12).keys()];
const WITHOUT_MODELS = { skip: "gloss" };

/** A rated dataset with an unfitted run "plain", and one run for each entry of `provenanceByLabel`. */
async function createDataset(provenanceByLabel) {
  const rows = INDEXES.map((index) => `a${index} b${index},${index / 3}`);
  const file = scratchFile("means.csv", ["compound,head mean", ...rows].join("\n"));
  const datasetId = (await importPaths("/", [file], { dataset: randomUUID() })).dataset.id;
  await addRun(datasetId, "plain", INDEXES);
  for (const [label, provenance] of Object.entries(provenanceByLabel)) {
    await addRun(
      datasetId,
      label,
      INDEXES.map((index) => index + (index % 3)),
    );
    await db().run.updateMany({ where: { datasetId, label }, data: { provenance } });
  }
  return datasetId;
}

async function importAsRelease(provenanceByLabel) {
  const release = join(scratchFolder(), "release.zip");
  const datasetId = await createDataset(provenanceByLabel);
  await saveExport("release", datasetId, { licence: "CC0-1.0", authors: "The lab" }, release, true);
  const { dataset, notes } = await importPaths("/", [release], { dataset: randomUUID() });
  return { datasetId: dataset.id, notes };
}

test("runs that are built on a release's partial run are up to date", async () => {
  const { datasetId } = await importAsRelease({ ratings: { madeBy: "llm-rating", isPartial: true } });
  expect(await getRun(datasetId, "ratings")).toMatchObject({ status: "partial" });
  const recommended = await predict(datasetId, "recommended", WITHOUT_MODELS);
  expect(recommended).toMatchObject({ status: "finished", provenance: { runsRead: ["plain", "ratings"] } });
  await predict(datasetId, "ensemble", { runs: ["plain", "ratings"] });
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
});

test("an older release's tuned apt run counts as fitted, and its undeclared runs are reported", async () => {
  const { datasetId, notes } = await importAsRelease({
    apt: { madeBy: "apt", details: { "tuned on": "Pilot" } },
    other: { source: "other.csv" },
  });
  await expect(predict(datasetId, "ensemble", { runs: ["plain", "apt"], combine: "stack" })).rejects.toThrow(
    "was itself fitted on Pilot",
  );
  expect(notes.filter((note) => note.includes("not declared"))).toEqual([expect.stringContaining('"other"')]);
});

test("recommended does not read an imported table of picks after a rename", async () => {
  const datasetId = await createDataset({ "denoising-simulated-picks": { fit: "unfitted" } });
  await predict(datasetId, "recommended", WITHOUT_MODELS);
  await editRun(datasetId, "denoising-simulated-picks", { label: "renamed" });
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
  expect((await predict(datasetId, "recommended", WITHOUT_MODELS)).provenance.runsRead).toEqual(["plain"]);
});
