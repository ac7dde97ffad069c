import { isDeepStrictEqual } from "node:util";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { usesOfRun } from "@/lib/prediction/check-models";
import { inspectRuns } from "@/lib/prediction/find-outdated-runs";
import { freeLabel, HOLDS_ITS_LABEL } from "@/lib/prediction/queue-run";
import { getMethod } from "@/lib/prediction/registry";
import { type RunUpdate, UpdatePlanner } from "@/lib/prediction/update-planner";
import { listFirst, quoted } from "@/lib/wording";
import { nothingToDo, type PlanItem, unlessRefused, type Verdict } from "./plan-item";
import { type PlannedRun, plannedRuns } from "./planned-runs";
import { OTHER_RUNS } from "./request";
import type { Situation } from "./steps/step";

const MAX_RUNS_NAMED = 8;

/**
 * A run with the same method and parameters as a planned one is kept, or brought up to date, whatever its label.
 * The dataset's other computed runs share the last row. `updates` lists sources first.
 */
export async function planRuns(
  { dataset, settings, terms }: Situation,
  steps: PlanItem[],
  isChosen: (name: string) => boolean,
): Promise<{ items: PlanItem[]; updates: RunUpdate[] }> {
  const present = await db().run.findMany({
    where: { datasetId: dataset.id, ...HOLDS_ITS_LABEL },
    omit: { skipped: true },
    orderBy: [{ isHidden: "asc" }, { isCurrent: "desc" }, { createdAt: "asc" }],
  });
  const states = await inspectRuns(dataset);
  const changedSteps = steps.filter(({ addJob }) => addJob).map(({ name }) => name);
  const planner = new UpdatePlanner(dataset, states, changedSteps);
  if (!isChosen(OTHER_RUNS)) for (const label of states.keys()) planner.excludeRun(label);
  const taken = new Set(present.map(({ label }) => label));
  /** The label of each planned run that there is or will be. */
  const labels = new Map<string, string>();

  async function planRun({ name, materials = [], runs = {}, ...planned }: PlannedRun): Promise<Verdict> {
    const method = getMethod(planned.method);
    const absent = Object.values(runs).find((other) => !labels.has(other));
    if (absent) return nothingToDo(isChosen(name) ? "unavailable" : "skipped", `There is no ${absent} run.`);
    const references = Object.entries(runs).map(([parameter, other]) => [parameter, labels.get(other)]);
    const parameters = parseInput(method.parameters, {
      ...planned.parameters,
      ...Object.fromEntries(references),
    } as object);
    const same = present.find(
      (run) => run.method === method.name && isDeepStrictEqual(run.parameters, parameters),
    );
    if (same?.isHidden) return nothingToDo("skipped", `The run ${quoted(same.label)} is hidden.`);
    const state = same && states.get(same.label);
    if (state) {
      labels.set(name, state.label);
      planner.excludeRun(state.label);
    }
    if (!isChosen(name)) return nothingToDo("skipped");

    const lacking = materials.find(({ isIn }) => !terms.some(isIn));
    if (lacking) return nothingToDo("unavailable", lacking.lacking);
    if (method.readsRun && labels.size === 0)
      return nothingToDo("unavailable", "There is no other prediction to build on.");
    const willChange = await planner.willInputsChange({ method: method.name, parameters });
    if (state && !willChange && !state.isStale) return nothingToDo("up-to-date");

    const uses = await usesOfRun(method, parameters, dataset);
    const label = same?.label ?? freeLabel(name, taken);
    labels.set(name, label);
    taken.add(label);
    planner.updates.set(label, {
      label,
      method: method.name,
      parameters,
      provenance: {},
      isHidden: false,
      ifTaken: same ? "replace" : "refuse",
      uses,
      requiredSteps: materials.map(({ step }) => step),
    });
    const note = state?.provenance.isPartial
      ? "The run is partial. A new version fills its gaps."
      : same
        ? "A new version of the run."
        : `A new run${label === name ? "" : `, "${label}"`}.`;
    return { state: "to-do", count: 1, uses, note };
  }

  const items: PlanItem[] = [];
  for (const planned of plannedRuns(settings))
    items.push({
      name: planned.name,
      title: planned.name,
      isPrediction: true,
      ...(await unlessRefused(() => planRun(planned))),
    });

  await planner.considerAllRuns();
  const updates = [...planner.updates.values()];
  const plannedLabels = new Set(labels.values());
  const isOtherRun = ({ label }: { label: string }): boolean => !plannedLabels.has(label);
  if ([...states.values()].some(isOtherRun))
    items.push({
      name: OTHER_RUNS,
      title: "Other runs",
      isPrediction: true,
      ...(isChosen(OTHER_RUNS)
        ? summariseUpdates(updates.filter(isOtherRun), [...planner.errors.values()])
        : nothingToDo("skipped")),
    });
  return { items, updates };
}

function summariseUpdates(updates: RunUpdate[], errors: string[]): Verdict {
  const errorNotes = errors.slice(0, MAX_RUNS_NAMED);
  if (updates.length === 0)
    return nothingToDo(errors.length > 0 ? "unavailable" : "up-to-date", errorNotes.join(" "));
  const labels = updates.map(({ label }) => quoted(label));
  return {
    state: "to-do",
    count: updates.length,
    uses: updates.flatMap(({ uses }) => uses),
    note: [`A new version of ${listFirst(labels, MAX_RUNS_NAMED)}.`, ...errorNotes].join(" "),
  };
}
