import { type Command, Option } from "commander";
import { getDatasetByName } from "@/lib/datasets/find-dataset";
import { describeCost } from "@/lib/generation/cost";
import { checkQueue } from "@/lib/platform/queue";
import { describeParameters } from "@/lib/prediction/describe-parameters";
import { listRuns, type RunInfo } from "@/lib/prediction/list-runs";
import type { Method } from "@/lib/prediction/method";
import { METHODS } from "@/lib/prediction/registry";
import { describeSkipped } from "@/lib/prediction/skipped";
import { costOfRuns, startRuns } from "@/lib/prediction/start-run";
import { plural } from "@/lib/wording";
import { allowPaidOption, datasetOption, type DatasetOptions, jsonOption, printResult } from "../output";
import { optionFor, varyOption } from "../parameter-options";
import { requireFinished, waitForJobs } from "../wait-for-jobs";
import { withLab } from "../with-lab";

const COMPOUNDS_NAMED = 8;

interface PredictOptions extends DatasetOptions {
  label?: string;
  preset?: string;
  allowPaid?: boolean;
  vary?: Record<string, unknown[]>;
}

export function addPredictCommand(program: Command): void {
  const predict = program.command("predict").description("run a method through the queue and wait for it");
  for (const method of METHODS) {
    const command = predict.command(method.name).description(method.summary).addOption(datasetOption());
    const parameters = describeParameters(method);
    for (const parameter of parameters) command.addOption(optionFor(parameter));
    if (parameters.length > 0) command.addOption(varyOption(parameters));
    if (method.countCalls) command.addOption(allowPaidOption());
    if (method.presets)
      command.addOption(
        new Option("--preset <name>", "run a named list of settings").choices(Object.keys(method.presets)),
      );
    command
      .option("--label <text>", "the run's name in results (default: the method's)")
      .addOption(jsonOption())
      .action((options: PredictOptions) => predictAndWait(method, options));
  }
}

function predictAndWait(
  method: Method,
  { dataset, json, label, preset, vary, allowPaid, ...parameters }: PredictOptions,
): Promise<void> {
  return withLab(async (defer) => {
    const { id: datasetId } = await getDatasetByName(dataset);
    await checkQueue();
    const request = { method: method.name, label, parameters, preset, vary, allowPaid };
    for (const line of describeCost(await costOfRuns(datasetId, request))) console.error(line);
    const queued = await startRuns(datasetId, request);
    const ids = queued.map(({ id }) => id);
    const jobs = await waitForJobs(ids, defer);
    requireFinished(jobs.filter(({ status }) => status !== "partial"));
    const runs = (await listRuns({ id: { in: ids } })).reverse();
    printResult({ json }, (preset ?? vary) ? runs : runs[0], () => runs.map(describeRun).join("\n"));
    requireFinished(jobs);
  });
}

function describeRun({ label, status, scores, skipped, provenance }: RunInfo): string {
  return [
    `The run "${label}" ${status === "partial" ? "is partial," : "finished"} with ${plural(scores, "score")}.`,
    ...(provenance.account ?? []),
    ...(provenance.caveat ? [provenance.caveat] : []),
    ...skipped.map((gap) => describeSkipped(gap, COMPOUNDS_NAMED)),
  ].join("\n");
}
