import { describe, expect, test } from "vitest";
import { deleteDataset } from "@/lib/datasets/delete-dataset";
import { db } from "@/lib/platform/database";
import { eraseParticipant } from "@/lib/review/erase-participant";
import { listAssignments } from "@/lib/review/list-assignments";
import { steerStudy } from "@/lib/studies/steer-study";
import {
  buyQuotedPlaces,
  logOf,
  overviewOf,
  prolific,
  published,
  queryOf,
  submitted,
  useProlific,
} from "@/test-support/prolific/use-prolific";
import { coverageOf, passMinutes, Rater, seated } from "@/test-support/studies";
import { payBonus, quoteBonus } from "./bonus";
import { disconnectProlific } from "./connection";
import { eraseUnassignedSubmissions } from "./erase-submissions";
import { pollProlific } from "./poll";
import { syncWithProlific } from "./sync";

useProlific();

const READ_STUDY = /^GET studies\/:id\/$/;

async function synced(study) {
  await syncWithProlific(study.id);
  return overviewOf(study);
}

async function steer(study, change) {
  await steerStudy(study.id, change, "admin");
  await pollProlific();
  return study.remote.status;
}

describe("submissions", () => {
  test.each([0, 40, 45])("all %i are read, 20 a page", async (count) => {
    const study = await published();
    for (let added = 0; added < count; added++) prolific.addSubmission(study.remote.id);
    expect((await synced(study)).places.taken).toBe(count);
  });

  test("returned and timed-out ones reopen their places; an unknown status changes nothing", async () => {
    const study = await published({ ratersPerItem: 3 });
    for (const status of ["RETURNED", "TIMED-OUT", "ON-HOLD"]) {
      const submission = prolific.addSubmission(study.remote.id);
      await seated(study, queryOf(submission));
      submission.status = status;
    }
    await synced(study);
    expect((await listAssignments(study.id)).map(({ standing }) => standing)).toEqual([
      "working",
      "returned",
      "returned",
    ]);
  });

  test("an approval on Prolific's site marks the work as paid", async () => {
    const study = await published();
    (await submitted(study)).status = "APPROVED";
    await synced(study);
    expect(await listAssignments(study.id)).toMatchObject([{ pay: "paid" }]);
  });

  test("those that disagree with the lab are listed, and finished work is kept", async () => {
    const study = await published({ ratersPerItem: 4 });
    await submitted(study);
    const late = Object.assign(await submitted(study), { status: "TIMED-OUT" });
    const quitter = prolific.addSubmission(study.remote.id);
    await seated(study, queryOf(quitter));
    quitter.status = "AWAITING REVIEW";
    const stranger = prolific.addSubmission(study.remote.id, {
      status: "AWAITING REVIEW",
      entered_code: study.codes.done,
    });

    const { disagreements } = await synced(study);
    expect(Object.fromEntries(disagreements.map(({ externalId, problem }) => [externalId, problem]))).toEqual(
      {
        [late.participant]: "Finished here, but Prolific will not pay",
        [quitter.participant]: "Did not finish here",
        [stranger.participant]: "Never took a place here",
      },
    );
    expect((await listAssignments(study.id))[1]).toMatchObject({ standing: "accepted", pay: "due" });
  });

  test.each([true, false])("an erased participant's ids go for good (verified: %s)", async (isVerified) => {
    const study = await published();
    if (!isVerified) prolific.faults = [{ on: /./, answer: 503 }];
    const submission = await submitted(study);
    prolific.faults = [];
    if (isVerified)
      await payBonus(
        study.id,
        await quoteBonus(study.id, { submissionIds: [submission.id], amountEach: 50 }),
        "admin",
      );
    await eraseParticipant(study.id, (await listAssignments(study.id))[0].participantId, "admin");

    const overview = await synced(study);
    const tables = [await db().prolificSubmission.findMany(), await db().prolificBonus.findMany()];
    const kept = JSON.stringify([tables, overview, await logOf(study)]);
    expect(kept).not.toContain(submission.participant);
    expect(kept).not.toContain(submission.id);
    expect(overview.places).toMatchObject({ taken: 1, toBuy: 1 });
    expect(await new Rater(study, queryOf(submission)).begin()).toBe("unrecognised");
  });

  test("the ids of someone who never took a place can be erased, and nobody else's go with them", async () => {
    const study = await published({ ratersPerItem: 3 });
    const handIn = () => prolific.addSubmission(study.remote.id, { status: "AWAITING REVIEW" });
    const [rater, erased, other] = [await submitted(study), handIn(), handIn()];
    const erase = ({ participant }) =>
      eraseUnassignedSubmissions(study.id, { externalId: participant }, "admin");
    await synced(study);
    await expect(erase(rater)).rejects.toThrow("no submission without an assignment");
    await erase(erased);

    const overview = await synced(study);
    expect(overview.disagreements).toMatchObject([{ externalId: other.participant }]);
    const kept = JSON.stringify([await db().prolificSubmission.findMany(), overview, await logOf(study)]);
    expect(kept).not.toContain(erased.participant);
    expect(kept).not.toContain(erased.id);
  });
});

describe("polling", () => {
  test("several workers sync a study once", async () => {
    await published();
    prolific.calls = [];
    await Promise.all([pollProlific(), pollProlific(), pollProlific()]);
    await pollProlific();
    expect(prolific.count(READ_STUDY)).toBe(1);
  });

  test("waits as long as a 429 asks, and goes on", async () => {
    const study = await published();
    prolific.addSubmission(study.remote.id);
    prolific.faults = [{ on: /GET submissions/, answer: 429, retryAfterSeconds: 1, times: 1 }];
    const before = Date.now();
    expect((await synced(study)).places.taken).toBe(1);
    expect(Date.now() - before).toBeGreaterThanOrEqual(1000);
  });

  test("a long 429 puts off every study, and shows until a sync succeeds", async () => {
    const studies = [await published(), await published()];
    prolific.faults = [{ on: /./, answer: 429, retryAfterSeconds: 600 }];
    prolific.calls = [];
    await pollProlific();
    expect(prolific.calls).toHaveLength(1);
    const rows = await db().prolificStudy.findMany();
    for (const { nextPollAt } of rows) expect(nextPollAt - Date.now()).toBeGreaterThan(500_000);
    const failed = rows.find(({ syncError }) => syncError?.includes("limiting requests"));
    prolific.faults = [];
    const { counterpart } = await synced(studies.find(({ id }) => id === failed.studyId));
    expect(counterpart).toMatchObject({ syncError: null, syncedAt: expect.any(Date) });
  });

  test("calls nobody without a token", async () => {
    await published();
    await disconnectProlific("admin");
    prolific.calls = [];
    await pollProlific();
    expect(prolific.calls).toEqual([]);
  });
});

describe("status", () => {
  test("follows the lab's at the next look, and reopening a stopped study needs a click", async () => {
    const study = await published();
    await pollProlific();
    expect(await steer(study, { status: "paused" })).toBe("PAUSED");
    expect(await steer(study, { status: "open" })).toBe("ACTIVE");
    expect(await steer(study, { status: "closed" })).toBe("COMPLETED");
    expect(await steer(study, { status: "open" })).toBe("COMPLETED");
    await buyQuotedPlaces(study);
    expect(study.remote.status).toBe("ACTIVE");
  });

  test("a dataset cannot be deleted while Prolific sends people to it", async () => {
    const study = await published();
    await expect(deleteDataset(study.datasetId)).rejects.toThrow("Close it first");
    await steer(study, { status: "closed" });
    await deleteDataset(study.datasetId);
    expect(await db().prolificStudy.count()).toBe(0);
  });

  test("a pause on Prolific's site is left alone", async () => {
    const study = await published();
    study.remote.status = "PAUSED";
    expect((await synced(study)).counterpart.status).toBe("PAUSED");
  });

  test("a pause whose reply was lost is still undone", async () => {
    const study = await published();
    prolific.faults = [{ on: /transition/, answer: "cut", isAfterEffect: true, times: 1 }];
    expect(await steer(study, { status: "paused" })).toBe("PAUSED");
    expect(await steer(study, { status: "open" })).toBe("ACTIVE");
  });

  test("Prolific is paused while it has places and the lab has none", async () => {
    const study = await published({ ratersPerItem: 1 });
    (await submitted(study)).status = "TIMED-OUT";
    expect((await synced(study)).counterpart.status).toBe("PAUSED");
    await steerStudy(study.id, { ratersPerItem: 2 }, "admin");
    expect((await synced(study)).counterpart.status).toBe("ACTIVE");
  });
});

describe("places", () => {
  test("an exclusion needs one more, which only a click buys", async () => {
    const study = await published();
    await submitted(study);
    await submitted(study, { failsChecks: true });
    study.remote.status = "AWAITING REVIEW";
    expect((await synced(study)).places).toMatchObject({ taken: 2, wanted: 3, toBuy: 1 });
    expect(study.remote.total_available_places).toBe(2);
    await Promise.allSettled([buyQuotedPlaces(study), buyQuotedPlaces(study)]);
    expect(study.remote).toMatchObject({ total_available_places: 3, status: "ACTIVE" });
  });

  test("those bought for an unknown expression can all be taken at once", async () => {
    const study = await published({ ratersPerItem: 3 });
    const arrival = () => new Rater(study, queryOf(prolific.addSubmission(study.remote.id)));
    const manner = { rating: (item) => (item === last.items[0] ? null : 3) };
    const last = arrival();
    await last.begin();
    await submitted(study, manner);
    await submitted(study, manner);
    expect(await arrival().begin()).toBe("busy");
    await last.complete(manner);
    for (const submission of prolific.submissions.values())
      submission.status =
        submission.id === last.query.SESSION_ID || submission.entered_code ? "AWAITING REVIEW" : "RETURNED";
    expect((await synced(study)).places.toBuy).toBe(3);
    await buyQuotedPlaces(study);

    const raters = [arrival(), arrival(), arrival()];
    for (const rater of raters) expect(await rater.begin()).toBe("rating");
    for (const rater of raters) await rater.complete();
    expect(await coverageOf(study)).toEqual([3, 3, 3]);
  });

  test("those who are about to consent, have drifted off or have returned need none", async () => {
    const study = await published({ ratersPerItem: 3 });
    prolific.addSubmission(study.remote.id);
    prolific.addSubmission(study.remote.id, { status: "RETURNED" });
    await seated(study, queryOf(prolific.addSubmission(study.remote.id)));
    expect((await synced(study)).places).toMatchObject({ taken: 2, toBuy: 0 });
    await passMinutes(15);
    expect((await synced(study)).places).toMatchObject({ taken: 2, toBuy: 0 });
  });

  test("none are offered beyond the spending cap", async () => {
    const study = await published();
    await steerStudy(study.id, { ratersPerItem: 10, mostPaid: 5 }, "admin");
    expect((await synced(study)).places).toMatchObject({ wanted: 5, toBuy: 3, beyondCap: 5 });
  });
});
