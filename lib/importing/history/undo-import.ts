import { withDatasetLock } from "@/lib/datasets/change-dataset";
import { LabError } from "@/lib/errors";
import { preserveExclusions } from "@/lib/evaluation/preserve-exclusions";
import { lockName, type Transaction } from "@/lib/platform/database";
import type { Import } from "@/lib/platform/generated/client";
import { plural, quoted } from "@/lib/wording";
import { applyTransfers } from "./apply-transfers";
import { claimRequiredCompounds } from "./claim-required-compounds";
import type { ClaimType } from "./claims";
import { deriveDefaultGold } from "./derive-default-gold";
import { FACT_TYPES, getFactDefinition, isFactType, removeFacts } from "./fact-types";
import { findBlockers } from "./find-blockers";
import { findRemovedRows, listReleasedIds, type RemovedRows } from "./find-removed-rows";
import { canUndoImport, type UndoReport } from "./import-record";
import { countOwnedJudgements, deleteOwnedJudgements, transferJudgements } from "./judgement-claims";
import { getImport } from "./list-imports";
import {
  describeCascades,
  describeFittedRuns,
  describeJudgementDependants,
  pruneSkippedCompounds,
  removeDependentGolds,
  removeRuns,
} from "./remove-dependants";
import { transferClaims, type TransferResult } from "./transfer-claims";

export interface UndoOptions {
  /** Reports what would happen, blockers included, and changes nothing. */
  dryRun?: boolean;
  isAdmin?: boolean;
}

/** Thrown to roll a dry run back. */
class DryRunRollback extends Error {
  constructor(readonly report: UndoReport) {
    super("The dry run of the undo is rolled back.");
  }
}

/** Leaves the dataset as if the import had not happened, in one transaction. Rejects if that would damage a blocker. */
export function undoImport(
  datasetId: string,
  importId: string,
  { dryRun = false, isAdmin = true }: UndoOptions = {},
): Promise<UndoReport> {
  return withDatasetLock(datasetId, async (tx) => {
    const record = await getImport(datasetId, importId, tx);
    if (!canUndoImport(record.kind, isAdmin))
      throw new LabError("forbidden", "Only an admin can undo an import other than a push of predictions.");
    await lockName(tx, `runs of ${datasetId}`);
    await lockName(tx, `golds of ${datasetId}`);
    const report = await revertImport(tx, record, dryRun);
    if (dryRun) throw new DryRunRollback(report);
    return report;
  }).catch((error: unknown) => {
    if (error instanceof DryRunRollback) return error.report;
    throw error;
  });
}

/** A dry run skips only the large deletions, on which the report does not depend. */
async function revertImport(tx: Transaction, record: Import, isDryRun: boolean): Promise<UndoReport> {
  const { id, datasetId } = record;
  await tx.$executeRaw`SET LOCAL work_mem = '64MB'`;
  const defaultGold = await tx.gold.findFirst({ where: { datasetId, isDefault: true } });
  const isDefaultAutomatic = (await deriveDefaultGold(tx, record))?.id === defaultGold?.id;

  await claimRequiredCompounds(tx, datasetId, id);
  const results = await transferClaims(tx, datasetId, id);
  const ownedJudgementCount = await countOwnedJudgements(tx, id);
  await transferJudgements(tx, id);
  const judgementCount = await countOwnedJudgements(tx, id);

  const rows = await findRemovedRows(tx, datasetId, results);
  const blockers = await findBlockers(tx, datasetId, rows, listReleasedIds(results, "imageFile"));
  if (blockers.length > 0 && !isDryRun)
    throw new LabError(
      "conflict",
      `Nothing was undone, because later work depends on this import.\n${blockers.join("\n")}`,
    );

  const facts = await removeReleasedFacts(tx, datasetId, results);
  const removesRatings = judgementCount > 0 || listReleasedIds(results, "mean").length > 0;
  const consequences = [
    ...(await removeDependentGolds(tx, datasetId, rows)),
    ...(await describeJudgementDependants(tx, datasetId, id)),
    ...(await removeRuns(tx, datasetId, rows)),
    ...(removesRatings ? await describeFittedRuns(tx, datasetId) : []),
    ...(await describeCascades(tx, rows)),
  ];
  if (!isDryRun) {
    await preserveExclusions(tx, datasetId, async () => {
      await deleteOwnedJudgements(tx, id);
      await deleteRows(tx, rows);
    });
  }
  await applyTransfers(tx, datasetId, results);
  if (rows.compoundIds.length > 0) await pruneSkippedCompounds(tx, datasetId);
  await deleteRecord(tx, record, results);

  // A default that a member chose stands for as long as it exists.
  const isDefaultRemoved = defaultGold && !(await tx.gold.findUnique({ where: { id: defaultGold.id } }));
  if (isDefaultAutomatic || isDefaultRemoved)
    consequences.push(...(await resetDefaultGold(tx, record, defaultGold?.id)));

  const countTransfers = (type: ClaimType): number =>
    results.reduce((sum, result) => sum + (result.type === type ? result.transfers.flat().length : 0), 0);
  return {
    id,
    isDryRun,
    removed: [
      ...describeCount(rows.compoundIds.length, "compound"),
      ...describeCount(judgementCount, "judgement"),
      ...describeCount(rows.imageIds.length, "image"),
      ...facts,
      ...rows.studies.map(({ name }) => `The study ${quoted(name)}`),
      ...rows.golds.map(({ name }) => `The gold ${quoted(name)}`),
      ...rows.runs.map(({ name }) => `The run ${quoted(name)}`),
    ],
    retained: [
      ...describeCount(countTransfers("compound"), "compound"),
      ...describeCount(ownedJudgementCount - judgementCount, "judgement"),
      ...describeCount(countTransfers("image"), "image"),
      ...FACT_TYPE_NAMES.flatMap((type) =>
        describeCount(countTransfers(type), ...getFactDefinition(type).nouns),
      ),
    ],
    consequences,
    blockers,
  };
}

const FACT_TYPE_NAMES = Object.keys(FACT_TYPES).filter(isFactType);

function describeCount(count: number, singular: string, many?: string): string[] {
  return count > 0 ? [plural(count, singular, many)] : [];
}

/** Returns how many of each type were removed, such as `["18 definitions"]`. */
async function removeReleasedFacts(
  tx: Transaction,
  datasetId: string,
  results: TransferResult[],
): Promise<string[]> {
  const descriptions: string[] = [];
  for (const type of FACT_TYPE_NAMES) {
    let count = 0;
    for (const { scope, released } of results.filter((result) => result.type === type))
      count += await removeFacts(tx, type, scope, released);
    descriptions.push(...describeCount(count, ...getFactDefinition(type).nouns));
  }
  const releasedCredits =
    results.find(({ type }) => type === "credit")?.released.map(([, text]) => text) ?? [];
  const dataset = await tx.dataset.findUniqueOrThrow({ where: { id: datasetId } });
  const credits = dataset.credits.filter((credit) => !releasedCredits.includes(credit));
  await tx.dataset.update({ where: { id: datasetId }, data: { credits } });
  return [...descriptions, ...describeCount(dataset.credits.length - credits.length, "credit")];
}

async function deleteRows(
  tx: Transaction,
  { studies, imageIds, compoundIds, termIds }: RemovedRows,
): Promise<void> {
  await tx.study.deleteMany({ where: { id: { in: studies.map(({ id }) => id) } } });
  await tx.$executeRaw`DELETE FROM "Image" WHERE id = ANY(${imageIds}::int[])`;
  await tx.$executeRaw`DELETE FROM "Compound" WHERE id = ANY(${compoundIds}::int[])`;
  await tx.$executeRaw`DELETE FROM "Term" WHERE id = ANY(${termIds}::int[])`;
}

async function deleteRecord(
  tx: Transaction,
  { id, datasetId, previousDefaultGoldId }: Import,
  results: TransferResult[],
): Promise<void> {
  await tx.import.deleteMany({ where: { id } });
  // Without this import, the later ones would have found the default that it found.
  const ownedGoldIds = results.filter(({ type }) => type === "gold").map(({ scope }) => scope);
  await tx.import.updateMany({
    where: { datasetId, previousDefaultGoldId: { in: ownedGoldIds } },
    data: { previousDefaultGoldId },
  });
}

async function resetDefaultGold(tx: Transaction, record: Import, currentId?: string): Promise<string[]> {
  const gold = await deriveDefaultGold(tx, record);
  if (gold?.id === currentId) return [];
  if (!gold) return ["The dataset is left without a default gold."];
  await tx.gold.updateMany({ where: { datasetId: record.datasetId }, data: { isDefault: false } });
  await tx.gold.update({ where: { id: gold.id }, data: { isDefault: true } });
  return [`The default gold becomes ${quoted(gold.name)}.`];
}
