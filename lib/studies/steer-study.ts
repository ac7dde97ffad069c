import { z } from "zod";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { refuseWhilePaused } from "@/lib/restoring/pause";
import { addPlaces } from "./add-questionnaires";
import { refuseOversizedStudy } from "./choose-items";
import { planOf } from "./find-study";
import { type Actor, logEvent } from "./log-event";
import { ratersPerItemSchema } from "./protocol";
import { withLaunchedStudy } from "./study-lock";

const changeSchema = z.strictObject({
  status: z.enum(["open", "paused", "closed"]).optional(),
  ratersPerItem: ratersPerItemSchema.optional(),
  mostPaid: z.int().min(0).max(10_000_000).optional(),
});

const STATUS_CHANGES = { open: "Opened again.", paused: "Paused.", closed: "Closed." };

/** What can change after launch. Pausing and closing stop new arrivals; those who hold a place can finish. */
export function steerStudy(id: string, input: unknown, actor: Actor): Promise<void> {
  const { status, ratersPerItem, mostPaid } = parseInput(changeSchema, input);
  return withLaunchedStudy(id, async (tx, study) => {
    if (status === "open") await refuseWhilePaused(tx);
    let cap = mostPaid;
    let { stopReason } = study;
    if (status && status !== study.status) await logEvent(tx, id, actor, STATUS_CHANGES[status]);
    if (ratersPerItem !== undefined && ratersPerItem !== study.ratersPerItem) {
      if (ratersPerItem < study.ratersPerItem)
        throw new LabError("invalid", `Raters can only be added. Each item has ${study.ratersPerItem} now.`);
      const [before, after] = [await planOf(study, tx), await planOf({ ...study, ratersPerItem }, tx)];
      refuseOversizedStudy(after.items, ratersPerItem);
      // In an adaptive study this raises the budget, and the next wave spends it.
      if (study.protocol.adaptive) stopReason = null;
      else await addPlaces(tx, id, study.protocol, study.ratersPerItem, ratersPerItem);
      await logEvent(
        tx,
        id,
        actor,
        `Raised the raters per item from ${study.ratersPerItem} to ${ratersPerItem}.`,
      );
      cap ??= study.mostPaid + after.mostPaid - before.mostPaid;
    }
    if (cap !== undefined && cap !== study.mostPaid)
      await logEvent(
        tx,
        id,
        actor,
        `Changed the spending cap from ${study.mostPaid} to ${cap} questionnaires.`,
      );
    await tx.study.update({
      where: { id },
      data: { status, ratersPerItem, stopReason, mostPaid: cap, ...(status && { isPausedByRestore: false }) },
    });
  });
}
