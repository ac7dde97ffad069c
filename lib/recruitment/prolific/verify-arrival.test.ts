import { expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import {
  drafted,
  overviewOf,
  prolific,
  published,
  queryOf,
  useProlific,
} from "@/test-support/prolific/use-prolific";
import { Rater, seated } from "@/test-support/studies";
import { syncWithProlific } from "./sync";

useProlific();

const OUTAGE = { on: /./, answer: 503 };
const begin = (study, query) => new Rater(study, query).begin();

test("a verified participant resumes on another device, even during a later outage", async () => {
  const study = await published();
  const query = queryOf(prolific.addSubmission(study.remote.id));
  const first = await seated(study, query);
  expect(prolific.count(/GET submissions\/:id/)).toBe(1);
  prolific.faults = [OUTAGE];
  expect((await seated(study, query)).sitting.assignmentId).toBe(first.sitting.assignmentId);
});

test("a visitor gets no place unless submission, participant and study all match", async () => {
  const [study, other] = [await published(), await published()];
  const query = queryOf(prolific.addSubmission(study.remote.id));
  const wrong = [
    { ...query, PROLIFIC_PID: "someone-else" },
    { ...query, SESSION_ID: "made-up" },
    { ...query, SESSION_ID: "../users/me" },
    { PROLIFIC_PID: query.PROLIFIC_PID },
    queryOf(prolific.addSubmission(other.remote.id)),
    queryOf(prolific.addSubmission(study.remote.id, { status: "RETURNED" })),
  ];
  for (const attempt of wrong) expect(await begin(study, attempt)).toBe("unrecognised");
  await syncWithProlific(study.id);
  for (const attempt of wrong) expect(await begin(study, attempt)).toBe("unrecognised");
  expect(prolific.count(/users\/me/)).toBe(1);
  expect(await begin(study, query)).toBe("rating");
});

test.each([503, 429, 401, 404, "cut"])(
  "while Prolific answers %s to everything, a newcomer gets in and nobody takes over their assignment",
  async (answer) => {
    const study = await published();
    const query = queryOf(prolific.addSubmission(study.remote.id));
    prolific.faults = [{ on: /./, answer }];
    const owner = await seated(study, query);
    expect(await begin(study, query)).toBe("already");
    expect(await begin(study, { ...query, SESSION_ID: "made-up" })).toBe("already");
    expect(await owner.complete()).toBe("done");

    prolific.faults = [];
    await syncWithProlific(study.id);
    expect((await overviewOf(study)).disagreements).toEqual([]);
    expect(await begin(study, query)).toBe("done");
  },
);

test("a newcomer gets in while Prolific hangs", async () => {
  const study = await published();
  prolific.beforeReply = () => new Promise(() => {});
  expect(await begin(study, queryOf(prolific.addSubmission(study.remote.id)))).toBe("rating");
});

test("someone who used another's id during an outage does not share their assignment", async () => {
  const study = await published();
  const query = queryOf(prolific.addSubmission(study.remote.id));
  prolific.faults = [OUTAGE];
  const impostor = await seated(study, { ...query, SESSION_ID: "made-up" });
  prolific.faults = [];
  const owner = await seated(study, query);
  expect(owner.sitting.assignmentId).not.toBe(impostor.sitting.assignmentId);
  await syncWithProlific(study.id);
  expect((await overviewOf(study)).disagreements).toMatchObject([
    { submissionId: "made-up", problem: "Took part here, but Prolific has no such submission" },
  ]);
});

test("a participant's second submission keeps them one participant", async () => {
  const study = await published({ itemsPerQuestionnaire: 2, allowRepeat: true });
  expect(study.remote.submissions_config.max_submissions_per_participant).toBe(2);
  const first = prolific.addSubmission(study.remote.id);
  await (await seated(study, queryOf(first))).complete();
  await seated(study, queryOf(prolific.addSubmission(study.remote.id, { participant: first.participant })));
  expect(await db().participant.count({ where: { studyId: study.id } })).toBe(1);
});

test("a replacement gets the returned place without waiting for a poll", async () => {
  const study = await published({ ratersPerItem: 1 });
  const leaver = prolific.addSubmission(study.remote.id);
  await seated(study, queryOf(leaver));
  leaver.status = "RETURNED";
  expect(await begin(study, queryOf(prolific.addSubmission(study.remote.id)))).toBe("rating");
});

test("the preview of a draft gets in", async () => {
  expect(await begin(await drafted(), { PROLIFIC_PID: "preview", SESSION_ID: "preview" })).toBe("rating");
});

test("no id is stored of someone who has not consented", async () => {
  const study = await published();
  const submission = prolific.addSubmission(study.remote.id);
  expect((await new Rater(study, queryOf(submission)).arrive()).stage).toBe("consent");
  const stored = async () => JSON.stringify(await db().prolificSubmission.findMany());
  expect(await stored()).not.toContain(submission.participant);
  Object.assign(submission, { status: "AWAITING REVIEW", entered_code: study.codes.declined });
  await syncWithProlific(study.id);
  expect(await stored()).not.toContain(submission.participant);
});
