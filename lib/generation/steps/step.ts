import type { Dataset } from "@/lib/datasets/find-dataset";
import type { JobContext } from "@/lib/jobs/job-kind";
import type { ModelKind } from "@/lib/models/catalogue";
import type { Models, NamedModel } from "../load-models";
import type { HeldPicture, HeldTerm } from "../materials";
import type { PromptName, Templates } from "../prompts";
import type { Settings } from "../settings";

export interface Situation {
  dataset: Dataset;
  settings: Settings;
  templates: Templates;
  /** All of them without their sweeps or, for a step that `needsSweeps`, some of them with theirs. */
  terms: HeldTerm[];
  /** All of them, for looking up constituents. */
  termsById: Map<number, HeldTerm>;
  /** The terms for which these settings have already failed to yield more definitions. */
  exhaustedTermIds: Set<number>;
}

/** One piece of a step's work, such as a picture to paint. */
export interface Task {
  term: HeldTerm;
  model: string;
  /** How many calls a server would get. */
  calls: number;
}

export interface Work<StepTask extends Task> {
  tasks: StepTask[];
  upToDate: number;
  /** The terms that lack what the step needs, and what that is. */
  lacking: { term: HeldTerm; reason: string }[];
}

export interface StepContext extends Situation, Pick<JobContext, "report" | "log"> {
  models: Models;
  /** Call it with each model that has been loaded. */
  used: (loaded: NamedModel) => Promise<void>;
  /** Call it for each task that could not be done. The others go on. */
  failed: (task: Task, reason: string) => Promise<void>;
}

/** A step does only what is missing or out of date, and stores each result at once, so it can resume anywhere. */
export interface Step<StepTask extends Task = Task> {
  name: string;
  title: string;
  /** What one task makes, in the singular. */
  unit: string;
  modelKind: ModelKind;
  prompt: PromptName;
  /** The steps whose results it reads. */
  reads: string[];
  /** Such steps come after the others. */
  needsSweeps?: true;
  findWork(situation: Situation): Work<StepTask>;
  /** Changes the terms, in memory only, as if the tasks were done, so that later steps can be counted beforehand. */
  imagine(tasks: StepTask[]): void;
  run(context: StepContext, tasks: StepTask[]): Promise<void>;
  /** How these settings differ from the paper's. */
  departures(situation: Situation): Promise<string[]>;
}

export function defineStep<StepTask extends Task>(step: Step<StepTask>): Step<StepTask> {
  return step;
}

export const NO_DEFINITION = "It has no definition.";

let imagined = 0;

/** Stands for a picture that is still to be painted, and is unlike every other. It is never stored. */
export function imaginedPicture(origin: HeldPicture["origin"]): HeldPicture {
  const id = -++imagined;
  return { id, origin, strength: null, blobHash: `to be painted ${id}`, recipe: null, scores: {} };
}
