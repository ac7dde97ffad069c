import { withDatasetLock } from "@/lib/datasets/change-dataset";
import { LabError } from "@/lib/errors";
import { db, lockName, type Transaction } from "@/lib/platform/database";
import { plural, quoted } from "@/lib/wording";
import { listPoolableStudies } from "./define-gold";
import { findGold, type GoldInfo, listGolds } from "./find-gold";

/** A rule can be defined again, so any member may delete its gold. The default and all other golds need an admin. */
export function mayDeleteGold({ isDefault, kind, rule }: GoldInfo, isAdmin: boolean): boolean {
  return isAdmin || (!isDefault && kind === "live" && rule !== null);
}

/** The confirmation text for `deleteGold`. Throws where `deleteGold` would. */
export async function describeGoldDeletion(
  datasetId: string,
  nameOrId: string,
  isAdmin: boolean,
): Promise<string> {
  const gold = await findDeletableGold(datasetId, nameOrId, isAdmin);
  const ownEffect = {
    live: "No judgement is deleted.",
    means: "Its imported means are deleted.",
    frozen: "Its frozen scores are deleted, and cannot be computed again if the judgements have changed.",
  }[gold.kind];
  const effects = await describeGoldDependants(datasetId, [gold]);
  return [`Delete the gold ${quoted(gold.name)}?`, ownEffect, ...effects].join("\n");
}

/** Deletes a gold and its share links. Returns the name of the default gold afterwards, or null if there is none. */
export function deleteGold(
  datasetId: string,
  nameOrId: string,
  isAdmin: boolean,
): Promise<{ defaultGold: string | null }> {
  return withDatasetLock(datasetId, async (tx) => {
    await lockName(tx, `golds of ${datasetId}`);
    const gold = await findDeletableGold(datasetId, nameOrId, isAdmin, tx);
    return { defaultGold: (await removeGolds(tx, datasetId, [gold]))?.name ?? null };
  });
}

/** Deletes `golds` and returns the default gold afterwards. The caller holds the lock on the dataset's golds. */
export async function removeGolds(
  tx: Transaction,
  datasetId: string,
  golds: GoldInfo[],
): Promise<GoldInfo | undefined> {
  const defaultGold = selectDefaultGold(await listGolds(datasetId, tx), golds);
  await tx.gold.deleteMany({ where: { id: { in: golds.map(({ id }) => id) } } });
  if (defaultGold) await tx.gold.update({ where: { id: defaultGold.id }, data: { isDefault: true } });
  return defaultGold;
}

/** One sentence for each kind of dependant that deleting `golds` affects. */
export async function describeGoldDependants(datasetId: string, golds: GoldInfo[]): Promise<string[]> {
  const effects: string[] = [];
  if (golds.some(({ isDefault }) => isDefault)) {
    const successor = selectDefaultGold(await listGolds(datasetId), golds);
    effects.push(
      successor
        ? `${quoted(successor.name)} becomes the default gold.`
        : "The dataset is left without a default gold.",
    );
  }
  const shares = await db().dashboardShare.findMany({
    where: { goldId: { in: golds.map(({ id }) => id) } },
    orderBy: { createdAt: "asc" },
  });
  if (shares.length > 0)
    effects.push(
      `This revokes ${plural(shares.length, "share link")}: ${shares.map(({ note }) => quoted(note)).join(", ")}.`,
    );
  const labels = await listRunsFittedOn(datasetId, golds);
  if (labels.length > 0)
    effects.push(
      `Runs that are fitted on it keep their scores, but cannot be fitted on it again: ${labels.join(", ")}.`,
    );
  return effects;
}

async function findDeletableGold(
  datasetId: string,
  nameOrId: string,
  isAdmin: boolean,
  tx: Transaction = db(),
): Promise<GoldInfo> {
  const gold = (await findGold(datasetId, nameOrId, tx))!;
  if (!mayDeleteGold(gold, isAdmin))
    throw new LabError(
      "forbidden",
      `Only an admin can delete ${quoted(gold.name)}. Researchers can delete a gold made by a rule, unless it is the default.`,
    );
  // Without a gold, the dashboard and every evaluation would ignore the dataset's judgements.
  const [study] =
    (await tx.gold.count({ where: { datasetId } })) === 1 ? await listPoolableStudies(datasetId, tx) : [];
  if (study)
    throw new LabError(
      "conflict",
      `${quoted(gold.name)} is the dataset's only gold. Define another first, or delete the study ${quoted(study.name)} with its judgements.`,
    );
  return gold;
}

/** The current default if it remains. If it is deleted, the oldest gold of people's ratings, raw judgements first. */
function selectDefaultGold(allGolds: GoldInfo[], deletedGolds: GoldInfo[]): GoldInfo | undefined {
  const remaining = allGolds.filter(({ id }) => !deletedGolds.some((deleted) => deleted.id === id));
  if (!deletedGolds.some(({ isDefault }) => isDefault)) return remaining.find(({ isDefault }) => isDefault);
  const candidates = remaining.filter(({ simulated, scoring }) => !simulated && scoring !== "assisted");
  return candidates.find(({ kind }) => kind !== "means") ?? candidates[0];
}

/** The quoted labels of the stacks, in any dataset, whose parameters select one of `golds`. */
async function listRunsFittedOn(datasetId: string, golds: GoldInfo[]): Promise<string[]> {
  const references = golds.flatMap(({ id, name }) => [id, name]);
  const runs = await db().$queryRaw<{ label: string; datasetName: string; isOwn: boolean }[]>`
    SELECT r.label, d.name AS "datasetName", d.id = source.id AS "isOwn"
    FROM "Run" r JOIN "Dataset" d ON d.id = r."datasetId" JOIN "Dataset" source ON source.id = ${datasetId}
    WHERE r."isCurrent" AND r.parameters->>'combine' = 'stack' AND coalesce(r.parameters->>'fitOn', d.name) = source.name
      AND coalesce(r.parameters->>'gold' = ANY(${references}::text[]), ${golds.some(({ isDefault }) => isDefault)})
    ORDER BY d.name, r.label`;
  return runs.map(
    ({ label, datasetName, isOwn }) => quoted(label) + (isOwn ? "" : ` in ${quoted(datasetName)}`),
  );
}
