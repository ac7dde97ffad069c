import { expect, test } from "vitest";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { EXPORTS } from "@/lib/exporting/export-tables";
import { importPaths } from "@/lib/importing/import-paths";
import { saveAnswers } from "@/lib/rating/save-answers";
import { importCompounds } from "@/test-support/import-compounds";
import { scratchFolder } from "@/test-support/scratch";
import { coverageOf, finished, launch, seated } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { writeRelease } from "@/test-support/write-release";
import { amendItem } from "./amend-study";
import { browseItems, listItems } from "./list-items";
import { PRESETS } from "./presets";

useLab();

const CORRECTED = { compound: "garden hose", modifier: "garden" };
const SWAPPED = { modifier: "hose", head: "gardn" };

async function launchWithTypo() {
  const study = await launch(await importCompounds(["gardn hose"]), { ratersPerItem: 3 });
  await finished(study, { rating: () => 1 });
  const [{ id }] = await listItems(study.id);
  return {
    study,
    amend: (shown, options) => amendItem(study.id, id, { shown, judgements: "keep", ...options }, "admin"),
  };
}

test("an amendment corrects the compound, its gold and its exports", async () => {
  const { study, amend } = await launchWithTypo();
  await amend(CORRECTED);
  expect(await EXPORTS.compounds(study.datasetId)).toMatchObject([CORRECTED]);
  expect((await EXPORTS.gold(study.datasetId, {}))[0]).toMatchObject({ compound: "garden hose", n: 1 });
  expect((await EXPORTS.judgements(study.datasetId))[0].item).toBe("garden hose");
  expect((await browseItems(study.id, "gardenhose")).total).toBe(1);
});

test("an amendment can be limited to its study", async () => {
  const { study, amend } = await launchWithTypo();
  await amend({ modifier: "a yard" }, { correctDataset: false });
  expect(await listCompounds(study.datasetId)).toMatchObject([{ modifier: "gardn" }]);
});

test("an amendment that the dataset rejects changes nothing", async () => {
  const { study, amend } = await launchWithTypo();
  await expect(amend({ head: "pipe" }, { judgements: "recollect" })).rejects.toThrow("is not a part of");
  await expect(amend(SWAPPED)).rejects.toThrow("roles swapped");
  await expect(amend(SWAPPED, { correctDataset: false })).rejects.toThrow("must correct the dataset");
  expect(await listItems(study.id)).toMatchObject([{ shown: { head: "hose" }, counted: 1 }]);
});

test("roles can be swapped if the judgements are collected again", async () => {
  const { study, amend } = await launchWithTypo();
  await amend(SWAPPED, { judgements: "recollect" });
  expect(await listCompounds(study.datasetId)).toMatchObject([SWAPPED]);
});

test.each([
  ["keep", 3],
  ["recollect", 1],
])(
  "with %s, an open questionnaire gets its unanswered screens corrected",
  async (judgements, expectedCount) => {
    const { study, amend } = await launchWithTypo();
    const [early, late] = [await seated(study), await seated(study)];
    await early.saveAll();
    await amend(CORRECTED, { judgements });

    const save = (amendmentCount) =>
      saveAnswers(study.linkToken, { ...late.ticket, answers: [], amendmentCount });
    const { amended } = await save(late.sitting.amendmentCount);
    expect(amended.screens.find(({ isCheck }) => !isCheck).heading).toBe("garden hose");
    expect(await save(amended.amendmentCount)).not.toHaveProperty("amended");
    await early.finish();
    await late.complete();
    expect(await coverageOf(study)).toEqual([expectedCount]);
  },
);

test("an amended term of an image corrects every compound that uses it", async () => {
  const { dataset } = await importPaths("/", [await writeRelease(scratchFolder())], { dataset: "images" });
  const study = await launch(dataset.id, PRESETS.alignment.protocol);
  const before = (await listCompounds(dataset.id)).filter(({ head }) => head === "tart");
  const { id } = (await listItems(study.id)).find(({ shown }) => shown.term === "tart");
  await amendItem(study.id, id, { shown: { term: "tarte" }, judgements: "keep" }, "admin");
  expect(before.length).toBeGreaterThan(1);
  expect(
    (await listCompounds(dataset.id)).filter(({ head }) => head === "tarte").map(({ compound }) => compound),
  ).toEqual(before.map(({ compound }) => `${compound}e`));
});
