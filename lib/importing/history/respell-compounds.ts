import { listCompounds } from "@/lib/datasets/list-compounds";
import type { Transaction } from "@/lib/platform/database";
import type { Transfer } from "./transfer-claims";

/** Compound, modifier and head. */
type Words = string[];

/**
 * Gives inherited compounds their new owner's case and joiners. A term is renamed where all of its uses agree on one
 * unused spelling. Any other keeps its spelling, and so does a compound that a member has corrected.
 */
export async function respellCompounds(
  tx: Transaction,
  datasetId: string,
  transfers: Transfer[],
): Promise<void> {
  const transfersById = new Map(transfers.map((transfer) => [transfer.from[0], transfer]));
  const spellingsByTerm = new Map<number, Set<string>>();
  const currentTexts = new Set<string>();
  for (const { id, compound, modifier, head, termId, modifierId, headId } of await listCompounds(
    datasetId,
    tx,
  )) {
    const current = [compound, modifier, head];
    const transfer = transfersById.get(id);
    const isUncorrected = (transfer?.from[2]?.words as Words | undefined)?.join("\n") === current.join("\n");
    const expected = isUncorrected ? (transfer!.to[2]!.words as Words) : current;
    for (const [index, partId] of [termId, modifierId, headId].entries()) {
      spellingsByTerm.set(partId, (spellingsByTerm.get(partId) ?? new Set<string>()).add(expected[index]!));
      currentTexts.add(current[index]!);
    }
  }
  const termIdsByText = new Map<string, number>();
  for (const [termId, spellings] of spellingsByTerm) {
    const [text] = spellings;
    if (spellings.size === 1 && !currentTexts.has(text!)) termIdsByText.set(text!, termId);
  }

  // An imported item's words were copied from the terms, and no rater of this lab saw them.
  await tx.$executeRaw`
    WITH renamed AS (
      UPDATE "Term" t SET text = n.text
      FROM unnest(${[...termIdsByText.values()]}::int[], ${[...termIdsByText.keys()]}::text[]) n (id, text), "Term" old
      WHERE t.id = n.id AND old.id = n.id RETURNING old.text AS before, n.text AS after
    ), spellings AS (SELECT jsonb_object_agg(before, after) AS map FROM renamed)
    UPDATE "Item" i SET shown = (
      SELECT jsonb_object_agg(key, CASE WHEN key = 'from' THEN value ELSE coalesce(map->>value, value) END)
      FROM jsonb_each_text(i.shown)
    )
    FROM "Study" s, spellings
    WHERE s.id = i."studyId" AND s."datasetId" = ${datasetId} AND s."linkToken" IS NULL AND map IS NOT NULL`;
}
