import { z } from "zod";
import { LabError } from "@/lib/errors";
import { requiredText } from "@/lib/free-text";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { db, lockName, type Transaction } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";
import { noteChange } from "./activity-stamp";
import { type Dataset, getDataset } from "./find-dataset";

export const changeSchema = z.object({
  name: nameSchema.optional(),
  credits: z.array(requiredText(2000)).max(100).optional(),
});

/** A transaction that takes turns with the dataset's imports, which lock it by its name. */
export function withDatasetLock<T>(
  id: string,
  action: (tx: Transaction, dataset: Dataset) => Promise<T>,
): Promise<T> {
  return db().$transaction(async (tx) => {
    for (let locked: string | undefined; ;) {
      // Read again after each wait, since it may have been renamed meanwhile.
      const dataset = await getDataset(id, tx);
      if (dataset.name === locked) {
        await noteChange(tx, id);
        return action(tx, dataset);
      }
      locked = dataset.name;
      await lockName(tx, `dataset ${locked}`);
    }
  });
}

/** Renames a dataset or replaces its credits. Everything else points to its id. */
export async function changeDataset(id: string, input: unknown): Promise<void> {
  const { name, credits } = parseInput(changeSchema, input);
  await withDatasetLock(id, async (tx, dataset) => {
    if (name !== undefined && name !== dataset.name) {
      await lockName(tx, `dataset ${name}`);
      if (await tx.dataset.findUnique({ where: { name } }))
        throw new LabError("conflict", `There is a dataset named ${quoted(name)} already.`);
    }
    await tx.dataset.update({ where: { id }, data: { name, credits } });
  });
}
