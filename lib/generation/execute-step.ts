import { noteChange } from "@/lib/datasets/activity-stamp";
import { getDataset } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { groupBy } from "@/lib/group-by";
import { defineJobKind } from "@/lib/jobs/job-kind";
import { listFirst, plural } from "@/lib/wording";
import { refusalsOf } from "./departures";
import { modelsFor, type NamedModel } from "./load-models";
import { requireAsPlanned } from "./require-as-planned";
import { ServerFailures } from "./server-failures";
import type { Settings } from "./settings";
import { findAllWork, loadSituation } from "./situation";
import { STEP_JOB, stepPayloadSchema } from "./step-payload";
import type { DefinitionTask } from "./steps/definitions";
import { STEPS } from "./steps/registry";
import type { Situation, Work } from "./steps/step";

const TERMS_NAMED = 10;

export const stepJob = defineJobKind({
  name: STEP_JOB,
  payload: stepPayloadSchema,

  async run({ report, log, record, finish }, { datasetId, step: name, settings, plannedCalls, rewrite }) {
    const step = STEPS.find((candidate) => candidate.name === name)!;
    const situation = await loadSituation(await getDataset(datasetId), settings, rewrite && [rewrite.termId]);
    const { tasks, upToDate, lacking } = rewrite
      ? rewriting(situation, rewrite.definitions)
      : await findAllWork(step, situation);
    await requireAsPlanned(tasks, plannedCalls);
    for (const [reason, group] of groupBy(lacking, (one) => one.reason)) {
      const texts = [...new Set(group.map(({ term }) => term.text))];
      await log(`Left out ${plural(texts.length, "term")} (${listFirst(texts, TERMS_NAMED)}). ${reason}`);
    }

    const loaded: NamedModel[] = [];
    const failures: string[] = [];
    const serverFailures = new ServerFailures();
    const recordSoFar = async (counts = {}): Promise<void> => {
      const all = (key: "name" | "revision" | "device"): string | undefined =>
        [...new Set(loaded.map((model) => model[key]))].join(", ") || undefined;
      const details = {
        "prompt version": situation.templates[step.prompt].version,
        seed: settings.seed,
        ...refusalsOf(loaded),
        ...counts,
      };
      return record({
        model: all("name"),
        revision: all("revision"),
        device: all("device"),
        departures: await step.departures({ ...situation, settings: withNames(settings, loaded) }),
        details,
        isPartial: serverFailures.count > 0 || undefined,
      });
    };
    if (tasks.length > 0)
      await step.run(
        {
          ...{ ...situation, report, log, models: modelsFor({ report, log }, serverFailures) },
          used: (model) => (loaded.push(model), recordSoFar()),
          failed: ({ term }, reason) => (failures.push(reason), log(`${term.text}: ${reason}`)),
        },
        tasks,
      );

    // A term that got some definitions before its server failed is not among `failures`.
    if (failures.length === 0) for (const line of serverFailures.describe()) await log(line);
    const made = tasks.length - failures.length;
    await recordSoFar({ made, "up to date": upToDate, failed: failures.length, "left out": lacking.length });
    if (made + upToDate === 0)
      throw new LabError(
        "unavailable",
        `No ${step.unit} could be done. ${failures[0] ?? lacking[0]?.reason ?? "There are no pictures."}`,
      );
    await finish((tx) => noteChange(tx, datasetId));
  },
});

/** A server may tell its model's name only once it is asked. */
function withNames(settings: Settings, loaded: NamedModel[]): Settings {
  const named = Object.entries(settings).map(([setting, value]) => [
    setting,
    loaded.find(({ chosenAs }) => chosenAs === value)?.name ?? value,
  ]);
  return Object.fromEntries(named) as Settings;
}

/** There is nothing to do if the definitions have changed since, as they have if an earlier attempt got through. */
function rewriting({ terms, settings }: Situation, replaced: string[]): Work<DefinitionTask> {
  const tasks = terms
    .filter(({ definitions }) => definitions.join("\n") === replaced.join("\n"))
    .map((term) => ({ term, model: settings.chatModel, calls: 1, kept: [] }));
  return { tasks, upToDate: 1 - tasks.length, lacking: [] };
}
