import { UNFINISHED } from "@/lib/job-status";
import { db, type Transaction } from "@/lib/platform/database";
import { listFirst, quoted } from "@/lib/wording";
import { runsReferredTo } from "./describe-parameters";
import { type FinishedRun, findRuns } from "./finished-runs";
import { IMPORTED_METHOD } from "./provenance";
import { getMethod } from "./registry";

const MAX_NAMES_LISTED = 20;

/** Everything that can refer to a dataset's runs by label. */
export interface RunGraph {
  finishedRuns: FinishedRun[];
  unfinishedRuns: FinishedRun[];
  /** Stacks of other datasets that are fitted on this one. */
  foreignStacks: { name: string; sources: string[] }[];
  /** Frozen golds are absent, since their scores are stored. */
  assistedGolds: { name: string; priorRuns: string[] }[];
}

export interface RunDependants {
  /** Finished fusions, ensembles and other runs that name it. */
  runs: string[];
  /** Finished runs that selected it themselves, such as `recommended`. */
  readers: string[];
  golds: string[];
  /** The labels of the unfinished runs that name it, its own next version included. */
  jobs: string[];
}

export const NO_DEPENDANTS: RunDependants = { runs: [], readers: [], golds: [], jobs: [] };

/** The labels that a run's parameters name. An imported run's parameters are only a record. */
export function listNamedRuns({ method, parameters }: Pick<FinishedRun, "method" | "parameters">): string[] {
  return method === IMPORTED_METHOD ? [] : runsReferredTo(getMethod(method), parameters);
}

/** The labels that a stack reads in the dataset that it is fitted on. */
export function listTrainingRuns(parameters: unknown): string[] {
  const { runs, trainingRuns = runs } = parameters as { runs: string[]; trainingRuns?: string[] };
  return trainingRuns;
}

export async function loadRunGraph(datasetId: string, tx: Transaction = db()): Promise<RunGraph> {
  const { name } = await tx.dataset.findUniqueOrThrow({ where: { id: datasetId }, select: { name: true } });
  const stacks = await tx.run.findMany({
    where: {
      datasetId: { not: datasetId },
      isCurrent: true,
      method: "ensemble",
      parameters: { path: ["fitOn"], equals: name },
    },
    select: { label: true, parameters: true, dataset: { select: { name: true } } },
  });
  return {
    finishedRuns: await findRuns(tx, { datasetId, isCurrent: true }),
    unfinishedRuns: await findRuns(tx, { datasetId, job: { status: UNFINISHED } }),
    foreignStacks: stacks.map(({ label, parameters, dataset }) => ({
      name: `${dataset.name}: ${label}`,
      sources: listTrainingRuns(parameters),
    })),
    assistedGolds: await tx.gold.findMany({
      where: { datasetId, kind: "live", scoring: "assisted" },
      select: { name: true, priorRuns: true },
      orderBy: { name: "asc" },
    }),
  };
}

/** What refers directly to the run with this label. */
export function getDependants(graph: RunGraph, label: string): RunDependants {
  const namesRun = (run: FinishedRun): boolean => listNamedRuns(run).includes(label);
  return {
    runs: [
      ...graph.finishedRuns.filter(namesRun).map((run) => run.label),
      ...graph.foreignStacks.filter(({ sources }) => sources.includes(label)).map(({ name }) => name),
    ],
    readers: graph.finishedRuns
      .filter(({ method, provenance }) => method !== IMPORTED_METHOD && provenance.runsRead?.includes(label))
      .map((run) => run.label),
    golds: graph.assistedGolds.filter(({ priorRuns }) => priorRuns.includes(label)).map(({ name }) => name),
    jobs: graph.unfinishedRuns.filter((run) => run.label === label || namesRun(run)).map((run) => run.label),
  };
}

export async function findRunDependants(
  tx: Transaction,
  datasetId: string,
  label: string,
): Promise<RunDependants> {
  return getDependants(await loadRunGraph(datasetId, tx), label);
}

/** The finished runs of the dataset that are built on this label, directly or through other runs. */
export function listDerivedRuns(graph: RunGraph, label: string): FinishedRun[] {
  const derived = new Set<FinishedRun>();
  const labels = new Set([label]);
  for (const source of labels) {
    const { runs, readers } = getDependants(graph, source);
    for (const run of graph.finishedRuns.filter((other) => [...runs, ...readers].includes(other.label))) {
      derived.add(run);
      labels.add(run.label);
    }
  }
  return [...derived];
}

/** One sentence for each kind of dependant, on what deleting the run does to it. */
export function describeDependants({ runs, readers, golds, jobs }: RunDependants): string[] {
  const groups: [string, string[]][] = [
    ["Runs built on it keep their scores, but can no longer be brought up to date", runs],
    ["Runs that read it go out of date", readers],
    ["Assisted golds lose it as a prior, which changes their scores", golds],
    ["Unfinished jobs are cancelled", jobs],
  ];
  return groups
    .filter(([, names]) => names.length > 0)
    .map(([effect, names]) => `${effect}: ${listFirst(names.map(quoted), MAX_NAMES_LISTED)}.`);
}
