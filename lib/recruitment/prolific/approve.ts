import { z } from "zod";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import type { Actor } from "@/lib/studies/log-event";
import { formatMoney } from "@/lib/studies/plan";
import { withStudyLock } from "@/lib/studies/study-lock";
import { plural } from "@/lib/wording";
import { actOnSubmissions } from "./act-on-submissions";
import { approveSubmission, priceRewards } from "./api";
import { type LinkedStudy, withLinkedStudy } from "./counterpart";
import { agreedSchema, type Quote, refuseChangedTotal } from "./quote";
import { awaitsReview } from "./statuses";
import {
  chooseSubmissions,
  logForSubmissions,
  markApprovedAsPaid,
  type NamedSubmission,
  submissionIdsSchema,
} from "./submissions";
import { refresh } from "./sync";

const choiceSchema = z.object({ submissionIds: submissionIdsSchema });

async function price(
  linked: LinkedStudy,
  submissionIds: string[],
): Promise<{ quote: Quote; submissions: NamedSubmission[] }> {
  await refresh(linked);
  const { study, counterpart, caller } = linked;
  const submissions = (await chooseSubmissions(study.id, submissionIds)).filter(
    ({ status, assignment }) => awaitsReview(status) && assignment?.pay !== "withheld",
  );
  const rule = "Only submissions that await review, and are not marked “Do not pay”, can be approved.";
  if (submissions.length === 0) throw new LabError("conflict", rule);

  const { currency } = study.protocol;
  const skipped = new Set(submissionIds).size - submissions.length;
  const summary = `${plural(submissions.length, "submission")} at ${formatMoney(counterpart.reward, currency)} each.`;
  const total = await priceRewards(caller, counterpart.reward, submissions.length);
  return {
    quote: { summary: skipped > 0 ? `${summary} This skips ${skipped}. ${rule}` : summary, total, currency },
    submissions,
  };
}

export function quoteApproval(studyId: string, input: unknown): Promise<Quote> {
  const { submissionIds } = parseInput(choiceSchema, input);
  return withLinkedStudy(studyId, async (linked) => (await price(linked, submissionIds)).quote);
}

/** Pays the reward, which cannot be undone. */
export function approve(studyId: string, input: unknown, actor: Actor): Promise<void> {
  const { submissionIds, total } = parseInput(choiceSchema.extend(agreedSchema.shape), input);
  return withLinkedStudy(studyId, async (linked) => {
    const { quote, submissions } = await price(linked, submissionIds);
    refuseChangedTotal(total, quote);
    const reward = formatMoney(linked.counterpart.reward, quote.currency);
    await actOnSubmissions(submissions, async (submission) => {
      const { hash, submissionId } = submission;
      await logForSubmissions(db(), studyId, actor, `Asked Prolific to approve, for ${reward}.`, [
        submission,
      ]);
      const status = await approveSubmission(linked.caller, submissionId);
      await withStudyLock(studyId, async (tx) => {
        await tx.prolificSubmission.update({ where: { studyId_hash: { studyId, hash } }, data: { status } });
        if (status === "APPROVED") await markApprovedAsPaid(tx, studyId, [submission]);
      });
    });
  });
}
