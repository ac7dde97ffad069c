import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exportJudgements } from "@/lib/exporting/export-ratings";
import { db } from "@/lib/platform/database";
import { decide } from "@/lib/review/decide";
import { listAssignments } from "@/lib/review/list-assignments";
import { coverageOf, finished, launch, outcomeOf, passMinutes, Rater, seated } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { recordHeartbeat } from "./lab-clock";
import { monitorStudy } from "./monitor-study";
import { steerStudy } from "./steer-study";

useLab();

const newcomer = (study) => new Rater(study).begin();
const standings = async (study) =>
  (await listAssignments(study.id)).map(({ standing }) => standing).reverse();

test("opening the link takes no place and stores nothing", async () => {
  const study = await launch(3);
  for (let visit = 0; visit < 3; visit++) expect(outcomeOf(await new Rater(study).arrive())).toBe("consent");
  expect(await db().participant.count({ where: { studyId: study.id } })).toBe(0);
  expect(await newcomer(study)).toBe("rating");
});

test("a study is busy while its places are held, and full only once they are filled", async () => {
  const study = await launch(3);
  const rater = await seated(study);
  expect(await newcomer(study)).toBe("busy");
  await rater.complete();
  expect(await newcomer(study)).toBe("full");
});

test.each(["interleaved", "fixed"])(
  "a burst takes exactly the places that there are (%s)",
  async (design) => {
    const study = await launch(11, { design, ratersPerItem: 4, itemsPerQuestionnaire: 4 });
    const raters = Array.from({ length: 40 }, () => new Rater(study));
    const outcomes = await Promise.all(raters.map((rater) => rater.begin()));
    expect(outcomes.toSorted()).toEqual([...Array(28).fill("busy"), ...Array(12).fill("rating")]);

    const working = raters.filter(({ sitting }) => sitting);
    await Promise.all(working.map((rater) => rater.complete()));
    expect(await coverageOf(study)).toEqual(Array(11).fill(4));
    const batches = new Set(working.map(({ items }) => items.toSorted().join()));
    const orders = new Set(working.map(({ items }) => items.join()));
    expect(batches.size === 3).toBe(design === "fixed");
    expect(orders.size).toBeGreaterThan(6);
  },
);

test("an open link lets only so many be unfinished at once", async () => {
  const study = await launch(3, { ratersPerItem: 5, mostUnfinished: 2 });
  const [first] = [await seated(study), await seated(study)];
  expect(await newcomer(study)).toBe("busy");
  await first.complete();
  expect(await newcomer(study)).toBe("rating");
});

describe("a place", () => {
  test("reopens when its holder drops out", async () => {
    const study = await launch(3);
    await seated(study);
    await passMinutes(9);
    expect(await newcomer(study)).toBe("busy");
    await passMinutes(2);
    expect(await newcomer(study)).toBe("rating");
    expect(await standings(study)).toEqual(["dropped", "working"]);
  });

  test("is kept alive by new answers, but not by repeated ones or reloads", async () => {
    const study = await launch(3);
    const rater = await seated(study);
    await passMinutes(9);
    const answer = rater.answer(0);
    await rater.save(answer);
    await passMinutes(9);
    expect(await newcomer(study)).toBe("busy");
    await rater.save(answer);
    await rater.arrive();
    await passMinutes(2);
    expect(await newcomer(study)).toBe("rating");
  });

  test("ends at the time limit, however busy its holder is", async () => {
    const study = await launch(3);
    const rater = await seated(study);
    const outcomes = [];
    for (let step = 0; step < 4; step++) {
      await passMinutes(8);
      await rater.save(rater.answer(0));
      outcomes.push(outcomeOf(await new Rater(study).arrive()));
    }
    expect(outcomes).toEqual(["busy", "busy", "busy", "consent"]);
  });

  test("outlasts the lab's own downtime", async () => {
    const study = await launch(3);
    await seated(study);
    // As if the place had been taken an hour ago, just before the last heartbeat.
    await db().$executeRaw`UPDATE "Installation" SET "lastUpAt" = now() - interval '1 hour'`;
    await db().$executeRaw`
      UPDATE "Assignment" SET "expiresAt" = "expiresAt" - interval '1 hour' WHERE "studyId" = ${study.id}`;
    expect(await newcomer(study)).toBe("busy");
    await recordHeartbeat();
    expect(await newcomer(study)).toBe("busy");
    await passMinutes(10);
    expect(await newcomer(study)).toBe("rating");
  });

  test("reopens after failed checks, and the work is still to be paid", async () => {
    const study = await launch(3);
    await finished(study, { failsChecks: true });
    expect(await listAssignments(study.id)).toMatchObject([{ standing: "excluded", pay: "due" }]);
    expect(await coverageOf(study)).toEqual([0, 0, 0]);
    await finished(study);
    expect(await coverageOf(study)).toEqual([1, 1, 1]);
  });
});

describe("someone who lost their place", () => {
  test("gets it back if nobody took it", async () => {
    const study = await launch(3, { ratersPerItem: 2 });
    const [late, other] = [await seated(study), await seated(study)];
    await passMinutes(11);
    const replacement = await seated(study);
    await late.save(late.answer(0));
    await other.save(other.answer(0));
    await replacement.save(replacement.answer(0));
    expect((await standings(study)).toSorted()).toEqual(["dropped", "working", "working"]);
    expect(await newcomer(study)).toBe("busy");
  });

  test("may finish within the grace period and is paid, and their answers are marked as surplus", async () => {
    const study = await launch(2);
    const late = await seated(study);
    await passMinutes(11);
    const replacement = await seated(study);
    expect(await late.complete({ rating: () => 1 })).toBe("done");
    await replacement.complete({ rating: () => 4 });

    expect(await listAssignments(study.id)).toMatchObject([
      { standing: "accepted", pay: "due" },
      { standing: "late", pay: "due" },
    ]);
    const rows = await exportJudgements(study.datasetId);
    expect(rows.map(({ value, status }) => `${value} ${status}`)).toEqual([
      ...Array(4).fill("1 surplus"),
      ...Array(4).fill("4 counted"),
    ]);
  });

  test("cannot finish after it", async () => {
    const study = await launch(2, { graceMinutes: 20 });
    const late = await seated(study);
    await passMinutes(31);
    expect(outcomeOf(await late.saveAll())).toBe("expired");
    expect(outcomeOf(await late.finish())).toBe("expired");
    expect(await coverageOf(study)).toEqual([0, 0]);
  });
});

describe("a shortfall", () => {
  test("of unknown expressions is pooled into one top-up", async () => {
    const study = await launch(6, { itemsPerQuestionnaire: 3 });
    const raters = [await seated(study), await seated(study)];
    const unknown = raters.map(({ items }) => items[0]);
    const manner = { rating: (item) => (unknown.includes(item) ? null : 2) };
    await raters[0].complete(manner);
    expect(await newcomer(study)).toBe("busy");
    await raters[1].complete(manner);

    expect((await finished(study)).items.toSorted()).toEqual(unknown.toSorted());
    expect(await coverageOf(study)).toEqual(Array(6).fill(1));
    expect(await newcomer(study)).toBe("full");
  });

  test("is not made up beyond the spending cap, until an admin raises it", async () => {
    const study = await launch(2);
    await steerStudy(study.id, { mostPaid: 1 }, "admin");
    await finished(study, { failsChecks: true });
    expect(await newcomer(study)).toBe("full");
    await steerStudy(study.id, { mostPaid: 2 }, "admin");
    expect(await newcomer(study)).toBe("rating");
  });
});

describe("the spending cap", () => {
  test("leaves room for those who lost their place and may still finish", async () => {
    const study = await launch(2);
    const late = [];
    for (let rater; (await (rater = new Rater(study)).begin()) === "rating" && late.length < 8;) {
      late.push(rater);
      await passMinutes(11);
    }
    expect(await newcomer(study)).toBe("busy");
    for (const rater of late) expect(await rater.complete()).toBe("done");
    expect(await monitorStudy(study.id)).toMatchObject({ payable: study.mostPaid });
  });

  test("has that room again once their grace period is over", async () => {
    const study = await launch(2);
    await steerStudy(study.id, { mostPaid: 1 }, "admin");
    await seated(study);
    await passMinutes(129);
    expect(await newcomer(study)).toBe("busy");
    await passMinutes(2);
    expect(await newcomer(study)).toBe("rating");
  });

  test("does not make a study that is full look busy", async () => {
    const study = await launch(2);
    await steerStudy(study.id, { mostPaid: 2 }, "admin");
    await seated(study);
    await passMinutes(11);
    await finished(study);
    expect(await newcomer(study)).toBe("full");
  });

  test("does not turn away the replacement whom Prolific sends for a drop-out", async () => {
    const study = await launch(2, { recruitment: "prolific" });
    await steerStudy(study.id, { mostPaid: 1 }, "admin");
    await seated(study, { PROLIFIC_PID: "a", SESSION_ID: "1" });
    await passMinutes(11);
    expect(await new Rater(study, { PROLIFIC_PID: "b", SESSION_ID: "2" }).begin()).toBe("rating");
  });
});

test("someone who may repeat never meets an item twice", async () => {
  const study = await launch(4, {
    design: "fixed",
    allowRepeat: true,
    ratersPerItem: 3,
    itemsPerQuestionnaire: 2,
  });
  const rater = await finished(study);
  const seen = rater.items;
  const another = async () => outcomeOf(await rater.consent(rater.ticket.secret, rater.ticket.assignmentId));
  expect(await another()).toBe("rating");
  expect(new Set([...seen, ...rater.items]).size).toBe(4);
  await rater.complete();
  expect(await another()).toBe("already");
});

test("whatever raters and admins do, every item ends with its N judgements from N people", async () => {
  const acts = fc.array(
    fc.tuple(
      fc.constantFrom("join", "join", "finish", "fail", "skip", "wait", "exclude", "include"),
      fc.nat(),
    ),
    { minLength: 10, maxLength: 25 },
  );
  const designs = fc.constantFrom("interleaved", "fixed");
  await fc.assert(
    fc.asyncProperty(designs, acts, async (design, steps) => {
      const study = await launch(5, { design, ratersPerItem: 2, itemsPerQuestionnaire: 3 });
      await steerStudy(study.id, { mostPaid: 100 }, "admin");
      const raters = [];
      for (const [act, number] of steps) {
        const rater = raters[number % raters.length];
        if (act === "wait") await passMinutes(11);
        else if (act === "join" || !rater) {
          const next = new Rater(study);
          if ((await next.begin()) === "rating") raters.push(next);
        } else if (act === "exclude" || act === "include")
          await decide(study.id, { decision: act, assignmentIds: [rater.ticket.assignmentId] }, "admin");
        else {
          const rating = (item) => (act === "skip" && item === rater.items[0] ? null : 3);
          await rater.complete({ rating, failsChecks: act === "fail" });
        }
      }
      await passMinutes(31);
      for (let rater; (await (rater = new Rater(study)).begin()) === "rating";) await rater.complete();

      const counted = (await exportJudgements(study.datasetId)).filter(({ status }) => status === "counted");
      expect(await coverageOf(study)).toEqual(Array(5).fill(2));
      expect(new Set(counted.map(({ rater, item, aspect }) => `${rater} ${item} ${aspect}`)).size).toBe(20);
    }),
    { numRuns: 12 },
  );
});
