import { readFileSync } from "node:fs";
import { correctCompound } from "@/lib/datasets/correct-compound";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { packagePath } from "@/lib/platform/config";
import { db, pool } from "@/lib/platform/database";

/** Corrects the compound that is spelt `text`, and confirms that the meaning is the same. */
export async function correctByText(datasetId: string, text: string, changes: object): Promise<void> {
  const { id } = (await listCompounds(datasetId)).find(({ compound }) => compound === text)!;
  await correctCompound(datasetId, id, { isSameMeaning: true, ...changes }, "admin");
}

/** A dataset's terms by text, each with its norm, definitions and image names. */
export async function describeTerms(datasetId: string): Promise<Record<string, object>> {
  const terms = await db().term.findMany({
    where: { datasetId },
    include: { definitions: { orderBy: { position: "asc" } }, images: { orderBy: { id: "asc" } } },
  });
  return Object.fromEntries(
    terms.map(({ text, concreteness, definitions, images }) => [
      text,
      {
        concreteness,
        definitions: definitions.map(({ text }) => text),
        images: images.map(({ name }) => name),
      },
    ]),
  );
}

/** Clears the columns that older labs lack, and runs the statements of the migration that fill them. */
export async function replayBackfill(): Promise<void> {
  const sql = readFileSync(
    packagePath("prisma/migrations/20270108132401_corrections_and_withdrawals/migration.sql"),
    "utf8",
  );
  await pool().query(`
    UPDATE "Correction" SET previous = '{}';
    UPDATE "StoredScore" SET "participantIds" = '{}';
    ${sql.slice(sql.indexOf('UPDATE "Correction"'))}`);
}
