import type { z } from "zod";
import type { Dataset } from "@/lib/datasets/find-dataset";
import type { ListedCompound } from "@/lib/datasets/list-compounds";
import type { Models } from "@/lib/generation/load-models";
import type { QueueName } from "@/lib/job-status";
import type { JobContext } from "@/lib/jobs/job-kind";
import type { Transaction } from "@/lib/platform/database";
import type { CompoundAspect } from "@/lib/semantics/vocabulary";
import type { FinishedRun } from "./finished-runs";
import type { Provenance } from "./provenance";

/** What a method may use while it runs. Models arrive through here, so the web app never bundles them. */
export interface RunContext extends Pick<JobContext, "report" | "log"> {
  dataset: Dataset;
  compounds: ListedCompound[];
  models: Models;
}

export interface Missing {
  missing: string;
}

export interface MethodResult {
  aspects: readonly CompoundAspect[];
  /** A score, or the reason why there is none. */
  score: (compound: ListedCompound, aspect: CompoundAspect) => number | Missing;
  /** The vectors behind the scores, by term id. With them, the run can feed early fusion. */
  vectors?: ReadonlyMap<number, Float32Array>;
  provenance?: Provenance;
  /** Stores anything else that belongs to the run, in the transaction that publishes its scores. */
  publish?: (tx: Transaction, runId: string) => Promise<unknown>;
}

export interface Method<Schema extends z.ZodObject = z.ZodObject, Inputs = unknown> {
  name: string;
  summary: string;
  /** Gives the form, the flags and the validation. Describe each field; see `describeParameters`. */
  parameters: Schema;
  /** Named lists of settings, such as a paper's grid. One action runs a whole list. */
  presets?: Record<string, Partial<z.input<Schema>>[]>;
  /** The parameters that head the columns when the dashboard lays out a grid. The default is the last. */
  gridColumns?: string[];
  /** What a run is called unless its maker says. The default is `name`. */
  defaultLabel?(parameters: z.output<Schema>): string;
  /** The default is `cpu`. */
  queue?(parameters: z.output<Schema>): QueueName;
  /** For a method that can do without its models: the parameters whose models it will try. None is a reason to refuse it. */
  modelsToTry?(parameters: z.output<Schema>): string[];
  /** How many calls its model would get, if that can be a server. */
  countCalls?(dataset: Dataset, parameters: z.output<Schema>): Promise<number>;
  /** Refuses what could only fail later. A flow skips it until the run starts, since its inputs come first. */
  check(dataset: Dataset, parameters: z.output<Schema>): Promise<void>;
  /** Decides open parameters as the run is queued, such as the corpus, so that they cannot change later. */
  settle?(tx: Transaction, dataset: Dataset, parameters: z.output<Schema>): Promise<Record<string, unknown>>;
  /** Adds or finds the jobs that must finish before the run starts, and returns their ids. */
  prepare?(tx: Transaction, dataset: Dataset, parameters: z.output<Schema>): Promise<string[]>;
  /** Whether the run starts even if one of those jobs fails. */
  survivesFailedPreparation?(parameters: z.output<Schema>): boolean;
  /** The names of the generation steps whose results it reads. */
  readsSteps?(parameters: z.output<Schema>): string[];
  /** For a method that selects its own source runs: whether it would read `run`. */
  readsRun?(parameters: z.output<Schema>, run: Omit<FinishedRun, "id">): boolean;
  /**
   * Everything that the scores depend on besides the parameters and the compounds, as plain data that is
   * quick to read. When its hash differs from the recorded one, the run is out of date.
   */
  readInputs(dataset: Dataset, parameters: z.output<Schema>): Promise<Inputs>;
  /** The part of the inputs that the hash covers. The default is all. */
  getHashedInputs?(inputs: Inputs): unknown;
  run(
    context: RunContext,
    parameters: z.output<Schema>,
    inputs: Inputs,
  ): MethodResult | Promise<MethodResult>;
}

/** For a method that has its scores by aspect and compound id. An aspect without any is left out. */
export function scoresFrom(
  scores: ReadonlyMap<CompoundAspect, ReadonlyMap<number, number>>,
  missing: string,
): Pick<MethodResult, "aspects" | "score"> {
  return {
    aspects: [...scores].flatMap(([aspect, { size }]) => (size > 0 ? aspect : [])),
    score: ({ id }, aspect) => scores.get(aspect)?.get(id) ?? { missing },
  };
}

export function defineMethod<Schema extends z.ZodObject, Inputs>(
  method: Method<Schema, Inputs>,
): Method<Schema, Inputs> {
  return method;
}
