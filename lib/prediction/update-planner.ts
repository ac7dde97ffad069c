import type { Dataset } from "@/lib/datasets/find-dataset";
import { isLabError, LabError } from "@/lib/errors";
import type { ModelUse } from "@/lib/generation/cost";
import { quoted } from "@/lib/wording";
import { usesOfRun } from "./check-models";
import { runsReferredTo } from "./describe-parameters";
import { listSourceLabels, type RunState } from "./find-outdated-runs";
import type { FinishedRun } from "./finished-runs";
import { getMethod } from "./registry";

/** A run to be queued: a new one, or the next version of an existing one. */
export interface RunUpdate extends Omit<FinishedRun, "id"> {
  ifTaken: "refuse" | "replace";
  uses: ModelUse[];
  /** The generation steps without which it cannot run. */
  requiredSteps?: string[];
}

/**
 * Decides which runs get a new version, so that one pass leaves them up to date: the stale ones, and those that
 * read a step or run that the same pass changes. A source that the pass does not change causes no new version.
 */
export class UpdatePlanner {
  /** By label, each after its sources. */
  readonly updates = new Map<string, RunUpdate>();
  /** By label: why an outdated run cannot be updated, such as a model that is gone. */
  readonly errors = new Map<string, string>();
  private readonly visited = new Set<string>();

  constructor(
    private readonly dataset: Dataset,
    private readonly states: ReadonlyMap<string, RunState>,
    private readonly changedSteps: string[] = [],
  ) {}

  /** Leaves the decision on this run to the caller, who may add it to `updates`. */
  excludeRun(label: string): void {
    this.visited.add(label);
  }

  /** Considers every visible run that is not excluded. */
  async considerAllRuns(): Promise<void> {
    for (const { label, isHidden } of this.states.values()) if (!isHidden) await this.considerRun(label);
  }

  /** Considers the run's sources first. */
  async willInputsChange(run: Pick<FinishedRun, "method" | "parameters">): Promise<boolean> {
    for (const label of listSourceLabels(run, [...this.states.values()])) await this.considerRun(label);
    const steps = getMethod(run.method).readsSteps?.(run.parameters) ?? [];
    return (
      steps.some((step) => this.changedSteps.includes(step)) ||
      listSourceLabels(run, [...this.updates.values()]).some((label) => this.updates.has(label))
    );
  }

  async considerRun(label: string): Promise<void> {
    const state = this.states.get(label);
    if (!state || !this.willBeReproducible(state) || this.visited.has(label)) return;
    this.visited.add(label);
    const method = getMethod(state.method);
    const isOutdated = (await this.willInputsChange(state)) || state.isStale;
    const blockedSource = runsReferredTo(method, state.parameters).find((source) => this.errors.has(source));
    try {
      if (blockedSource) throw new LabError("conflict", `It is built on ${quoted(blockedSource)}.`);
      if (!isOutdated) return;
      const uses = await usesOfRun(method, state.parameters, this.dataset);
      this.updates.set(label, { ...state, ifTaken: "replace", uses });
    } catch (error) {
      if (!isLabError(error)) throw error;
      this.errors.set(label, `The run ${quoted(label)} stays out of date. ${error.message}`);
    }
  }

  /** Also true for a run whose deleted sources this pass recreates. */
  private willBeReproducible({ isReproducible, missingSources }: RunState): boolean {
    return (
      isReproducible ||
      (missingSources.length > 0 && missingSources.every((label) => this.updates.has(label)))
    );
  }
}
