import type { Command } from "commander";
import { getDatasetByName } from "@/lib/datasets/find-dataset";
import { describeActor, describeAdditions, describeSource } from "@/lib/importing/history/describe-import";
import { type ImportRecord, listUndoSections, type UndoReport } from "@/lib/importing/history/import-record";
import { listImports } from "@/lib/importing/history/list-imports";
import { undoImport } from "@/lib/importing/history/undo-import";
import { formatTime } from "@/lib/wording";
import { datasetOption, type DatasetOptions, jsonOption, printResult } from "../output";
import { withLab } from "../with-lab";

export function addImportsCommands(program: Command): void {
  const imports = program.command("imports").description("list a dataset's imports, or undo one");
  imports
    .command("list")
    .description("list a dataset's imports and pushes, newest first")
    .addOption(datasetOption())
    .addOption(jsonOption())
    .action((options: DatasetOptions) =>
      withLab(async () => {
        const records = await listImports((await getDatasetByName(options.dataset)).id);
        printResult(options, records, () => records.map(formatImport).join("\n\n"));
      }),
    );
  imports
    .command("undo")
    .description("leave the dataset as if an import had not happened")
    .argument("<id>", "an id from `imports list`")
    .addOption(datasetOption())
    .option("--dry-run", "show what would be removed and what depends on it, and change nothing")
    .addOption(jsonOption())
    .action((id: string, options: DatasetOptions & { dryRun?: boolean }) =>
      withLab(async () => {
        const dataset = await getDatasetByName(options.dataset);
        printResult(options, await undoImport(dataset.id, id, { dryRun: options.dryRun }), formatUndoReport);
      }),
    );
}

function formatImport(record: ImportRecord): string {
  return [
    `${record.id}   ${formatTime(new Date(record.createdAt))}   ${describeActor(record)}`,
    `  ${describeSource(record)}`,
    `  ${describeAdditions(record)}`,
  ].join("\n");
}

function formatUndoReport(report: UndoReport): string {
  return [
    report.isDryRun ? "A dry run. Nothing was changed." : `Undid the import ${report.id}.`,
    ...listUndoSections(report).map(({ title, lines }) => [`${title}:`, ...lines].join("\n  ")),
  ].join("\n\n");
}
