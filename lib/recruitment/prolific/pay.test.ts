import { describe, expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import { decide } from "@/lib/review/decide";
import { listAssignments } from "@/lib/review/list-assignments";
import {
  logOf,
  overviewOf,
  prolific,
  published,
  submitted,
  useProlific,
} from "@/test-support/prolific/use-prolific";
import { approve, quoteApproval } from "./approve";
import { askForReturn } from "./ask-for-return";
import { payBonus, quoteBonus, settleBonus } from "./bonus";

useProlific();

async function twoSubmitted() {
  const study = await published();
  const submissions = [await submitted(study), await submitted(study, { failsChecks: true })];
  return { study, submissions, submissionIds: submissions.map(({ id }) => id) };
}

const payOf = async (study) => (await listAssignments(study.id)).map(({ pay }) => pay).reverse();

describe("approving", () => {
  test("pays the amount shown, also for work that is left out of the gold, and once", async () => {
    const { study, submissions, submissionIds } = await twoSubmitted();
    const { total } = await quoteApproval(study.id, { submissionIds });
    expect(total).toBe(126);
    const click = () => approve(study.id, { submissionIds, total }, "admin");
    await Promise.allSettled([click(), click()]);
    expect(submissions.map(({ status }) => status)).toEqual(["APPROVED", "APPROVED"]);
    expect(prolific.count(/submissions\/:id\/transition/)).toBe(2);
    expect(await payOf(study)).toEqual(["paid", "paid"]);
    expect(await logOf(study)).toContain("admin: Asked Prolific to approve, for £0.45.");
    expect(await logOf(study)).toContain("lab: Approved on Prolific, and so marked as paid.");
  });

  test("skips “Do not pay”, and is refused if that changed the amount", async () => {
    const { study, submissionIds } = await twoSubmitted();
    const { total } = await quoteApproval(study.id, { submissionIds });
    const [newest] = await listAssignments(study.id);
    await decide(study.id, { decision: "withhold", assignmentIds: [newest.id] }, "admin");
    await expect(approve(study.id, { submissionIds, total }, "admin")).rejects.toThrow("from £1.26 to £0.63");
    expect(await payOf(study)).toEqual(["due", "withheld"]);
    await approve(study.id, { submissionIds, total: 63 }, "admin");
    expect(await payOf(study)).toEqual(["paid", "withheld"]);
  });

  test("gets over a lost reply, and says how far it came when Prolific refuses", async () => {
    const { study, submissionIds } = await twoSubmitted();
    const on = /submissions\/:id\/transition/;
    prolific.faults = [
      { on, answer: "cut", isAfterEffect: true, times: 1 },
      { on, answer: 400, times: 0 },
    ];
    prolific.beforeReply = () => void (prolific.count(on) === 2 && (prolific.faults[1].times = 1));
    await expect(approve(study.id, { submissionIds, total: 126 }, "admin")).rejects.toThrow("after 1 of 2");
    expect((await payOf(study)).sort()).toEqual(["due", "paid"]);
  });

  test("cannot reach another study's submissions", async () => {
    const { submissionIds } = await twoSubmitted();
    const other = await published();
    await expect(approve(other.id, { submissionIds, total: 126 }, "admin")).rejects.toThrow(
      "Only submissions",
    );
    await expect(quoteBonus(other.id, { submissionIds, amountEach: 1 })).rejects.toThrow("has not reported");
  });
});

test("a return is asked for once, with the reason", async () => {
  const { study, submissions } = await twoSubmitted();
  const ask = () =>
    askForReturn(study.id, { submissionIds: [submissions[1].id], reason: "Failed the check." }, "admin");
  prolific.faults = [{ on: /request-return/, answer: 429, times: 1 }];
  expect(await ask()).toEqual({ asked: 1 });
  await expect(ask()).rejects.toThrow("asked already");
  expect(submissions.map(({ messages }) => messages)).toEqual([[], ["Failed the check."]]);
  expect(await payOf(study)).toEqual(["due", "withheld"]);
});

describe("a bonus", () => {
  const PAY = /bulk-bonus-payments/;

  async function offered() {
    const { study, submissions, submissionIds } = await twoSubmitted();
    const offer = () => quoteBonus(study.id, { submissionIds, amountEach: 150 });
    const quote = await offer();
    const pay = (agreed = quote) => payBonus(study.id, agreed, "admin");
    const received = () => submissions.map(({ bonus_payments }) => bonus_payments);
    const states = async () => (await overviewOf(study)).bonuses.map(({ state }) => state);
    return { study, offer, quote, pay, received, states };
  }

  test("is priced without paying, and paid once however many clicks come", async () => {
    const { study, quote, pay, received, states } = await offered();
    expect(quote).toMatchObject({ summary: "2 bonuses of £1.50.", total: 420 });
    await expect(pay({ ...quote, total: 300 })).rejects.toThrow("amount has changed");
    expect(received()).toEqual([[], []]);
    await Promise.all([pay(), pay(), pay()]);
    expect(received()).toEqual([[150], [150]]);
    expect(await states()).toEqual(["paid"]);
    expect(await logOf(study)).toContain("admin: Bonus of £1.50 accepted by Prolific.");
  });

  test("is paid once from two windows, and a later one says that they have had one", async () => {
    const { offer, pay, received } = await offered();
    const inOtherWindow = await offer();
    await pay();
    await expect(pay(inOtherWindow)).rejects.toThrow("another bonus meanwhile");
    expect(received()).toEqual([[150], [150]]);
    expect((await offer()).summary).toContain("2 have had a bonus already");
  });

  test.each([
    ["cut", true],
    [500, true],
    [504, false],
    [408, false],
  ])("is never sent again after %s (paid: %s), until an admin has looked", async (answer, isAfterEffect) => {
    const { study, offer, quote, pay, received, states } = await offered();
    prolific.faults = [{ on: PAY, answer, isAfterEffect, times: 1 }];
    await expect(pay()).rejects.toThrow("not known whether");
    await expect(pay()).rejects.toThrow("not known whether");
    await expect(offer()).rejects.toThrow("unconfirmed");
    expect([prolific.count(PAY), await states()]).toEqual([1, ["unconfirmed"]]);

    await settleBonus(study.id, quote.id, { state: isAfterEffect ? "paid" : "unpaid" }, "admin");
    await pay(isAfterEffect ? quote : await offer());
    expect(received()).toEqual([[150], [150]]);
  });

  test("is paid once if the process loses its database while the order is under way", async () => {
    const { pay, received, states } = await offered();
    let seenMeanwhile;
    prolific.beforeReply = async (endpoint) => {
      if (!PAY.test(endpoint)) return;
      seenMeanwhile = await states();
      await db().$executeRaw`ALTER TABLE "ProlificBonus" RENAME TO "Away"`;
    };
    await expect(pay()).rejects.toThrow("does not exist");
    await db().$executeRaw`ALTER TABLE "Away" RENAME TO "ProlificBonus"`;
    await expect(pay()).rejects.toThrow("not known whether");
    expect([seenMeanwhile, received()]).toEqual([["unconfirmed"], [[150], [150]]]);
  });

  test("waits out a 429, and can be offered anew after a refusal", async () => {
    const { offer, pay, received, states } = await offered();
    prolific.faults = [
      { on: PAY, answer: 400, times: 1 },
      { on: PAY, answer: 429, times: 1 },
    ];
    await expect(pay()).rejects.toThrow("status 400");
    await expect(pay()).rejects.toThrow("Start a new one");
    await pay(await offer());
    expect([received(), await states()]).toEqual([
      [[150], [150]],
      ["paid", "unpaid"],
    ]);
  });

  test.each([0, -100, 1.5, 50_001])("of %d pence is refused", async (amountEach) => {
    const { study, submissionIds } = await twoSubmitted();
    await expect(async () => quoteBonus(study.id, { submissionIds, amountEach })).rejects.toThrow(
      "0.01 to 500.00",
    );
  });
});
