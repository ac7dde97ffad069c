import { expect, test } from "vitest";
import { activityStamp } from "@/lib/datasets/activity-stamp";
import { decide } from "@/lib/review/decide";
import { listAssignments } from "@/lib/review/list-assignments";
import { createDraft } from "@/lib/studies/drafts";
import { launchStudy } from "@/lib/studies/launch-study";
import { finished, launch, Rater } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { defineGold, freezeGold } from "./define-gold";
import { findGold } from "./find-gold";
import { loadGoldScores } from "./load-gold-scores";

useLab();

const truth = (item) => Number(/\d+/.exec(item)[0]) % 6;
/** The ratings of the first compound, whose true score is 1. */
const firstRatings = async ({ datasetId }, gold) =>
  (await loadGoldScores(await findGold(datasetId, gold)))[0].ratings;

async function withContraryRater() {
  const study = await launch(6, { ratersPerItem: 4 });
  for (let rater = 0; rater < 3; rater++) await finished(study, { rating: truth });
  await finished(study, { rating: (item) => 5 - truth(item) });
  return study;
}

test("a rule leaves out named or disagreeing raters, and touches no place, pay or other gold", async () => {
  const study = await withContraryRater();
  const before = await listAssignments(study.id);
  const studyIds = [study.id];
  await defineGold(study.datasetId, { name: "agreeing", studyIds, leastRho: 0 });
  await defineGold(study.datasetId, { name: "chosen", studyIds, leftOut: [before.at(-1).participantId] });

  expect(await firstRatings(study, "agreeing")).toEqual([1, 1, 1]);
  expect(await firstRatings(study, "chosen")).toEqual([1, 1, 4]);
  expect(await firstRatings(study)).toEqual([1, 1, 1, 4]);
  expect(await listAssignments(study.id)).toEqual(before);
  expect(await new Rater(study).begin()).toBe("full");
});

test("a rule pools studies, but not other scales, simulated raters or strangers", async () => {
  const pilot = await launch(2);
  const { datasetId, protocol } = pilot;
  const main = await launch(datasetId);
  await finished(pilot, { rating: () => 1 });
  await finished(main, { rating: () => 4 });
  const define = (name, other, rule) =>
    defineGold(datasetId, { name, studyIds: [pilot.id, other.id], ...rule });
  await define("both", main);
  expect(await firstRatings(pilot, "both")).toEqual([1, 4]);

  const rehearsal = await launchStudy(
    (await createDraft(datasetId, "rehearsal", protocol, { source: "simulated" })).id,
    null,
  );
  await expect(define("a", await launch(datasetId, { scale: { min: 1, max: 7 } }))).rejects.toThrow(
    "different scales",
  );
  await expect(define("b", rehearsal)).rejects.toThrow("simulated ratings with people's");
  await expect(define("c", await launch(1))).rejects.toThrow("no such compositionality study");
  await expect(define("d", main, { leftOut: [999_999] })).rejects.toThrow("no rater with the number 999999");
  await expect(define("both", main)).rejects.toThrow('already has a gold named "both"');
});

test("a frozen gold stays as it was, while the live one follows an exclusion at once", async () => {
  const study = await withContraryRater();
  const { datasetId } = study;
  const live = await findGold(datasetId);
  await freezeGold(datasetId, live.id, { name: "paper" });
  expect(await loadGoldScores(await findGold(datasetId, "paper"))).toEqual(await loadGoldScores(live));

  const stamp = await activityStamp(datasetId);
  const [contrary] = await listAssignments(study.id);
  await decide(study.id, { decision: "exclude", assignmentIds: [contrary.id] }, "admin");
  expect(await activityStamp(datasetId)).not.toBe(stamp);
  expect(await firstRatings(study)).toEqual([1, 1, 1]);
  expect(await firstRatings(study, "paper")).toEqual([1, 1, 1, 4]);
});

test("a study can be launched although a gold has its name", async () => {
  const pilot = await launch(1);
  await defineGold(pilot.datasetId, { name: "study 2", studyIds: [pilot.id] });
  const study = await launch(pilot.datasetId);
  expect(await findGold(pilot.datasetId, "study 2 2")).toMatchObject({ studyIds: [study.id] });
});
