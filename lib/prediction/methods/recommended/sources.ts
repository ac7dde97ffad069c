// What a dataset and its lab have to offer `recommended`.
import { corporaInLanguage, getReading } from "@/lib/corpora/corpus-method";
import type { Dataset } from "@/lib/datasets/find-dataset";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { IMAGE_ENCODERS } from "@/lib/generation/settings";
import { db, type Transaction } from "@/lib/platform/database";
import { type FinishedRun, listFinishedRuns, picksBehind } from "../../finished-runs";
import { loadPictured } from "../../embedding-method";
import { getFit, getOriginalMethod, IMPORTED_METHOD, isLlmRun } from "../../provenance";
import type { Part } from "./recipe";

export const SOURCES = [
  "gloss",
  "definitions",
  "frequencies",
  "corpus",
  "pictures",
  "imported",
  "runs",
] as const;
export type Source = (typeof SOURCES)[number];

export function sourcesIn(list = ""): string[] {
  return list.split(/[\s,]+/).filter((name) => name !== "");
}

/** These would vote twice: they mix other runs, or `recommended` computes them for itself. */
const NOT_READ = [
  ...["recommended", "ensemble", "corpus-average", "early-fusion", "late-fusion"],
  ...["gloss", "definition-senses", "frequency", "window-counts"],
];

/** The named corpus, or else the largest in the dataset's language. */
export async function chooseCorpus(
  dataset: Dataset,
  { corpus, skip }: { corpus?: string; skip?: string },
  tx: Transaction = db(),
): Promise<string | undefined> {
  if (sourcesIn(skip).includes("corpus")) return undefined;
  if (corpus !== undefined) return (await getReading(dataset, { corpus, case: "fold" }, tx)).corpus.name;
  return (await corporaInLanguage(dataset.language, tx)).sort((a, b) => b.tokens! - a.tokens!)[0]?.name;
}

export interface OtherRun {
  id: string;
  label: string;
  /** Runs of one method, such as a grid's, count as one. */
  name: string;
  method: string;
  part: Part;
}

function isCandidateRun(run: Omit<FinishedRun, "id">, skipped: string[]): boolean {
  return (
    !run.isHidden &&
    !NOT_READ.includes(getOriginalMethod(run)) &&
    !picksBehind(run) &&
    !skipped.includes(run.method === IMPORTED_METHOD ? "imported" : "runs")
  );
}

/** Whether `recommended` reads the run: a visible one that no raters are known or suspected to have shaped. */
export function isReadableRun(run: Omit<FinishedRun, "id">, skipped: string[]): boolean {
  return isCandidateRun(run, skipped) && getFit(run) === "unfitted";
}

/** The labels of the runs that would be read if they were declared as unfitted. */
export async function findUndeclaredRuns({ id }: Dataset, skipped: string[]): Promise<string[]> {
  return (await listFinishedRuns(id))
    .filter((run) => isCandidateRun(run, skipped) && getFit(run) === "unknown")
    .map(({ label }) => label);
}

/** Every readable run. One that came in a release counts as the method that made it. */
export async function findOtherRuns({ id }: Dataset, skipped: string[]): Promise<OtherRun[]> {
  return (await listFinishedRuns(id))
    .filter((run) => isReadableRun(run, skipped))
    .map((run): OtherRun => {
      const [method, isRating] = [getOriginalMethod(run), isLlmRun(run)];
      const ofMethod = `the ${method} runs${isRating ? " of large models" : ""}`;
      return {
        ...{ id: run.id, label: run.label, method },
        name: method === IMPORTED_METHOD ? `the run "${run.label}"` : ofMethod,
        part: isRating ? "rating" : "pooled",
      };
    });
}

/** Whether most compounds have pictures to compare, which no run has compared yet. */
export async function hasUnusedPictures(dataset: Dataset, runs: OtherRun[]): Promise<boolean> {
  if (runs.some(({ method }) => method in IMAGE_ENCODERS)) return false;
  const pictured = new Set((await loadPictured(dataset)).map(({ termId }) => termId));
  const compounds = await listCompounds(dataset.id);
  return 2 * compounds.filter(({ termId }) => pictured.has(termId)).length > compounds.length;
}
