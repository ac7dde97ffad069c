import { resolve } from "node:path";
import type { Command } from "commander";
import { recordBackup } from "@/lib/backups/backup-status";
import { LabError } from "@/lib/errors";
import type { BackupSummary } from "@/lib/platform/backup/manifest";
import { writeBackup } from "@/lib/platform/backup/write-backup";
import { config } from "@/lib/platform/config";
import { describeUndecryptable } from "@/lib/platform/credentials/describe-credentials";
import { log } from "@/lib/platform/log";
import { openLab } from "@/lib/platform/open-lab";
import { openBackup } from "@/lib/restoring/open-backup";
import { resumeLab } from "@/lib/restoring/pause";
import { restoreBackup, type RestoreSummary } from "@/lib/restoring/restore-backup";
import { formatBytes, formatTime, plural } from "@/lib/wording";
import { jsonOption, printResult } from "../output";
import { withCleanUp } from "../with-clean-up";
import { withLab } from "../with-lab";

const MISSING_SHOWN = 10;

// Each is deferred, so that Ctrl-C waits for it to remove its drafts.
export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("save the whole lab in one file, also while it runs")
    .argument("[file]", "a file or a directory; by default the directory of the automatic backups")
    .option("--without-corpora", "leave out uploaded corpora, their norms and trained models")
    .addOption(jsonOption())
    .action((file: string | undefined, options: { withoutCorpora?: boolean; json?: boolean }) =>
      withLab(async (defer, signal) => {
        const saving = writeBackup({
          to: file && resolve(file),
          directory: config().backupDirectory,
          withCorpora: !options.withoutCorpora,
          signal,
        });
        const summary = await defer(saving, () => {});
        printResult(options, summary, () => describe("Saved", summary).join("\n"));
        // A database on a full disk is a reason to back up, and must not fail the command.
        await recordBackup("manual", summary, !options.withoutCorpora).catch((err: unknown) =>
          log.warn({ err }, "Could not record the backup's time"),
        );
        if (summary.missing.length > 0)
          throw new LabError(
            "unavailable",
            `The backup lacks ${plural(summary.missing.length, "file")} that could not be read. It holds everything else.`,
          );
      }),
    );

  program
    .command("restore")
    .description("make this lab what a backup holds, with studies and payments paused")
    .argument("<file>", "a backup")
    .option("--replace", "replace a lab that has data, after backing it up")
    .addOption(jsonOption())
    .action((file: string, options: { replace?: boolean; json?: boolean }) =>
      withCleanUp(async (defer, signal) => {
        const backup = await defer(openBackup(resolve(file)), (opened) => opened.close());
        await defer(openLab(), (close) => close());
        const summary = await defer(restoreBackup(backup, { replace: options.replace, signal }), () => {});
        printResult(options, summary, describeRestore);
      }),
    );

  program
    .command("resume")
    .description("let studies and payments go on after a restore")
    .addOption(jsonOption())
    .action((options: { json?: boolean }) =>
      withLab(async () =>
        printResult(options, await resumeLab(null), ({ wasPaused, reopenedStudies }) =>
          wasPaused
            ? `Resumed the lab, and opened ${plural(reopenedStudies, "study", "studies")} again.`
            : "The lab was not paused.",
        ),
      ),
    );
}

function describe(verb: string, summary: BackupSummary): string[] {
  const { file, bytes, takenAt, rows, pictures, corpusFiles, leftOut, missing } = summary;
  return [
    `${verb} ${file} (${formatBytes(bytes)}): ${plural(rows, "row")}, ${plural(pictures, "picture")} and ${plural(corpusFiles, "corpus file")}, as of ${formatTime(new Date(takenAt))}.`,
    ...leftOut.map((line) => `Left out: ${line}`),
    ...missing.slice(0, MISSING_SHOWN).map((line) => `Missing: ${line}`),
    ...(missing.length > MISSING_SHOWN
      ? [`Missing: ${missing.length - MISSING_SHOWN} more, which --json lists.`]
      : []),
  ];
}

function describeRestore(summary: RestoreSummary): string {
  const { replacedLab, pausedStudies, stoppedJobs, undecryptableCredentials } = summary;
  return [
    ...describe("Restored", summary),
    ...(replacedLab ? [`The lab that was here is in ${replacedLab}.`] : []),
    `Paused payments and ${plural(pausedStudies, "open study", "open studies")}, and stopped ${plural(stoppedJobs, "unfinished job")}.`,
    'An admin resumes the lab in the browser, or with "compoundlab resume". Whoever was paid after the backup looks unpaid in it.',
    ...(undecryptableCredentials.length > 0 ? [describeUndecryptable(undecryptableCredentials)] : []),
  ].join("\n");
}
