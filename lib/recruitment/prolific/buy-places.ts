import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { type Actor, logEvent } from "@/lib/studies/log-event";
import { formatMoney } from "@/lib/studies/plan";
import { plural } from "@/lib/wording";
import { describeUnreachable } from "../reachability";
import { priceRewards, transitionStudy, updateStudy } from "./api";
import { countPlaces } from "./count-places";
import { type LinkedStudy, recordCounterpart, withLinkedStudy } from "./counterpart";
import { entryUrlOf } from "./describe-draft";
import { agreedSchema, type Quote, refuseChangedTotal } from "./quote";
import { isDraft } from "./statuses";
import { refresh } from "./sync";

async function price(linked: LinkedStudy, address: string): Promise<{ quote: Quote; places: number }> {
  const { study, caller } = linked;
  if (study.status !== "open") throw new LabError("conflict", "Reopen the study first, or nobody can join.");
  await refresh(linked);
  const { status, reward } = linked.counterpart;
  const obstacle = isDraft(status) && describeUnreachable(address);
  if (obstacle) throw new LabError("conflict", `${obstacle} Set COMPOUNDLAB_URL before you publish.`);
  const { wanted, toBuy } = await countPlaces(study, linked.counterpart);
  if (toBuy === 0) throw new LabError("conflict", "Prolific has all the places that the study can fill now.");

  const { currency } = study.protocol;
  const summary = `${plural(toBuy, "place")} at ${formatMoney(reward, currency)} each.`;
  return { quote: { summary, currency, total: await priceRewards(caller, reward, toBuy) }, places: wanted };
}

export function quotePlaces(studyId: string, address: string): Promise<Quote> {
  return withLinkedStudy(studyId, async (linked) => (await price(linked, address)).quote);
}

/** Publishes the draft or, once it is published, raises its places to what the study needs. */
export function buyPlaces(studyId: string, input: unknown, address: string, actor: Actor): Promise<void> {
  const { total } = parseInput(agreedSchema, input);
  return withLinkedStudy(studyId, async (linked) => {
    const { quote, places } = await price(linked, address);
    refuseChangedTotal(total, quote);
    const { study, counterpart, caller } = linked;
    const { remoteId } = counterpart;
    const isFirst = isDraft(counterpart.status);
    // Before the call, so that the log has who ordered it even if the reply is lost.
    const order = `${isFirst ? "publish the study" : "add places"} for ${formatMoney(total, quote.currency)}`;
    await logEvent(db(), studyId, actor, `Asked Prolific to ${order}: ${quote.summary}`);
    const updated = await updateStudy(caller, remoteId, {
      total_available_places: places,
      // The lab may have got its public address since the draft was made.
      ...(isFirst && { external_study_url: entryUrlOf(study, address) }),
    });
    await recordCounterpart(linked, isFirst ? await transitionStudy(caller, remoteId, "PUBLISH") : updated);
  });
}
