// From a bare list to every prediction in one action. This reads a whole dataset: the web app calls it through `compute`.
import { type Dataset, getDataset } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { UNFINISHED } from "@/lib/job-status";
import { withNewJobs } from "@/lib/jobs/add-job";
import { parseInput } from "@/lib/parse-input";
import { lockName } from "@/lib/platform/database";
import { describeParameters } from "@/lib/prediction/describe-parameters";
import { queueUpdates } from "@/lib/prediction/queue-updates";
import type { RunUpdate } from "@/lib/prediction/update-planner";
import { quoted } from "@/lib/wording";
import { requireOpenModels } from "./check-model";
import { type Cost, costOf, requireConsent } from "./cost";
import type { PlanItem, PlanRow } from "./plan-item";
import { planRuns } from "./plan-runs";
import { planSteps } from "./plan-steps";
import { plannedRuns } from "./planned-runs";
import { ALL_PREDICTIONS, generationRequestSchema, ONLY_ON_REQUEST, OTHER_RUNS } from "./request";
import { PRESETS, type Settings, settingsFields, settingsOf, settingsSchema } from "./settings";
import { loadSituation } from "./situation";
import { STEPS } from "./steps/registry";

export interface Plan {
  settings: Settings;
  rows: PlanRow[];
  cost: Cost;
}

type Request = ReturnType<typeof generationRequestSchema.parse>;

/** What `startGeneration` would do. It starts and stores nothing. */
export async function planGeneration(
  datasetId: string,
  input: unknown,
  mayChooseModels = true,
): Promise<Plan> {
  const request = parseInput(generationRequestSchema, input);
  return (await makePlan(await getDataset(datasetId), request, mayChooseModels)).plan;
}

/** Queues whatever is missing or out of date and can be done, and remembers the settings. */
export async function startGeneration(
  datasetId: string,
  input: unknown,
  mayChooseModels = true,
): Promise<Plan & { jobIds: string[] }> {
  const request = parseInput(generationRequestSchema, input);
  const dataset = await getDataset(datasetId);
  const { plan, steps, updates } = await makePlan(dataset, request, mayChooseModels);
  requireConsent(plan.cost, request.allowPaid);
  return withNewJobs(async (tx) => {
    await lockName(tx, `runs of ${datasetId}`);
    // Two flows would each do, and pay for, what neither has done yet.
    const busy = await tx.job.findFirst({ where: { datasetId, status: UNFINISHED } });
    if (busy)
      throw new LabError(
        "conflict",
        `This dataset's job ${quoted(busy.title)} has not ended. Wait for it, or cancel it under Jobs.`,
      );
    await tx.dataset.update({ where: { id: datasetId }, data: { generation: plan.settings } });
    const jobIds = new Map<string, string>();
    for (const { name, addJob } of steps) if (addJob) jobIds.set(name, await addJob(tx, jobIds));
    const runs = await queueUpdates(tx, dataset, updates, jobIds);
    return { ...plan, jobIds: [...jobIds.values(), ...runs.map(({ id }) => id)] };
  });
}

async function makePlan(
  dataset: Dataset,
  request: Request,
  mayChooseModels: boolean,
): Promise<{ plan: Plan; steps: PlanItem[]; updates: RunUpdate[] }> {
  const settings = chooseSettings(dataset, request, mayChooseModels);
  const isChosen = chooser(request, settings);
  const situation = await loadSituation(dataset, settings);
  if (situation.terms.length === 0)
    throw new LabError("invalid", "This dataset has no compounds. Import a list first.");
  const steps = await planSteps(situation, isChosen);
  const { items: predictions, updates } = await planRuns(situation, steps, isChosen);
  const items = [...steps, ...predictions];
  const rows = items.map(({ name, title, isPrediction, state, note, count }) => ({
    name,
    title,
    isPrediction,
    state,
    note,
    count,
  }));
  return { steps, updates, plan: { settings, rows, cost: costOf(items.flatMap(({ uses }) => uses)) } };
}

function chooseSettings(
  dataset: Dataset,
  { preset, reset, settings: changes }: Request,
  mayChooseModels: boolean,
): Settings {
  const merged = {
    ...settingsOf(reset ? { ...dataset, generation: null } : dataset),
    ...(preset && PRESETS[preset]),
    ...changes,
  };
  const settings = parseInput(
    settingsSchema,
    Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null)),
  );
  if (!mayChooseModels)
    requireOpenModels(describeParameters({ parameters: settingsFields }), settings, dataset);
  return settings;
}

function chooser({ only, skip }: Request, settings: Settings): (name: string) => boolean {
  const predictions = [...plannedRuns(settings).map(({ name }) => name), OTHER_RUNS];
  const names = [...STEPS.map(({ name }) => name), ...predictions];
  const expand = (list: string[]): string[] =>
    list.flatMap((name) => {
      if (name === ALL_PREDICTIONS) return predictions;
      if (names.includes(name)) return name;
      throw new LabError(
        "invalid",
        `There is no step ${quoted(name)}. The steps are ${[...names, ALL_PREDICTIONS].join(", ")}.`,
      );
    });
  const chosen = only ? expand(only) : names.filter((name) => !ONLY_ON_REQUEST.includes(name));
  const skipped = expand(skip);
  return (name) => chosen.includes(name) && !skipped.includes(name);
}
