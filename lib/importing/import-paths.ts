import { z } from "zod";
import { getDataset } from "@/lib/datasets/find-dataset";
import { languageSchema } from "@/lib/datasets/language-schema";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { loadCorrectionHistory } from "@/lib/datasets/load-correction-history";
import { LabError } from "@/lib/errors";
import { Catalogue } from "@/lib/formats/catalogue";
import { readingOptionsSchema } from "@/lib/formats/import-options";
import { MEGABYTE } from "@/lib/formats/limits";
import { readFiles } from "@/lib/formats/read-files";
import { Reading } from "@/lib/formats/reading";
import type { TablePreview } from "@/lib/formats/table-preview";
import type { ReportProgress } from "@/lib/job-status";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { collectGarbageEarly } from "@/lib/platform/collect-garbage-early";
import { db } from "@/lib/platform/database";
import { findSources } from "./find-sources";
import { requireLanguage, storeBundle } from "./store-bundle";
import type { ImportSummary } from "./summary";

const DEFAULT_LANGUAGE = "en";
const LARGE_BYTES = 5 * MEGABYTE;

export const importOptionsSchema = readingOptionsSchema.extend({
  dataset: nameSchema,
  /** Takes precedence over `dataset`, so that an import follows a dataset that was renamed after its preview. */
  datasetId: z.string().max(100).optional(),
  language: languageSchema.optional(),
  /** Reports what would happen, and stores nothing. */
  dryRun: z.boolean().optional(),
});

export type ImportTarget = z.input<typeof importOptionsSchema>;

export interface ImportListener {
  /** The member's name, for the import history. */
  actor?: string;
  report?: ReportProgress;
  /** Hears how the tables were understood, also where the import is then refused. */
  show?: (tables: TablePreview[]) => void;
}

/** The one way in for files, from the browser, the command line and the API. Stores all of them or nothing. */
export async function importPaths(
  base: string,
  paths: string[],
  target: ImportTarget,
  { actor, report, show }: ImportListener = {},
): Promise<ImportSummary> {
  const { dataset, datasetId, language: asked, dryRun, ...options } = parseInput(importOptionsSchema, target);
  if (paths.length === 0) throw new LabError("invalid", "Choose a file or a folder to import.");
  const existing = datasetId
    ? await getDataset(datasetId)
    : await db().dataset.findUnique({ where: { name: dataset } });
  const language = asked ?? existing?.language ?? DEFAULT_LANGUAGE;
  const compounds = existing ? await listCompounds(existing.id) : [];
  if (existing && compounds.length > 0) requireLanguage(existing, language);
  const isLanguageDefault = asked === undefined && compounds.length === 0;

  report?.("Reading the files", 0);
  const sources = await findSources(base, paths, { report, areTables: options.as !== undefined });
  if (sources.flatMap(({ files }) => files).reduce((sum, { size }) => sum + size, 0) > LARGE_BYTES)
    collectGarbageEarly();
  const history = existing ? await loadCorrectionHistory(existing.id) : undefined;
  const createReading = (): Reading =>
    new Reading(language, new Catalogue(compounds, history), options.head, isLanguageDefault);
  let tables: TablePreview[] = [];
  const bundle = await readFiles(sources, options, createReading, (understood) => {
    tables = understood;
    show?.(tables);
  });
  const languageInFiles = bundle.releases?.[0]?.manifest.language ?? bundle.language;
  // The dataset may have been renamed while the files were read.
  const name = existing ? (await getDataset(existing.id)).name : dataset;
  const summary = await storeBundle(
    { name, language: isLanguageDefault ? (languageInFiles ?? language) : language },
    bundle,
    { dryRun, report, origin: { kind: "files", actor, sources, options, tables } },
  );
  return { ...summary, tables };
}
