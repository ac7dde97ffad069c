import { describe, expect, test } from "vitest";
import { activityStamp } from "@/lib/datasets/activity-stamp";
import { EXPORTS } from "@/lib/exporting/export-tables";
import { writeCsv } from "@/lib/formats/write-csv";
import { importPaths } from "@/lib/importing/import-paths";
import { db } from "@/lib/platform/database";
import { withdraw } from "@/lib/rating/withdraw";
import { eraseParticipant } from "@/lib/review/erase-participant";
import { deleteStudy } from "@/lib/studies/delete-study";
import { createDraft } from "@/lib/studies/drafts";
import { launchStudy } from "@/lib/studies/launch-study";
import { PRESETS } from "@/lib/studies/presets";
import { steerStudy } from "@/lib/studies/steer-study";
import { replayBackfill } from "@/test-support/corrections";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { finished, launch } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { writeSweeps } from "@/test-support/write-sweeps";
import { defineGold, freezeGold, listPoolableStudies } from "./define-gold";
import { findGold } from "./find-gold";
import { getPersonKey } from "./identify-people";
import { loadGoldScores } from "./load-gold-scores";
import { listPickStudies, loadPickedSweeps } from "./load-picks";
import { loadRatedItems } from "./raters";

useLab();

const loadScores = async (datasetId, name) => loadGoldScores(await findGold(datasetId, name));
const rateAll = (study, rating, id) => finished(study, { rating: () => rating }, id && { id });
const getParticipantId = async ({ ticket }) =>
  (await db().assignment.findUnique({ where: { id: ticket.assignmentId } })).participantId;

describe("a frozen gold", () => {
  async function freezeThreeRaters(definition = {}) {
    const study = await launch(3, { ratersPerItem: 4 });
    const raters = [await rateAll(study, 1), await rateAll(study, 2), await rateAll(study, 5)];
    const { datasetId } = study;
    await defineGold(datasetId, { name: "live", studyIds: [study.id], ...definition });
    await freezeGold(datasetId, "live", { name: "paper" });
    return { study, datasetId, raters };
  }

  test("loses the ratings of someone who withdraws or is erased, and gains no later ones", async () => {
    const { study, datasetId, raters } = await freezeThreeRaters();
    const latecomer = await rateAll(study, 2);
    await withdraw(study.linkToken, latecomer.ticket);
    expect((await loadScores(datasetId, "paper"))[0].ratings).toEqual([1, 2, 5]);

    const stamp = await activityStamp(datasetId);
    await withdraw(study.linkToken, raters[1].ticket);
    expect((await loadScores(datasetId, "paper"))[0]).toMatchObject({
      ratings: [1, 5],
      mean: 3,
      n: 2,
      sd: Math.sqrt(8),
    });
    expect(await activityStamp(datasetId)).not.toBe(stamp);
    await eraseParticipant(study.id, await getParticipantId(raters[0]), "admin");
    expect((await loadScores(datasetId, "paper"))[0]).toMatchObject({ ratings: [5], mean: 5, sd: null });
    await withdraw(study.linkToken, raters[2].ticket);
    expect(await loadScores(datasetId, "paper")).toEqual([]);
    expect((await findGold(datasetId, "paper")).withdrawalCount).toBe(3);
  });

  test("that is adjusted is fitted again without them", async () => {
    const { study, datasetId, raters } = await freezeThreeRaters({ adjusted: true });
    await withdraw(study.linkToken, raters[2].ticket);
    const scores = await loadScores(datasetId, "paper");
    expect(scores[0]).toMatchObject({ ratings: [1, 2], plainMean: 1.5, low: expect.any(Number) });
    expect(scores).toEqual(await loadScores(datasetId, "live"));
  });

  test("from before participants were recorded loses them too", async () => {
    const { study, datasetId, raters } = await freezeThreeRaters();
    await rateAll(study, 2);
    await replayBackfill();
    await withdraw(study.linkToken, raters[1].ticket);
    expect((await loadScores(datasetId, "paper")).map(({ ratings }) => ratings)).toEqual(
      Array(6).fill([1, 5]),
    );
  });

  test("from before participants were recorded loses those of someone who was excluded since", async () => {
    const { study, datasetId, raters } = await freezeThreeRaters();
    const latecomer = await rateAll(study, 2);
    await db().assignment.update({
      where: { id: raters[1].ticket.assignmentId },
      data: { verdict: "excluded", holdsPlace: false },
    });
    await replayBackfill();
    await withdraw(study.linkToken, latecomer.ticket);
    expect((await loadScores(datasetId, "paper"))[0].ratings).toEqual([1, 2, 5]);
    await withdraw(study.linkToken, raters[1].ticket);
    expect((await loadScores(datasetId, "paper")).map(({ ratings }) => ratings)).toEqual(
      Array(6).fill([1, 5]),
    );
  });

  test("that is made during a withdrawal does not keep its ratings", async () => {
    const { study, datasetId, raters } = await freezeThreeRaters();
    await Promise.all([
      freezeGold(datasetId, "live", { name: "racing" }),
      withdraw(study.linkToken, raters[0].ticket),
    ]);
    expect((await loadScores(datasetId, "racing"))[0].ratings).toEqual([2, 5]);
  });
});

describe("a person in two pooled studies", () => {
  async function poolTwoStudies() {
    const first = await launch(2, { recruitment: "panel", ratersPerItem: 2 });
    const { datasetId } = first;
    const second = await launchStudy((await createDraft(datasetId, "second", first.protocol)).id, "admin");
    const earlier = await rateAll(first, 1, "1001");
    await rateAll(first, 2, "1002");
    const later = await rateAll(second, 5, "1001");
    await rateAll(second, 3, "1003");
    const studyIds = [first.id, second.id];
    await defineGold(datasetId, { name: "pooled", studyIds });
    return { datasetId, studyIds, earlier, later };
  }

  test("counts once per item, by their first answer", async () => {
    const { datasetId, studyIds, earlier } = await poolTwoStudies();
    expect((await EXPORTS.gold(datasetId, { gold: "pooled" }))[0]).toMatchObject({ mean: 2, n: 3 });
    expect(new Set((await loadRatedItems(...studyIds)).flatMap(({ raters }) => raters)).size).toBe(3);
    await withdraw(earlier.study.linkToken, earlier.ticket);
    expect((await loadScores(datasetId, "pooled"))[0].ratings).toEqual([2, 3, 5]);
  });

  test("is excluded by a rule that names either participant", async () => {
    const { datasetId, studyIds, later } = await poolTwoStudies();
    await defineGold(datasetId, { name: "without", studyIds, leftOut: [await getParticipantId(later)] });
    expect((await loadScores(datasetId, "without"))[0].ratings).toEqual([2, 3]);
  });

  test("stays excluded after the study of the participant in the rule is deleted", async () => {
    const { datasetId, studyIds, earlier } = await poolTwoStudies();
    await defineGold(datasetId, { name: "without", studyIds, leftOut: [await getParticipantId(earlier)] });
    await steerStudy(studyIds[0], { status: "closed" }, "admin");
    await deleteStudy(studyIds[0]);
    expect((await loadScores(datasetId, "without"))[0].ratings).toEqual([3]);
  });

  test("counts once among the picks of a sweep, by their first pick", async () => {
    const path = await writeSweeps(scratchFolder(), { "pear tart": 1 });
    const datasetId = (await importPaths("/", [path], { dataset: "sweeps" })).dataset.id;
    const settings = { ...PRESETS.picks.protocol, recruitment: "panel", ratersPerItem: 2 };
    const [first, second] = [await launch(datasetId, settings), await launch(datasetId, settings)];
    await rateAll(first, 7, "1001");
    await rateAll(second, 2, "1001");
    await rateAll(second, 4, "1002");
    const sweeps = await loadPickedSweeps(await listPickStudies(datasetId));
    expect(sweeps.map(({ picks }) => picks)).toEqual(Array(2).fill([4, 7]));
  });

  test("is marked in the export of judgements, which can be imported", async () => {
    const { datasetId } = await poolTwoStudies();
    const rows = await EXPORTS.judgements(datasetId);
    expect(rows.filter(({ sameRaterAs }) => sameRaterAs !== null)).toMatchObject(
      Array(4).fill({ study: "second", value: 5, sameRaterAs: rows[0].rater }),
    );
    const { counts } = await importPaths("/", [scratchFile("judgements.csv", writeCsv(rows))], {
      dataset: "copy",
    });
    expect(counts.judgements.added).toBe(rows.length);
  });

  test("is recognised in imports by a global id, never by a label", async () => {
    let datasetId;
    for (const [name, rating] of [
      ["spring", 1],
      ["autumn", 5],
    ]) {
      const rows = ["1", "unnamed 1", "Ann", "5f3a9c0e7b1d4a2f6c8e0b13"].map(
        (rater) => `night owl,head,${rater},${rating}`,
      );
      const path = scratchFile(`${name}.csv`, ["compound,aspect,rater,rating", ...rows].join("\n"));
      datasetId = (await importPaths("/", [path], { dataset: "imported", name })).dataset.id;
    }
    await defineGold(datasetId, {
      name: "pooled",
      studyIds: (await listPoolableStudies(datasetId)).map(({ id }) => id),
    });
    expect((await loadScores(datasetId, "pooled"))[0].ratings).toEqual([1, 1, 1, 1, 5, 5, 5]);
  });

  test.each([
    ["ann@example.org", null, true],
    ["A2K9QX7TLM4ZB1", null, true],
    ["ANNOTATOR001", null, false],
    ["P07", "personal", false],
    ["Ann Lee", "personal", true],
    ["7", "panel", true],
  ])("%s, recruited by %s, identifies a person: %s", (externalId, recruitment, expected) => {
    expect(getPersonKey(externalId, recruitment) !== null).toBe(expected);
  });
});
