import type { TablePreview } from "@/lib/formats/table-preview";

export const IMPORTED_KINDS = {
  compounds: "Compounds",
  constituents: "Constituents",
  frequencies: "Frequencies",
  categories: "Categories",
  examples: "Example sentences",
  concreteness: "Concreteness norms",
  definitions: "Definitions",
  judgements: "Compositionality judgements",
  means: "Mean ratings",
  imageRatings: "Image ratings",
  picks: "Picks from sweeps",
  imageScores: "Image scores",
  imageFiles: "Image files",
  predictions: "Predictions",
  vectors: "Word vectors",
} as const;

export type ImportedKind = keyof typeof IMPORTED_KINDS;

export interface Tally {
  added: number;
  /** In the dataset already, with the same value. */
  unchanged: number;
}

export interface ImportSummary {
  /** The id is empty where a dry run would have made the dataset. */
  dataset: { id: string; name: string };
  /** Its id in the import history. Null for a dry run. */
  importId: string | null;
  isDryRun: boolean;
  /** Only the kinds that the files held. */
  counts: Partial<Record<ImportedKind, Tally>>;
  /** What it does besides adding rows, such as making a gold or altering one's means. */
  changes: string[];
  /** What was left out or assumed. */
  notes: string[];
  /** How each table was understood. */
  tables: TablePreview[];
}

export function summaryRows({ counts }: Pick<ImportSummary, "counts">): (Tally & { label: string })[] {
  return Object.entries(IMPORTED_KINDS).flatMap(([kind, label]) => {
    const tally = counts[kind as ImportedKind];
    return tally ? [{ label, ...tally }] : [];
  });
}

export function changedAnything({ counts }: ImportSummary): boolean {
  return Object.values(counts).some((tally) => tally.added > 0);
}
