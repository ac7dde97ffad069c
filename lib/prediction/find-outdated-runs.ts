import { type Dataset, getDataset } from "@/lib/datasets/find-dataset";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { isLabError } from "@/lib/errors";
import { db } from "@/lib/platform/database";
import { runsReferredTo } from "./describe-parameters";
import type { FinishedRun } from "./finished-runs";
import { hashCompounds, hashInputs } from "./input-hash";
import { IMPORTED_METHOD, readProvenance } from "./provenance";
import { getMethod } from "./registry";

export interface RunState extends FinishedRun {
  /** The labels of the runs that a new version would read. */
  sources: string[];
  /** Its inputs have changed, or its own server requests failed. A stale source does not make it stale. */
  isStale: boolean;
  /** False if an input is gone, such as a deleted corpus or run, so that no new version can be computed. */
  isReproducible: boolean;
  /** The labels that its parameters name and that no finished run has. */
  missingSources: string[];
}

type RunDescription = Omit<FinishedRun, "id">;

/** The labels of the runs that `run` names in its parameters, and of those among `candidates` that it would select. */
export function listSourceLabels(
  run: Pick<FinishedRun, "method" | "parameters">,
  candidates: RunDescription[],
): string[] {
  const method = getMethod(run.method);
  return [
    ...runsReferredTo(method, run.parameters),
    ...candidates.filter((other) => method.readsRun?.(run.parameters, other)).map(({ label }) => label),
  ];
}

/** The current version of each computed run, by label and oldest first. */
export async function inspectRuns(dataset: Dataset): Promise<Map<string, RunState>> {
  const currentRuns = await db().run.findMany({
    where: { datasetId: dataset.id, isCurrent: true },
    orderBy: { finishedAt: "asc" },
    omit: { skipped: true },
  });
  const currentLabels = new Set(currentRuns.map(({ label }) => label));
  const rows = currentRuns.filter(({ method }) => method !== IMPORTED_METHOD);
  const states = new Map<string, RunState>();
  if (rows.length === 0) return states;
  const runs = rows.map((run) => ({
    ...run,
    parameters: getMethod(run.method).parameters.parse(run.parameters),
    provenance: readProvenance(run.provenance),
  }));
  const partialLabels = new Set(runs.filter((run) => run.provenance.isPartial).map(({ label }) => label));
  const compoundsHash = hashCompounds(await listCompounds(dataset.id));
  for (const run of runs) {
    const method = getMethod(run.method);
    const sources = listSourceLabels(run, runs);
    const missingSources = sources.filter((label) => !currentLabels.has(label));
    const state = { ...run, sources, missingSources, isStale: false, isReproducible: true };
    try {
      const inputHash = hashInputs(compoundsHash, method, await method.readInputs(dataset, run.parameters));
      const hasOwnGaps = partialLabels.has(run.label) && !sources.some((label) => partialLabels.has(label));
      state.isStale = inputHash !== run.provenance.inputHash || hasOwnGaps;
    } catch (error) {
      if (!isLabError(error)) throw error;
      state.isReproducible = false;
    }
    states.set(run.label, state);
  }
  return states;
}

/**
 * The labels of the stale runs, and of the runs that are built on those, which follow them. A hidden run is
 * included only as the source of a visible one.
 */
export async function findOutdatedRuns(datasetId: string): Promise<string[]> {
  const states = await inspectRuns(await getDataset(datasetId));
  const outdated = new Set<string>();
  const visited = new Set<string>();
  function visitRun(label: string): void {
    const state = states.get(label);
    if (!state?.isReproducible || visited.has(label)) return;
    visited.add(label);
    state.sources.forEach(visitRun);
    if (state.isStale || state.sources.some((source) => outdated.has(source))) outdated.add(label);
  }
  for (const { label, isHidden } of states.values()) if (!isHidden) visitRun(label);
  return [...outdated];
}
