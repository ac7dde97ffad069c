import { expect, test } from "vitest";
import { undoImport } from "@/lib/importing/history/undo-import";
import { importPaths } from "@/lib/importing/import-paths";
import { db } from "@/lib/platform/database";
import { eraseParticipant } from "@/lib/review/erase-participant";
import { scratchFile } from "@/test-support/scratch";
import { finished, launch } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { defineGold, listPoolableStudies } from "./define-gold";
import { findGold } from "./find-gold";
import { loadGoldScores } from "./load-gold-scores";

useLab();

const EXCLUDED_ID = "5f3a9c0e7b1d4a2f6c8e0b13";

/** Pools the dataset's studies without the first participant whose id is `EXCLUDED_ID`, and returns that participant. */
async function definePooledGold(datasetId) {
  const studyIds = (await listPoolableStudies(datasetId)).map(({ id }) => id);
  const participant = await db().participant.findFirst({
    where: { studyId: studyIds[0], externalId: EXCLUDED_ID },
  });
  await defineGold(datasetId, { name: "pooled", studyIds, leftOut: [participant.id] });
  return participant;
}

const loadPooledRatings = async (datasetId) =>
  (await loadGoldScores(await findGold(datasetId, "pooled")))[0].ratings;

test("a person stays excluded after the participant in the rule is erased", async () => {
  const settings = { recruitment: "panel", ratersPerItem: 2 };
  const first = await launch(1, settings);
  const second = await launch(first.datasetId, settings);
  await finished(first, { rating: () => 1 }, { id: EXCLUDED_ID });
  await finished(second, { rating: () => 5 }, { id: EXCLUDED_ID });
  await finished(second, { rating: () => 3 }, { id: "1002" });
  const participant = await definePooledGold(first.datasetId);
  await eraseParticipant(first.id, participant.id, "admin");
  expect(await loadPooledRatings(first.datasetId)).toEqual([3]);
});

test("a person stays excluded after the import of the participant in the rule is undone", async () => {
  const importRatings = (name, ...ratings) => {
    const lines = ["compound,aspect,rater,rating", ...ratings.map((rating) => `night owl,head,${rating}`)];
    return importPaths("/", [scratchFile(`${name}.csv`, lines.join("\n"))], { dataset: "imported", name });
  };
  const { importId, dataset } = await importRatings("spring", `${EXCLUDED_ID},1`, "Ann,2");
  await importRatings("autumn", `${EXCLUDED_ID},5`, "Bo,3");
  await definePooledGold(dataset.id);
  await undoImport(dataset.id, importId);
  expect(await loadPooledRatings(dataset.id)).toEqual([3]);
});
