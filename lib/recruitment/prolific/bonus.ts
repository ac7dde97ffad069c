// Prolific pays a bonus again each time that it is told to. So the lab commits "unconfirmed" before it
// sends the order, and no state leads back to "quoted", the only one from which an order is sent.
import { z } from "zod";
import { LabError, messageOf } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import type { BonusState, Prisma, ProlificBonus } from "@/lib/platform/generated/client";
import type { Actor } from "@/lib/studies/log-event";
import { formatMoney } from "@/lib/studies/plan";
import { getLaunchedStudy, type LaunchedStudy } from "@/lib/studies/find-study";
import { plural } from "@/lib/wording";
import { actOnSubmissions } from "./act-on-submissions";
import * as prolific from "./api";
import { inProlificTurn, withLinkedStudy } from "./counterpart";
import { agreedSchema, type Quote, refuseChangedTotal } from "./quote";
import { type Caller, ProlificError } from "./request";
import {
  chooseSubmissions,
  loadSubmissions,
  logForSubmissions,
  type NamedSubmission,
  submissionIdsSchema,
} from "./submissions";

const AMOUNT = "must be from 0.01 to 500.00";
const offerSchema = z.object({
  submissionIds: submissionIdsSchema,
  amountEach: z.int(AMOUNT).min(1, AMOUNT).max(50_000, AMOUNT),
});

const UNCONFIRMED =
  "It is not known whether Prolific paid this bonus, so the lab will not send it again. Look on Prolific, then record what you find under Recruitment.";

export function quoteBonus(studyId: string, input: unknown): Promise<Quote> {
  const { submissionIds, amountEach } = parseInput(offerSchema, input);
  return withLinkedStudy(studyId, async ({ study, counterpart, caller }) => {
    const submissions = await chooseSubmissions(studyId, submissionIds);
    if (submissions.length < new Set(submissionIds).size)
      throw new LabError("conflict", "Prolific has not reported all of these submissions. Try a sync first.");
    const submissionHashes = submissions.map(({ hash }) => hash);
    const earlier = await findSentBonuses(studyId, submissionHashes);
    if (earlier.some(({ state }) => state === "unconfirmed"))
      throw new LabError("conflict", "An earlier bonus to them is unconfirmed. Settle it under Recruitment.");

    const unrecorded = counterpart.isRestored ? await warnOfUnrecorded(caller, submissions, earlier) : "";
    const ids = submissions.map(({ submissionId }) => submissionId);
    const priced = await prolific.setUpBonus(caller, counterpart.remoteId, ids, amountEach);
    const { id, total } = await db().prolificBonus.create({
      data: { studyId, submissionHashes, amountEach, earlierBonuses: earlier.length, ...priced },
    });
    const { currency } = study.protocol;
    const repeats = submissionHashes.filter((hash) =>
      earlier.some((bonus) => bonus.submissionHashes.includes(hash)),
    ).length;
    const warning = repeats > 0 ? ` ${plural(repeats, "has", "have")} had a bonus already.` : "";
    const summary = `${plural(ids.length, "bonus", "bonuses")} of ${formatMoney(amountEach, currency)}.${warning}${unrecorded}`;
    return { id, summary, total, currency };
  });
}

/** A bonus that was paid after a backup was taken is missing from the restored lab, but Prolific knows of it. */
async function warnOfUnrecorded(
  caller: Caller,
  submissions: NamedSubmission[],
  recorded: ProlificBonus[],
): Promise<string> {
  let people = 0;
  await actOnSubmissions(submissions, async ({ hash, submissionId }) => {
    const known = recorded.filter(({ submissionHashes }) => submissionHashes.includes(hash)).length;
    if ((await prolific.countPaidBonuses(caller, submissionId)) > known) people++;
  });
  return people === 0
    ? ""
    : ` Careful: Prolific has already paid ${people} of them a bonus that is missing here, since the lab was restored from a backup. This would pay them again.`;
}

/** Calling it again for a bonus that was paid succeeds, and pays nothing. */
export function payBonus(studyId: string, input: unknown, actor: Actor): Promise<void> {
  const { id, total } = parseInput(agreedSchema.extend({ id: z.uuid() }), input);
  return withLinkedStudy(studyId, async ({ study, caller }) => {
    const bonus = await getBonus(studyId, id);
    refuseChangedTotal(total, { total: bonus.total, currency: study.protocol.currency });
    if (bonus.state === "paid") return;
    if (bonus.state === "unconfirmed") throw new LabError("conflict", UNCONFIRMED);
    if (bonus.state === "unpaid") throw new LabError("conflict", "This bonus was not paid. Start a new one.");
    if ((await findSentBonuses(studyId, bonus.submissionHashes)).length !== bonus.earlierBonuses)
      throw new LabError("conflict", "They were sent another bonus meanwhile, so this one was not paid.");

    const move = mover(study, bonus, actor);
    await move("quoted", { state: "unconfirmed", sentAt: new Date() }, "ordered");
    try {
      await prolific.payBonus(caller, bonus.remoteId);
    } catch (error) {
      if (!(error instanceof ProlificError && error.isRefusal))
        throw new LabError("unavailable", `${UNCONFIRMED}\n${messageOf(error)}`);
      await move("unconfirmed", { state: "unpaid" }, "refused by Prolific");
      throw error;
    }
    await move("unconfirmed", { state: "paid" }, "accepted by Prolific");
  });
}

/** Records what an admin found on Prolific about an unconfirmed bonus. It sends nothing. */
export function settleBonus(studyId: string, id: string, input: unknown, actor: Actor): Promise<void> {
  const { state } = parseInput(z.object({ state: z.enum(["paid", "unpaid"]) }), input);
  return inProlificTurn(studyId, async () => {
    const move = mover(await getLaunchedStudy(studyId), await getBonus(studyId, id), actor);
    await move("unconfirmed", { state }, `recorded as ${state}`);
  });
}

type Move = (from: BonusState, data: Prisma.ProlificBonusUpdateInput, logged: string) => Promise<void>;

/** Each move names the state that it leaves, so it holds even if the turn's lock is lost with its connection. */
function mover(study: LaunchedStudy, bonus: ProlificBonus, actor: Actor): Move {
  const amount = formatMoney(bonus.amountEach, study.protocol.currency);
  return (from, data, logged) =>
    db().$transaction(async (tx) => {
      const { count } = await tx.prolificBonus.updateMany({ where: { id: bonus.id, state: from }, data });
      if (count === 0) throw new LabError("conflict", "This bonus has been dealt with already.");
      const recipients = (await loadSubmissions(study.id, tx)).filter(({ hash }) =>
        bonus.submissionHashes.includes(hash),
      );
      await logForSubmissions(tx, study.id, actor, `Bonus of ${amount} ${logged}.`, recipients);
    });
}

async function getBonus(studyId: string, id: string): Promise<ProlificBonus> {
  const bonus = await db().prolificBonus.findFirst({ where: { id, studyId } });
  if (!bonus) throw new LabError("not-found", "This study has no such bonus.");
  return bonus;
}

function findSentBonuses(studyId: string, hashes: string[]): Promise<ProlificBonus[]> {
  return db().prolificBonus.findMany({
    where: { studyId, state: { in: ["unconfirmed", "paid"] }, submissionHashes: { hasSome: hashes } },
  });
}
