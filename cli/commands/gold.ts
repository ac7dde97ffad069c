import { type Command, Option } from "commander";
import { getDatasetByName } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { defineGold, listPoolableStudies } from "@/lib/evaluation/define-gold";
import { deleteGold } from "@/lib/evaluation/delete-gold";
import { describeScoring } from "@/lib/evaluation/describe-scoring";
import { describeGold, findGold, type GoldInfo, listGolds } from "@/lib/evaluation/find-gold";
import { cleanText } from "@/lib/semantics/spelling";
import { quoted } from "@/lib/wording";
import { datasetOption, type DatasetOptions, jsonOption, printResult } from "../output";
import { withLab } from "../with-lab";

interface Options extends DatasetOptions {
  study?: string[];
  adjusted?: boolean;
  prior?: string[];
  leastRho?: number;
}

const repeatable = (flags: string, description: string): Option =>
  new Option(flags, `${description}; may be repeated`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);

export function addGoldCommands(program: Command): void {
  const gold = program.command("gold").description("list, add or delete a dataset's golds");
  gold
    .command("list")
    .description("list a dataset's golds")
    .addOption(datasetOption())
    .addOption(jsonOption())
    .action((options: DatasetOptions) =>
      withLab(async () => {
        const golds = await listGolds((await getDatasetByName(options.dataset)).id);
        printResult(options, golds, () => golds.map(describe).join("\n"));
      }),
    );
  gold
    .command("add")
    .description("make a live gold that pools studies, leaves raters out, or is scored by the rater model")
    .argument("<name>")
    .addOption(datasetOption())
    .addOption(repeatable("--study <name>", "a study to pool, in place of the default gold's"))
    .option("--adjusted", "allow for each rater's bias, scale and noise, and give intervals")
    .addOption(repeatable("--prior <run>", "adjust, with this run's predictions as a prior, for norms only"))
    .option("--least-rho <number>", "leave out raters whose ρ with the others is lower", (text) =>
      Number(text),
    )
    .addOption(jsonOption())
    .action((name: string, options: Options) =>
      withLab(async () => {
        const { id: datasetId } = await getDatasetByName(options.dataset);
        const { study, adjusted, prior: priorRuns, leastRho } = options;
        const studyIds = study && (await idsOfStudies(datasetId, study));
        const { id } = await defineGold(datasetId, { name, studyIds, adjusted, priorRuns, leastRho });
        printResult(options, (await findGold(datasetId, id))!, (made) => `Made ${describe(made)}`);
      }),
    );
  gold
    .command("delete")
    .description("delete a gold and its share links")
    .argument("<name>")
    .addOption(datasetOption())
    .addOption(jsonOption())
    .action((name: string, options: DatasetOptions) =>
      withLab(async () => {
        const result = await deleteGold((await getDatasetByName(options.dataset)).id, name, true);
        printResult(
          options,
          result,
          ({ defaultGold }) =>
            `Deleted ${quoted(name)}. ${defaultGold ? `The default gold is ${quoted(defaultGold)}.` : "There is no default gold."}`,
        );
      }),
    );
}

function describe(gold: GoldInfo): string {
  return `${describeGold(gold)}${gold.isDefault ? ", the default" : ""}. ${describeScoring(gold) ?? ""}`.trim();
}

async function idsOfStudies(datasetId: string, names: string[]): Promise<string[]> {
  const studies = await listPoolableStudies(datasetId);
  return names.map((wanted) => {
    const study = studies.find(({ id, name }) => id === wanted || name === cleanText(wanted));
    if (study) return study.id;
    const known = studies.map(({ name }) => quoted(name)).join(", ");
    throw new LabError(
      "not-found",
      `This dataset has no compositionality study named ${quoted(wanted)}.${known && ` It has ${known}.`}`,
    );
  });
}
