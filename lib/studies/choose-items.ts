import { LabError } from "@/lib/errors";
import { db, type Transaction } from "@/lib/platform/database";
import { formatCount } from "@/lib/wording";
import { sampleItems } from "./design";
import type { Study } from "./find-study";
import type { NewItem } from "./question-types/question-type";
import { QUESTION_TYPES } from "./question-types/registry";

const MOST_RATINGS = 1_000_000;

export function availableItems(
  { datasetId, protocol }: Pick<Study, "datasetId" | "protocol">,
  tx: Transaction = db(),
): Promise<NewItem[]> {
  return QUESTION_TYPES[protocol.question].loadItems(tx, datasetId, protocol);
}

/** The items that launching the draft now would freeze. */
export async function chooseItems(study: Study, tx: Transaction = db()): Promise<NewItem[]> {
  const items = sampleItems(await availableItems(study, tx), study.protocol);
  if (items.length === 0)
    throw new LabError(
      "invalid",
      `There is nothing to rate. ${QUESTION_TYPES[study.protocol.question].whenEmpty}`,
    );
  if (study.protocol.showExample && !items.some(({ shown }) => shown.example)) {
    throw new LabError(
      "invalid",
      "No compound has an example sentence to show. Import a list with a column named example.",
    );
  }
  return items;
}

export function refuseOversizedStudy(items: number, ratersPerItem: number): void {
  if (items * ratersPerItem <= MOST_RATINGS) return;
  throw new LabError(
    "too-large",
    `${formatCount(items)} items × ${ratersPerItem} raters is over the limit of ${formatCount(MOST_RATINGS)} for one study. Rate a sample, or use fewer raters.`,
  );
}
