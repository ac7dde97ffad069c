import type { Transaction } from "@/lib/platform/database";
import { insertRows } from "@/lib/platform/insert-rows";
import { roundOfBatches } from "./design";
import type { Protocol } from "./protocol";

export async function addQuestionnaires(
  tx: Transaction,
  studyId: string,
  batches: number[][],
  kind: { places: number; isTopUp: boolean },
): Promise<number[]> {
  const first = await tx.questionnaire.count({ where: { studyId } });
  await insertRows(
    tx,
    "Questionnaire",
    batches.map((_, index) => ({ studyId, position: first + index, ...kind })),
  );
  const added = await tx.questionnaire.findMany({
    where: { studyId, position: { gte: first } },
    orderBy: { position: "asc" },
    select: { id: true },
  });
  await insertRows(
    tx,
    "QuestionnaireItem",
    batches.flatMap((itemIds, index) =>
      itemIds.map((itemId) => ({ questionnaireId: added[index]!.id, itemId })),
    ),
  );
  return added.map(({ id }) => id);
}

/** Makes the places that take every item from `from` raters to `to`. */
export async function addPlaces(
  tx: Transaction,
  studyId: string,
  protocol: Protocol,
  from: number,
  to: number,
): Promise<void> {
  const items = await tx.item.findMany({
    where: { studyId, isRetired: false },
    orderBy: { id: "asc" },
    select: { id: true },
  });
  const round = (number: number): number[][] =>
    roundOfBatches(
      items.map(({ id }) => id),
      protocol,
      number,
    );
  if (protocol.design === "interleaved") {
    await addQuestionnaires(
      tx,
      studyId,
      Array.from({ length: to - from }, (_, index) => round(from + index)).flat(),
      { places: 1, isTopUp: false },
    );
  } else if (from === 0) {
    await addQuestionnaires(tx, studyId, round(0), { places: to, isTopUp: false });
  } else {
    await tx.questionnaire.updateMany({ where: { studyId, isTopUp: false }, data: { places: to } });
  }
}
