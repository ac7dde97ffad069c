import { describe, expect, test } from "vitest";
import { exportJudgements } from "@/lib/exporting/export-ratings";
import { db } from "@/lib/platform/database";
import { importCompounds } from "@/test-support/import-compounds";
import { coverageOf, finished, launch, Rater, seated } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { amendItem, amendTexts } from "./amend-study";
import { deleteStudy } from "./delete-study";
import { cloneStudy, updateDraft } from "./drafts";
import { getStudy } from "./find-study";
import { launchStudy } from "./launch-study";
import { listItems } from "./list-items";
import { listDecisions } from "./log-event";
import { monitorStudy } from "./monitor-study";
import { steerStudy } from "./steer-study";

useLab();

const lastLogged = async (study) => (await listDecisions(study.id))[0];

test("launching freezes the protocol and the items", async () => {
  const datasetId = await importCompounds(["corn dog"], { dataset: "frozen" });
  const study = await launch(datasetId);
  await importCompounds(["wedding cake"], { dataset: "frozen" });
  expect((await seated(study)).items).toEqual(["corn dog"]);
  await expect(updateDraft(study.id, study)).rejects.toThrow("frozen");
  await expect(launchStudy(study.id, "admin")).rejects.toThrow("launched already");
  await expect(deleteStudy(study.id)).rejects.toThrow("Close it first");
});

test.each([
  [{ constituentPrompt: "Wie stark hängt „{compound}“ damit zusammen?" }, "must contain {constituent}"],
  [{ doneBody: "Danke, {name}" }, "{name} is not known here"],
])("a text that could not work is refused: %o", async (texts, message) => {
  const study = await launch(1);
  await expect(amendTexts(study.id, { texts }, "admin")).rejects.toThrow(message);
});

test.each([
  ["paused", "busy"],
  ["closed", "closed"],
])("a %s study turns newcomers away and lets place-holders finish", async (status, ending) => {
  const study = await launch(2, { ratersPerItem: 2 });
  const rater = await seated(study);
  await steerStudy(study.id, { status }, "admin");
  expect(await new Rater(study).begin()).toBe(ending);
  expect(await rater.complete()).toBe("done");
  await steerStudy(study.id, { status: "open" }, "admin");
  expect(await new Rater(study).begin()).toBe("rating");
});

test.each(["interleaved", "fixed"])(
  "a full study can be given more raters, never fewer (%s)",
  async (design) => {
    const study = await launch(3, { design });
    await finished(study);
    await steerStudy(study.id, { ratersPerItem: 3 }, "admin");
    await Promise.all([finished(study), finished(study)]);
    expect(await coverageOf(study)).toEqual([3, 3, 3]);
    expect(await new Rater(study).begin()).toBe("full");
    await expect(steerStudy(study.id, { ratersPerItem: 2 }, "admin")).rejects.toThrow("can only be added");
  },
);

test("a clone is a draft with the same protocol and nobody in it", async () => {
  const study = await launch(2, { askPhrase: true });
  await finished(study);
  const { id } = await cloneStudy(study.id);
  expect(await getStudy(id)).toMatchObject({
    status: "draft",
    name: "study (copy)",
    protocol: study.protocol,
  });
  expect(await coverageOf(await launchStudy(id, "admin"))).toEqual([0, 0]);
});

describe("an amendment", () => {
  async function amended(judgements) {
    const study = await launch(await importCompounds(["weding cake"]), { ratersPerItem: 2 });
    await finished(study, { rating: () => 1 });
    const [item] = await listItems(study.id);
    await amendItem(study.id, item.id, { shown: { compound: "wedding cake" }, judgements }, "admin");
    return study;
  }

  test("can keep an item's judgements", async () => {
    const study = await amended("keep");
    expect((await finished(study)).items).toEqual(["wedding cake"]);
    expect(await coverageOf(study)).toEqual([2]);
    expect(await lastLogged(study)).toMatchObject({
      actor: "admin",
      text: "Amended an item: compound from “weding cake” to “wedding cake”. Its judgements are kept.",
    });
  });

  test("can collect them again, and the earlier ones stay in the export", async () => {
    const study = await amended("recollect");
    expect(await coverageOf(study)).toEqual([0]);
    for (let rater = 0; rater < 2; rater++) expect((await finished(study)).items).toEqual(["wedding cake"]);
    expect(await coverageOf(study)).toEqual([2]);
    const statuses = (await exportJudgements(study.datasetId)).map(
      ({ value, status }) => `${value} ${status}`,
    );
    expect(statuses).toEqual([...Array(2).fill("1 amended"), ...Array(4).fill("3 counted")]);
  });

  test("of the consent text leaves each person with the text that they agreed to", async () => {
    const study = await launch(1, { ratersPerItem: 2 });
    await seated(study);
    await amendTexts(study.id, { texts: { consent: "Es dauert {minutes} Minuten." } }, "admin");
    await seated(study);
    const stored = await db().assignment.findMany({ where: { studyId: study.id }, orderBy: { id: "asc" } });
    expect(stored.map(({ consent }) => consent)).toEqual([
      expect.stringMatching(/^This research study takes about 2 minutes/),
      "Es dauert 2 Minuten.",
    ]);
  });
});

test("the monitor gives coverage, people, median time, real pay and agreement", async () => {
  const study = await launch(2, { ratersPerItem: 3 });
  const rating = (item) => (item === "mod1 head1" ? 0 : 5);
  await finished(study, { rating });
  await finished(study, { rating });
  await finished(study, { rating: (item) => 5 - rating(item), failsChecks: true });
  await db().$executeRaw`
    UPDATE "Assignment" SET "startedAt" = "finishedAt" - interval '6 minutes' WHERE "studyId" = ${study.id}`;
  await seated(study);

  const report = await monitorStudy(study.id);
  // The plan says 3 minutes at £9 an hour, so 6 minutes earn half of that.
  expect(report).toMatchObject({
    coverage: [0, 0, 2, 0],
    people: { accepted: 2, excluded: 1, working: 1 },
    open: 0,
    medianMinutes: 6,
    realHourlyPay: 450,
  });
  // For everyone, 8 of the 12 ordered pairs within items differ, and 18 of all 30: 1 − (2/3) / (3/5).
  expect(report.agreement[0]).toEqual({
    aspect: "modifier",
    counted: 1,
    everyone: expect.closeTo(-1 / 9, 12),
  });
});
