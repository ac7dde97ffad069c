import type { Command } from "commander";
import { getDatasetByName } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { deleteRun } from "@/lib/prediction/delete-run";
import { editRun } from "@/lib/prediction/edit-run";
import { getRun } from "@/lib/prediction/get-run";
import { listRuns, type RunInfo } from "@/lib/prediction/list-runs";
import { describeDependants } from "@/lib/prediction/run-dependants";
import { listRunTags } from "@/lib/prediction/run-tags";
import type { DeclaredOrigin } from "@/lib/semantics/run-origin";
import { plural } from "@/lib/wording";
import { datasetOption, type DatasetOptions, jsonOption, printResult } from "../output";
import { withLab } from "../with-lab";

export function addRunsCommand(program: Command): void {
  const runs = program.command("runs").description("list, rename, hide and delete runs");
  const addSubcommand = (usage: string, description: string): Command =>
    runs.command(usage).description(description).addOption(datasetOption()).addOption(jsonOption());

  addSubcommand("list", "every run with its status, newest first").action((options: DatasetOptions) =>
    withLab(async () => {
      const listed = await listRuns({ datasetId: (await getDatasetByName(options.dataset)).id });
      printResult(options, listed, () => listed.map(describeRun).join("\n"));
    }),
  );
  addSubcommand("rename <label> <new-label>", "rename a run, also in the runs and golds that name it").action(
    (label: string, newLabel: string, options: DatasetOptions) =>
      applyEdit(label, { label: newLabel }, options),
  );
  addSubcommand("hide <label>", "leave a run out of evaluations, shared links and exports").action(
    (label: string, options: DatasetOptions) => applyEdit(label, { hidden: true }, options),
  );
  addSubcommand("show <label>", "include a hidden run again").action(
    (label: string, options: DatasetOptions) => applyEdit(label, { hidden: false }, options),
  );
  addSubcommand("declare <label>", "state the provenance of an imported run")
    .option("--fitted", "it was fitted or tuned on human ratings")
    .option("--no-fitted", "it was not, so stacks and `recommended` may read it")
    .option("--llm", "its scores are ratings by a large language model")
    .option("--no-llm", "they are not")
    .action((label: string, { fitted, llm, ...options }: DatasetOptions & DeclaredOrigin) => {
      if (fitted === undefined && llm === undefined)
        throw new LabError("invalid", "Give --fitted, --no-fitted, --llm or --no-llm.");
      return applyEdit(label, { fitted, llm }, options);
    });
  addSubcommand("delete <label>", "delete a run with all of its versions")
    .option("--dry-run", "name what depends on it, and delete nothing")
    .action((label: string, options: DatasetOptions & { dryRun?: boolean }) =>
      withLab(async () => {
        const { id } = await getDatasetByName(options.dataset);
        const run = await (options.dryRun ? getRun : deleteRun)(id, label);
        printResult(options, { label: run.label, dependants: run.dependants }, () =>
          [
            `${options.dryRun ? "This would delete" : "Deleted"} the run "${run.label}".`,
            ...describeDependants(run.dependants),
          ].join("\n"),
        );
      }),
    );
}

function applyEdit(label: string, edit: object, options: DatasetOptions): Promise<void> {
  return withLab(async () =>
    printResult(
      options,
      await editRun((await getDatasetByName(options.dataset)).id, label, edit),
      describeRun,
    ),
  );
}

function describeRun(run: RunInfo): string {
  const facts = [run.method, run.status, plural(run.scores, "score"), ...listRunTags(run)];
  const isIncomplete = run.status !== "finished" && run.jobId !== null;
  return `${run.label}: ${facts.join(", ")}${isIncomplete ? ` (job ${run.jobId})` : ""}`;
}
