import { type Command, InvalidArgumentError, Option } from "commander";
import { KINDS } from "@/lib/formats/kinds/registry";
import { formatQuestionMapping } from "@/lib/formats/survey-tools/question-mapping";
import type { TablePreview } from "@/lib/formats/table-preview";
import { importPaths, type ImportTarget } from "@/lib/importing/import-paths";
import { changedAnything, type ImportSummary, summaryRows } from "@/lib/importing/summary";
import type { ReportProgress } from "@/lib/job-status";
import { formatOptionsAsFlags } from "@/lib/option-names";
import { COMPOUND_ASPECTS } from "@/lib/semantics/vocabulary";
import { formatCount } from "@/lib/wording";
import { datasetOption, type DatasetOptions, jsonOption, printResult, textTable } from "../output";
import { withLab } from "../with-lab";

const REPORT_EVERY_MS = 2000;

type Options = DatasetOptions & ImportTarget & { label?: string; header?: boolean };

export function addImportCommand(program: Command): void {
  program
    .command("import")
    .description(
      "import compounds, ratings, predictions, definitions, norms, pictures or word vectors, creating the dataset if it is new",
    )
    .argument("<path...>", "CSV, TSV, text, xlsx, JSON, picture or vector files, folders or zips")
    .addOption(datasetOption())
    .option("--language <code>", "a new dataset's language (default: en)")
    .option("--dry-run", "show what would happen, and store nothing")
    .option(
      "--as <kind>",
      `what the tables hold: ${KINDS.map(({ name }) => name)
        .sort()
        .join(", ")}`,
    )
    .option(
      "--map <column=field>",
      'what a column holds, by its name or number, such as Wort=compound, 3=ignore or "Q1=pear tart: pear"; may be repeated',
      addPairs,
    )
    .option("--header", "the first row names the columns")
    .option("--no-header", "no row names the columns")
    .option("--scale <low-high>", "the ratings' scale (default: 0-5, and 0-4 for pictures)")
    .option("--reverse-scale", "store min + max - rating, where the lowest point means most related")
    .option(
      "--where <column=value>",
      "keep only matching rows; may be repeated, and values for one column are alternatives",
      (condition: string, conditions: string[] = []) => [...conditions, condition],
    )
    .option("--skip-invalid", "leave out invalid rows and list them")
    .option("--allow-dropped", "import even if most ratings in the files are dropped")
    .addOption(
      new Option("--aspect <aspect>", "what was scored, where no column says so").choices(COMPOUND_ASPECTS),
    )
    .addOption(
      new Option("--head <place>", "which word is the head, where no column says so").choices([
        "first",
        "last",
      ]),
    )
    .option("--name <text>", "the name of the study, gold or run that the tables become")
    .addOption(new Option("--label <text>", "the same as --name").conflicts("name"))
    .option("--fitted", "the predictions were fitted or tuned on human ratings")
    .option("--no-fitted", "they were not, so stacks and `recommended` may read them")
    .option("--llm", "the predictions are ratings by a large language model")
    .addOption(jsonOption())
    .action((paths: string[], { label, header, ...options }: Options) =>
      withLab(async () => {
        const target = { ...options, name: options.name ?? label, hasHeader: header };
        const summary = await importPaths(process.cwd(), paths, target, { report: reportSlowProgress() });
        printResult(options, { ...summary, notes: summary.notes.map(formatOptionsAsFlags) }, describeImport);
      }),
    );
}

function addPairs(text: string, pairs: Record<string, string> = {}): Record<string, string> {
  // A comma divides pairs only where another follows, since a column's name may hold one.
  const more = (text.split("=").length > 2 ? text.split(",") : [text]).map((pair) => {
    const [, column, field] = /^(.+)=(.+)$/.exec(pair) ?? [];
    if (!column || !field) throw new InvalidArgumentError("It must look like Wort=compound.");
    return [column.trim(), field.trim()] as const;
  });
  return { ...pairs, ...Object.fromEntries(more) };
}

/** A quick import prints nothing but its result. */
function reportSlowProgress(): ReportProgress {
  let last = Date.now();
  return (stage, fraction) => {
    if (Date.now() - last < REPORT_EVERY_MS) return;
    last = Date.now();
    console.error(`${stage}: ${Math.floor(fraction * 100)}%`);
  };
}

function describeImport(summary: ImportSummary): string {
  const { dataset, importId, isDryRun, tables, changes, notes } = summary;
  const rows = summaryRows(summary).map(({ label, added, unchanged }) => [
    label,
    formatCount(added),
    formatCount(unchanged),
  ]);
  const done = changedAnything(summary)
    ? `Imported into "${dataset.name}".`
    : `Nothing changed: "${dataset.name}" has all of this already.`;
  return [
    isDryRun ? `A dry run for "${dataset.name}". Nothing was stored.` : done,
    tables.flatMap((table) => describeTable(table, isDryRun)).join("\n"),
    rows.length > 0 && textTable([["", isDryRun ? "To add" : "Added", "Already there"], ...rows]),
    changes.join("\n"),
    notes.join("\n"),
    importId && `To undo it: compoundlab imports undo ${importId} --dataset ${quoteForShell(dataset.name)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function quoteForShell(text: string): string {
  return /^[\p{L}\p{N}_.-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function describeTable({ names, kind, tool, columns }: TablePreview, withColumns: boolean): string[] {
  const label = KINDS.find(({ name }) => name === kind)?.label;
  if (!label) return [];
  const fields = columns.flatMap(({ name, field, question }, index) =>
    field && field !== "metadata"
      ? [`  ${name || `column ${index + 1}`} → ${question ? formatQuestionMapping(question) : field}`]
      : [],
  );
  return [
    `${names[0]}${names.length > 1 ? ` and ${names.length - 1} more` : ""}: ${label.toLowerCase()}${tool ? ` (${tool})` : ""}`,
    ...(withColumns ? fields : []),
  ];
}
