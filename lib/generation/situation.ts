import type { Dataset } from "@/lib/datasets/find-dataset";
import { inBatches } from "@/lib/in-batches";
import { findExhaustedTermIds } from "./exhausted-terms";
import { loadMaterials, loadSweeps, TERMS_WITH_SWEEPS_AT_ONCE } from "./materials";
import type { Settings } from "./settings";
import type { Situation, Step, Task, Work } from "./steps/step";
import { loadTemplates } from "./templates";

export async function loadSituation(
  dataset: Dataset,
  settings: Settings,
  termIds?: number[],
): Promise<Situation> {
  const [templates, terms] = await Promise.all([
    loadTemplates(dataset.id),
    loadMaterials(dataset.id, { termIds, withSweeps: false }),
  ]);
  const termsById = new Map(terms.map((term) => [term.id, term]));
  const exhaustedTermIds = await findExhaustedTermIds({ dataset, settings, templates }, terms);
  return { dataset, settings, templates, terms, termsById, exhaustedTermIds };
}

/** The situation in parts, whose terms are copies that have their sweeps. */
export async function* partsWithSweeps(situation: Situation): AsyncGenerator<Situation> {
  for (const batch of inBatches(situation.terms, TERMS_WITH_SWEEPS_AT_ONCE)) {
    const sweeps = await loadSweeps(batch.map(({ id }) => id));
    const terms = batch.map((term) => ({
      ...term,
      pictures: [...term.pictures, ...(sweeps.get(term.id) ?? [])],
    }));
    yield { ...situation, terms };
  }
}

/** Sweeps that leave the step nothing to do are not kept in memory. */
export async function findAllWork(step: Step, situation: Situation): Promise<Work<Task>> {
  if (!step.needsSweeps) return step.findWork(situation);
  const parts = [];
  for await (const part of partsWithSweeps(situation)) parts.push(step.findWork(part));
  return {
    tasks: parts.flatMap(({ tasks }) => tasks),
    upToDate: parts.reduce((sum, { upToDate }) => sum + upToDate, 0),
    lacking: parts.flatMap(({ lacking }) => lacking),
  };
}
