import { noteChange } from "@/lib/datasets/activity-stamp";
import { LabError } from "@/lib/errors";
import type { Bundle } from "@/lib/formats/bundle";
import type { ReportProgress } from "@/lib/job-status";
import { db, isUnstorableValue, lockName, type Transaction } from "@/lib/platform/database";
import { log } from "@/lib/platform/log";
import { quoted } from "@/lib/wording";
import { applyCorrections } from "./apply-corrections";
import {
  finishImportRecord,
  hashSourceFiles,
  type ImportOrigin,
  startImportRecord,
} from "./history/record-import";
import { ImportSession } from "./import-session";
import { storeCompounds } from "./store-compounds";
import { checkImageFiles, storeImages } from "./store-images";
import { storeMeanSet } from "./store-means";
import { storePredictionSet } from "./store-predictions";
import { storeRatingSet } from "./store-ratings";
import { storeRelease } from "./store-release";
import { storeConcreteness, storeDefinitions } from "./store-term-facts";
import { storeVectorSet } from "./store-vectors";
import { changedAnything, type ImportSummary } from "./summary";

export interface NewDataset {
  name: string;
  language: string;
  isSample?: boolean;
}

export interface StoreOptions {
  /** Finds out what would happen, and stores nothing. */
  dryRun?: boolean;
  report?: ReportProgress;
  /** For the import history. */
  origin?: ImportOrigin;
}

/** Thrown to roll a dry run back. */
class DryRunOver extends Error {
  constructor(readonly summary: ImportSummary) {
    super("The dry run is over.");
  }
}

const ROWS_THAT_CHANGE_PLANS = 20_000;
const LONGEST_IMPORT_MS = 60 * 60_000;

/** Adds what the dataset lacks, in one transaction, and records the import. Creates the dataset if it is new. */
export async function storeBundle(
  target: NewDataset,
  bundle: Bundle,
  { dryRun = false, report = () => {}, origin = { kind: "files" } }: StoreOptions = {},
): Promise<ImportSummary> {
  const hashes = await checkImageFiles(bundle.images, report);
  const files = dryRun ? [] : await hashSourceFiles(origin, hashes);
  const store = async (tx: Transaction): Promise<ImportSummary> => {
    await lockName(tx, `dataset ${target.name}`);
    const existing = await tx.dataset.findUnique({ where: { name: target.name } });
    const dataset = existing ?? (await tx.dataset.create({ data: target }));
    const session = new ImportSession(tx, dataset.id, [...bundle.notes], dryRun, report);
    if (!existing)
      session.changes.push(
        `Creates the dataset ${quoted(dataset.name)}, in the language ${dataset.language}.`,
      );
    // Under the lock, since another import may have just made the dataset.
    if (dataset.language !== target.language) await changeLanguage(session, dataset, target.language);
    await startImportRecord(session, origin, files);

    report("Compounds", 0.2);
    bundle = await applyCorrections(session, bundle);
    const lexicon = await storeCompounds(session, bundle.compounds);
    await session.claims.flush();
    await storeConcreteness(session, lexicon, bundle.concreteness);
    await storeDefinitions(session, lexicon, bundle.definitions);
    await storeImages(session, lexicon, bundle.images, hashes);
    for (const release of bundle.releases ?? []) await storeRelease(session, lexicon, release);
    // Before the means, since a dataset's first gold becomes its default.
    for (const set of bundle.ratingSets) await storeRatingSet(session, lexicon, set);
    for (const set of bundle.meanSets) await storeMeanSet(session, lexicon, set);
    for (const set of bundle.predictionSets) await storePredictionSet(session, lexicon, set);
    for (const set of bundle.vectorSets ?? []) await storeVectorSet(session, lexicon, set);

    const { counts, changes, notes } = session;
    const id = dryRun && !existing ? "" : dataset.id;
    const summary = {
      dataset: { id, name: dataset.name },
      importId: dryRun ? null : session.importId,
      isDryRun: dryRun,
      counts,
      changes,
      notes,
      tables: [],
    };
    if (dryRun) throw new DryRunOver(summary);
    await finishImportRecord(session);
    if (changedAnything(summary)) await noteChange(tx, dataset.id);
    return summary;
  };
  const summary = await db()
    .$transaction(store, { timeout: LONGEST_IMPORT_MS })
    .catch((error: unknown) => {
      if (error instanceof DryRunOver) return error.summary;
      if (!isUnstorableValue(error)) throw error;
      throw new LabError(
        "invalid",
        "Nothing was imported: a name or id in these files is thousands of characters long or holds a NUL, or a number is out of range.",
      );
    });
  // Until its own statistics catch up, PostgreSQL would plan the first dashboard for empty tables.
  if (!dryRun && Object.values(summary.counts).some(({ added }) => added > ROWS_THAT_CHANGE_PLANS))
    await db()
      .$executeRaw`ANALYZE (SKIP_LOCKED) "Term", "Compound", "Definition", "Image", "ImageScore", "RunVector", "Item", "Participant", "Assignment", "Judgement", "StoredScore", "Prediction"`.catch(
      (err: unknown) => log.warn({ err }, "Could not refresh the database's statistics"),
    );
  return summary;
}

/** Only an empty dataset, such as one whose imports were all undone, can change its language. */
async function changeLanguage(
  { tx, datasetId, changes }: ImportSession,
  dataset: NewDataset,
  language: string,
): Promise<void> {
  if (await tx.compound.findFirst({ where: { datasetId } })) requireLanguage(dataset, language);
  await tx.dataset.update({ where: { id: datasetId }, data: { language } });
  changes.push(`Changes the language of the empty dataset from ${dataset.language} to ${language}.`);
}

export function requireLanguage(dataset: NewDataset, language: string): void {
  if (dataset.language === language) return;
  throw new LabError(
    "conflict",
    `The language of the dataset "${dataset.name}" is ${dataset.language}, not ${language}.`,
  );
}
