import type { Command } from "commander";
import { getDatasetByName } from "@/lib/datasets/find-dataset";
import { describeCost } from "@/lib/generation/cost";
import { retryWithConsent } from "@/lib/generation/retry";
import { cancelJob } from "@/lib/jobs/control-job";
import { listRecentJobs } from "@/lib/jobs/list-jobs";
import { clearCache } from "@/lib/jobs/through-cache";
import { costOfUpdating, updateRuns } from "@/lib/prediction/update-runs";
import { plural } from "@/lib/wording";
import { describeJob } from "../describe-job";
import { allowPaidOption, datasetOption, type DatasetOptions, jsonOption, printResult } from "../output";
import { requireFinished, waitForJobs } from "../wait-for-jobs";
import type { Defer } from "../with-clean-up";
import { withLab } from "../with-lab";

export function addJobsCommand(program: Command): void {
  const jobs = program.command("jobs").description("list, cancel and retry jobs");
  jobs
    .command("list", { isDefault: true })
    .description("the unfinished jobs, and the latest that have ended")
    .option("--dataset <name>", "only this dataset's")
    .addOption(jsonOption())
    .action(({ dataset, json }: Partial<DatasetOptions>) =>
      withLab(async () => {
        const listed = await listRecentJobs(dataset && (await getDatasetByName(dataset)).id);
        printResult({ json }, listed, () => listed.map((job) => `${job.id}  ${describeJob(job)}`).join("\n"));
      }),
    );
  jobs
    .command("cancel <id>")
    .description("stop a job, those that need it, and the preparation that only they wait for")
    .action((id: string) => withLab(() => cancelJob(id)));
  jobs
    .command("retry <id>")
    .description("run a failed, cancelled or partial job again, and wait for it")
    .addOption(allowPaidOption())
    .addOption(jsonOption())
    .action((id: string, options: { json?: boolean; allowPaid?: boolean }) =>
      withLab(async (defer) =>
        report(await retryWithConsent(id, options.allowPaid ?? false), options, defer),
      ),
    );
  jobs
    .command("clear-cache")
    .description("free the space of cached results, which later jobs compute, and pay for, again")
    .action(() =>
      withLab(async () => console.log(`Removed ${plural(await clearCache(), "cached result")}.`)),
    );

  program
    .command("update")
    .description("make a new version of each run that is out of date or partial")
    .addOption(datasetOption())
    .addOption(allowPaidOption())
    .addOption(jsonOption())
    .action((options: DatasetOptions & { allowPaid?: boolean }) =>
      withLab(async (defer) => {
        const { id: datasetId } = await getDatasetByName(options.dataset);
        for (const line of describeCost(await costOfUpdating(datasetId))) console.error(line);
        const runs = await updateRuns(datasetId, options.allowPaid ?? false);
        await report(
          runs.map(({ id }) => id),
          options,
          defer,
        );
      }),
    );
}

async function report(ids: string[], options: { json?: boolean }, defer: Defer): Promise<void> {
  const jobs = await waitForJobs(ids, defer);
  printResult(options, jobs, () => jobs.map(describeJob).join("\n"));
  requireFinished(jobs);
}
