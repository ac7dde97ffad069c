import { db } from "@/lib/platform/database";
import type { BonusState } from "@/lib/platform/generated/client";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import { countPlaces, type PlaceCount } from "./count-places";
import { type Counterpart, findCounterpart } from "./counterpart";
import { type Disagreement, findDisagreements } from "./disagreements";
import { awaitsReview, describeStatus, isDraft } from "./statuses";
import { loadSubmissions } from "./submissions";

export interface SentBonus {
  id: string;
  sentAt: Date;
  state: BonusState;
  amountEach: number;
  total: number;
  /** Prolific ids; null where erased. */
  recipients: (string | null)[];
}

export interface ProlificOverview {
  counterpart: Counterpart;
  places: PlaceCount;
  awaitingReview: number;
  approved: number;
  disagreements: Disagreement[];
  bonuses: SentBonus[];
}

/** From the lab's own records, so that the page opens while Prolific is down. */
export async function loadProlificOverview(study: LaunchedStudy): Promise<ProlificOverview | null> {
  const counterpart = await findCounterpart(study.id);
  if (!counterpart) return null;
  const submissions = await loadSubmissions(study.id);
  const externalIds = new Map(submissions.map(({ hash, externalId }) => [hash, externalId]));
  const bonuses = await db().prolificBonus.findMany({
    where: { studyId: study.id, sentAt: { not: null } },
    orderBy: { sentAt: "desc" },
  });
  return {
    counterpart,
    places: await countPlaces(study, counterpart),
    awaitingReview: submissions.filter(({ status }) => awaitsReview(status)).length,
    approved: submissions.filter(({ status }) => status === "APPROVED").length,
    disagreements: isDraft(counterpart.status)
      ? []
      : await findDisagreements(study, counterpart, submissions),
    bonuses: bonuses.map(({ id, sentAt, state, amountEach, total, submissionHashes }) => ({
      ...{ id, sentAt: sentAt!, state, amountEach, total },
      recipients: submissionHashes.map((hash) => externalIds.get(hash) ?? null),
    })),
  };
}

/** What the review screens need in order to pay through Prolific. */
export interface ProlificPay {
  currency: string;
  /** Each submission's status in words, by its assignment's id. */
  statuses: Record<number, string>;
}

export async function loadProlificPay(study: LaunchedStudy): Promise<ProlificPay | null> {
  const counterpart = await findCounterpart(study.id);
  if (!counterpart || isDraft(counterpart.status)) return null;
  const statuses: ProlificPay["statuses"] = {};
  for (const { assignment, status, isReturnRequested } of await loadSubmissions(study.id))
    if (assignment)
      statuses[assignment.id] =
        isReturnRequested && awaitsReview(status) ? "Asked to return" : describeStatus(status);
  return { currency: study.protocol.currency, statuses };
}
