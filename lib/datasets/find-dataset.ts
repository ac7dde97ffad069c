import { LabError } from "@/lib/errors";
import { nameSchema } from "@/lib/name-schema";
import { db, type Transaction } from "@/lib/platform/database";
import type { Dataset } from "@/lib/platform/generated/client";
import { cleanText } from "@/lib/semantics/spelling";
import { quoted } from "@/lib/wording";

export type { Dataset };

export async function getDataset(id: string, tx: Transaction = db()): Promise<Dataset> {
  const dataset = await tx.dataset.findUnique({ where: { id } });
  if (!dataset) throw new LabError("not-found", "There is no such dataset.");
  return dataset;
}

/** The name of the dataset with this id, or else the text itself. */
export async function datasetNameFor(idOrName: string): Promise<string> {
  return (await db().dataset.findUnique({ where: { id: idOrName } }))?.name ?? idOrName;
}

/** Undefined if no dataset has this name, or it is no valid name. */
export async function findDatasetId(name: string): Promise<string | undefined> {
  const { data } = nameSchema.safeParse(name);
  return data && (await db().dataset.findUnique({ where: { name: data } }))?.id;
}

export async function getDatasetByName(name: string): Promise<Dataset> {
  const dataset = await db().dataset.findUnique({ where: { name: cleanText(name) } });
  if (dataset) return dataset;
  const names = (await db().dataset.findMany({ orderBy: { name: "asc" } })).map((other) =>
    quoted(other.name),
  );
  throw new LabError(
    "not-found",
    `There is no dataset named ${quoted(name)}. ${names.length > 0 ? `The datasets are ${names.join(", ")}.` : "Nothing has been imported yet."}`,
  );
}
