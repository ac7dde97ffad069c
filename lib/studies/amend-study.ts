import { z } from "zod";
import { withDatasetLock } from "@/lib/datasets/change-dataset";
import { LabError } from "@/lib/errors";
import { requiredText } from "@/lib/free-text";
import { parseInput } from "@/lib/parse-input";
import type { Transaction } from "@/lib/platform/database";
import type { Item } from "@/lib/platform/generated/client";
import { type CompoundWords, swapsRoles } from "@/lib/semantics/correction-history";
import { correctItemSubject } from "./correct-item-subject";
import { getLaunchedStudy } from "./find-study";
import { type Actor, logEvent } from "./log-event";
import { protocolSchema } from "./protocol";
import type { Shown } from "./question-types/question-type";
import { lockStudy, withLaunchedStudy } from "./study-lock";

const itemAmendmentSchema = z.object({
  shown: z.record(z.string(), requiredText(1000)),
  judgements: z.enum(["keep", "recollect"]),
  /** False changes only what this study shows. */
  correctDataset: z.boolean().default(true),
});

/**
 * Corrects an item's words, on the screens of people at work too, and by default in the dataset.
 * To re-collect, it retires the item and puts a corrected one in its place.
 */
export async function amendItem(
  studyId: string,
  itemId: number,
  input: unknown,
  actor: Actor,
): Promise<void> {
  const { shown: corrections, judgements, correctDataset } = parseInput(itemAmendmentSchema, input);
  const { datasetId } = await getLaunchedStudy(studyId);
  // The dataset's lock comes first, since joins and finishes must not wait for an import that holds it.
  await withDatasetLock(datasetId, async (tx) => {
    await lockStudy(tx, studyId);
    const item = await tx.item.findFirst({ where: { id: itemId, studyId, isRetired: false } });
    if (!item)
      throw new LabError("not-found", "This study has no such item. It may have been amended already.");
    const before = item.shown as Shown;
    const { after: shown, changed, changes } = applyCorrections(before, corrections);
    const swaps = item.compoundId !== null && swapsRoles(before as CompoundWords, shown as CompoundWords);
    if (swaps && !correctDataset)
      throw new LabError("invalid", "Swapping the modifier and the head must correct the dataset too.");

    if (judgements === "keep") await tx.item.update({ where: { id: itemId }, data: { shown } });
    else await tx.item.update({ where: { id: itemId }, data: { isRetired: true } });
    // Before the replacement exists, so that the roles of an item that is collected again can be swapped.
    if (correctDataset) await correctItemSubject(tx, datasetId, item, changed, actor ?? "The lab");
    if (judgements === "recollect") await replaceItem(tx, item, shown);
    await tx.study.update({ where: { id: studyId }, data: { amendmentCount: { increment: 1 } } });
    await logEvent(
      tx,
      studyId,
      actor,
      `Amended an item: ${changes}. Its judgements are ${judgements === "keep" ? "kept" : "collected again"}.`,
    );
  });
}

/** Puts a copy of `item` with the words `shown` into its questionnaires, and onto its unanswered screens. */
async function replaceItem(tx: Transaction, item: Item, shown: Shown): Promise<void> {
  const { id: itemId, studyId, compoundId, imageId, sweep, raters } = item;
  const { id } = await tx.item.create({ data: { studyId, compoundId, imageId, sweep, raters, shown } });
  await tx.questionnaireItem.updateMany({ where: { itemId }, data: { itemId: id } });
  await tx.screen.updateMany({
    where: { itemId, session: 0, assignment: { finishedAt: null } },
    data: { itemId: id },
  });
}

/** Corrects the study's own texts. Judgements are kept, and so is the consent that each person gave. */
export function amendTexts(studyId: string, input: unknown, actor: Actor): Promise<void> {
  const corrections = parseInput(
    z.object({ texts: z.record(z.string(), requiredText(20_000)) }),
    input,
  ).texts;
  return withLaunchedStudy(studyId, async (tx, { protocol }) => {
    const { after: texts, changes } = applyCorrections(protocol.texts, corrections);
    await tx.study.update({
      where: { id: studyId },
      data: { protocol: parseInput(protocolSchema, { ...protocol, texts }) },
    });
    await logEvent(tx, studyId, actor, `Amended texts: ${changes}.`);
  });
}

function applyCorrections(
  before: Record<string, string>,
  corrections: Record<string, string>,
): { after: Record<string, string>; changed: Record<string, string>; changes: string } {
  const changed = Object.entries(corrections).filter(([name, text]) => text !== before[name]);
  const unknown = changed.find(([name]) => !Object.hasOwn(before, name));
  if (unknown) throw new LabError("invalid", `There is no ${unknown[0]} to amend.`);
  if (changed.length === 0) throw new LabError("invalid", "Nothing was changed.");
  return {
    after: { ...before, ...Object.fromEntries(changed) },
    changed: Object.fromEntries(changed),
    changes: changed.map(([name, text]) => `${name} from “${before[name]}” to “${text}”`).join("; "),
  };
}
