import { expect, test } from "vitest";
import { exportJudgements, exportParticipants } from "@/lib/exporting/export-ratings";
import { pool } from "@/lib/platform/database";
import { listDecisions } from "@/lib/studies/log-event";
import { coverageOf, finished, launch, outcomeOf, Rater } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { decide } from "./decide";
import { eraseParticipant } from "./erase-participant";
import { listAssignments } from "./list-assignments";
import { loadParticipantRecord } from "./participant-record";
import { reviewAssignments } from "./review-assignments";

useLab();

const truth = (item) => Number(/\d+/.exec(item)[0]) % 6;

test("flags name the fast, the straight-lining and the contrary, and change nothing by themselves", async () => {
  const study = await launch(12, { ratersPerItem: 8 });
  const manners = [
    ...Array(4).fill({ rating: truth }),
    { rating: truth, milliseconds: 1200 },
    { rating: () => 2 },
    { rating: (item) => 5 - truth(item) },
    { rating: (item) => (truth(item) < 4 ? null : truth(item)) },
  ];
  for (const manner of manners) await finished(study, manner);
  const reviewed = (await reviewAssignments(study.id)).reverse();
  expect(reviewed.map(({ flags }) => flags.map(({ text }) => text).join())).toEqual([
    ...Array(4).fill(""),
    "1.2 s an item; usual is 4.0 s",
    "Chose 2 in 24 of 24 ratings",
    "ρ = −1.00 with the others",
    "Skipped 8 of 12 items",
  ]);
  expect(reviewed).toMatchObject(Array(8).fill({ standing: "accepted", pay: "due" }));
});

test("gold and pay are separate decisions, each reversible and logged", async () => {
  const study = await launch(1);
  const assignmentIds = [(await finished(study)).ticket.assignmentId];
  const after = async (decision, reason) => {
    await decide(study.id, { decision, assignmentIds, reason }, "admin");
    return [(await coverageOf(study))[0], (await listAssignments(study.id))[0].pay];
  };
  expect(await after("exclude", "answers at random")).toEqual([0, "due"]);
  expect(await after("include")).toEqual([1, "due"]);
  expect(await after("withhold")).toEqual([1, "withheld"]);
  expect(await after("owe")).toEqual([1, "due"]);
  expect((await listDecisions(study.id)).map(({ text }) => text).slice(0, 4)).toEqual([
    "Marked as to be paid.",
    "Marked as not to be paid.",
    "Taken into the gold.",
    "Left out of the gold. Reason: answers at random",
  ]);
});

test("taking back someone who was replaced leaves the item with N counted judgements", async () => {
  const study = await launch(1);
  const first = await finished(study, { rating: () => 1, failsChecks: true });
  await finished(study, { rating: () => 4 });
  await decide(study.id, { decision: "include", assignmentIds: [first.ticket.assignmentId] }, "admin");
  const rows = (await exportJudgements(study.datasetId)).filter(({ aspect }) => aspect === "head");
  expect(rows).toMatchObject([
    { value: 1, status: "surplus" },
    { value: 4, status: "counted" },
  ]);
});

test("a decision does not reach into another study", async () => {
  const [study, other] = [await launch(1), await launch(1)];
  const assignmentIds = [(await finished(other)).ticket.assignmentId];
  expect(await decide(study.id, { decision: "exclude", assignmentIds }, "admin")).toEqual({ changed: 0 });
});

test("a participant's record has their timeline and their code", async () => {
  const study = await launch(2);
  const rater = await finished(study);
  const [{ participantId }] = await listAssignments(study.id);
  const [assignment] = (await loadParticipantRecord(study, participantId)).assignments;
  expect(assignment.completionCode).toBe((await rater.arrive()).code);
  expect(assignment.timeline.map(({ text }) => text)).toEqual([
    "Consented and took a place.",
    "Last save; the server holds 3 screens.",
    "Finished and was given the code.",
  ]);
});

test("panel ids are in no export, and erasing takes them out of the whole database", async () => {
  const study = await launch(2, { ratersPerItem: 2, recruitment: "prolific" });
  const query = { PROLIFIC_PID: "marker-id", SESSION_ID: "marker-submission" };
  const rater = new Rater(study, query);
  await rater.begin();
  await rater.saveAll();
  await rater.save({ ...rater.answer(0), comment: "a telltale remark" });
  await rater.finish();
  const [{ participantId }] = await listAssignments(study.id);
  await finished(study, {}, { PROLIFIC_PID: "bystander" });
  const exported = [await exportJudgements(study.datasetId), await exportParticipants(study.datasetId)];
  expect(JSON.stringify(exported)).not.toContain("marker");

  const everything = async () =>
    (await pool().query("SELECT schema_to_xml('public', true, false, '')::text AS xml")).rows[0].xml;
  expect(await everything()).toMatch(/marker[^]*telltale|telltale[^]*marker/);
  await eraseParticipant(study.id, participantId, "admin");
  expect(await everything()).not.toMatch(/marker|telltale/);
  expect(await coverageOf(study)).toEqual([1, 1]);
  await expect(rater.saveAll().then(outcomeOf)).rejects.toThrow("no such assignment");
});
