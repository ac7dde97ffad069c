import { expect, test } from "vitest";
import { deleteDataset } from "@/lib/datasets/delete-dataset";
import { defineGold, freezeGold } from "@/lib/evaluation/define-gold";
import { deleteGold, describeGoldDeletion } from "@/lib/evaluation/delete-gold";
import { findGold, listGolds } from "@/lib/evaluation/find-gold";
import { loadGoldScores } from "@/lib/evaluation/load-gold-scores";
import { setDefaultGold } from "@/lib/evaluation/set-default-gold";
import { exportEvaluation } from "@/lib/exporting/export-evaluation";
import { db } from "@/lib/platform/database";
import { finished, launch, passMinutes, seated } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { deleteStudy, describeStudyDeletion } from "./delete-study";
import { steerStudy } from "./steer-study";

useLab();

const closeStudy = ({ id }) => steerStudy(id, { status: "closed" }, "admin");
const loadRatings = async (datasetId, name) =>
  (await loadGoldScores(await findGold(datasetId, name)))[0].ratings;
const addShare = ({ id }, note) =>
  db().dashboardShare.create({ data: { goldId: id, tokenHash: id, note, createdBy: "admin" } });

/** A closed pilot and an open main study of one compound, rated 1 and 5. */
async function launchTwoStudies() {
  const pilot = await launch(1);
  const main = await launch(pilot.datasetId);
  await finished(pilot, { rating: () => 1 });
  await finished(main, { rating: () => 5 });
  await closeStudy(pilot);
  return { pilot, main, datasetId: pilot.datasetId };
}

test("deleting a study does what its confirmation names to each gold", async () => {
  const { pilot, main, datasetId } = await launchTwoStudies();
  const own = await findGold(datasetId);
  await addShare(own, "reviewers");
  await freezeGold(datasetId, own.id, { name: "paper" });
  const rater = await db().participant.findFirst({ where: { studyId: pilot.id } });
  await defineGold(datasetId, { name: "pooled", studyIds: [pilot.id, main.id] });
  await defineGold(datasetId, { name: "strict", studyIds: [pilot.id, main.id], leftOut: [rater.id] });
  expect(await loadRatings(datasetId, "pooled")).toEqual([1, 5]);

  expect((await describeStudyDeletion(pilot.id)).split("\n")).toEqual([
    'Delete the study "study"?',
    "This permanently deletes 2 judgements by 1 participant, with their comments and any consent and payment records.",
    "Pay is still due for 1 questionnaire, and the record of it is deleted.",
    'These golds are deleted: "study".',
    'These golds lose its judgements: "pooled", "strict".',
    'These frozen golds keep their scores: "paper".',
    "Its participants can then no longer withdraw their ratings from those golds.",
    `"${main.name}" becomes the default gold.`,
    'This revokes 1 share link: "reviewers".',
  ]);
  await deleteStudy(pilot.id);

  expect((await listGolds(datasetId)).map(({ name }) => name)).toEqual([
    main.name,
    "paper",
    "pooled",
    "strict",
  ]);
  expect(await loadRatings(datasetId)).toEqual([5]);
  expect(await loadRatings(datasetId, "pooled")).toEqual([5]);
  expect(await loadRatings(datasetId, "paper")).toEqual([1]);
  expect((await exportEvaluation(datasetId, "paper")).gold.name).toBe("paper");
  expect((await findGold(datasetId, "strict")).rule.leftOut).toEqual([]);
  await expect(deleteStudy(pilot.id)).rejects.toThrow("no such study");
});

test("a study is deleted only once it is closed and nobody can finish it, and then its dataset can be", async () => {
  const study = await launch(1);
  await seated(study);
  await expect(deleteStudy(study.id)).rejects.toThrow("Close it first");
  await closeStudy(study);
  await expect(describeStudyDeletion(study.id)).rejects.toThrow("1 participant can still finish");
  await expect(deleteStudy(study.id)).rejects.toThrow("1 participant can still finish");
  await expect(deleteDataset(study.datasetId)).rejects.toThrow("delete that study first");
  await passMinutes(7 * 24 * 60);
  await deleteStudy(study.id);
  await deleteDataset(study.datasetId);
  expect(await db().dataset.count({ where: { id: study.datasetId } })).toBe(0);
});

test.each([
  ["PAUSED", "APPROVED", "still published on Prolific"],
  ["AWAITING REVIEW", "AWAITING REVIEW", "1 submission in progress or awaiting review"],
])(
  "a study that is %s on Prolific with an %s submission is retained",
  async (status, submissionStatus, message) => {
    const study = await launch(1);
    await closeStudy(study);
    const submissions = { create: { hash: "hash", status: submissionStatus } };
    await db().prolificStudy.create({
      data: {
        studyId: study.id,
        remoteId: study.id,
        status,
        places: 1,
        reward: 100,
        entryUrl: "",
        submissions,
      },
    });
    await expect(deleteStudy(study.id)).rejects.toThrow(message);
  },
);

test("a researcher deletes only a gold made by a rule that is not the default", async () => {
  const { pilot, datasetId } = await launchTwoStudies();
  const own = await findGold(datasetId);
  const frozen = await freezeGold(datasetId, own.id, { name: "paper" });
  const ruled = await defineGold(datasetId, { name: "ruled", studyIds: [pilot.id] });
  await setDefaultGold(datasetId, ruled.id);
  for (const { id } of [own, frozen, ruled])
    await expect(deleteGold(datasetId, id, false)).rejects.toThrow("Only an admin");
  await deleteGold(datasetId, frozen.id, true);
  await expect(findGold(datasetId, "paper")).rejects.toThrow("no gold named");
  await setDefaultGold(datasetId, own.id);
  expect(await deleteGold(datasetId, "ruled", false)).toEqual({ defaultGold: "study" });
});

test("deleting the default gold names its successor and its dependants, and the last gold stays", async () => {
  const { main, datasetId } = await launchTwoStudies();
  await addShare(await findGold(datasetId), "reviewers");
  for (const [label, gold] of [["on default"], ["on main", main.name]])
    await db().run.create({
      data: { datasetId, label, method: "ensemble", isCurrent: true, parameters: { combine: "stack", gold } },
    });

  expect((await describeGoldDeletion(datasetId, "study", true)).split("\n")).toEqual([
    'Delete the gold "study"?',
    "No judgement is deleted.",
    `"${main.name}" becomes the default gold.`,
    'This revokes 1 share link: "reviewers".',
    'Runs that are fitted on it keep their scores, but cannot be fitted on it again: "on default".',
  ]);
  expect(await deleteGold(datasetId, "study", true)).toEqual({ defaultGold: main.name });
  expect(await db().judgement.count({ where: { item: { study: { datasetId } } } })).toBe(4);
  await expect(deleteGold(datasetId, main.name, true)).rejects.toThrow("only gold");
});
