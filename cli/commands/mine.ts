import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { getCorpusByName } from "@/lib/corpora/corpus";
import { CORPUS_LIMITS } from "@/lib/corpora/limits";
import { LabError } from "@/lib/errors";
import { refuseOverSize } from "@/lib/formats/limits";
import { listCandidates } from "@/lib/mining/list-candidates";
import { loadNorms, saveNorms } from "@/lib/mining/norms";
import { findCandidates, requireNewDataset, saveSelection } from "@/lib/mining/save-selection";
import { startMining } from "@/lib/mining/start-mining";
import { parseInput } from "@/lib/parse-input";
import { checkQueue } from "@/lib/platform/queue";
import {
  type Candidate,
  compoundOf,
  type CutOffs,
  cutOffsSchema,
  type Funnel,
} from "@/lib/semantics/candidates";
import { type Balance, balanceSchema, countByCategory, pickBalanced } from "@/lib/semantics/picker";
import { CATEGORIES } from "@/lib/semantics/vocabulary";
import { formatCount, formatDecimal, plural } from "@/lib/wording";
import { jsonOption, printResult, textTable } from "../output";
import { parseNumber } from "../parameter-options";
import { requireFinished, waitForJobs } from "../wait-for-jobs";
import { withLab } from "../with-lab";

interface MineOptions extends CutOffs, Partial<Balance> {
  corpus: string;
  norms?: string;
  scale?: string;
  all?: boolean;
  add: string[];
  drop: string[];
  dataset?: string;
  json?: boolean;
}

export function addMineCommand(program: Command): void {
  const [cutOffs, balance] = [cutOffsSchema.parse({}), balanceSchema.parse({})];
  const list = (text: string, earlier: string[]): string[] => [...earlier, ...text.split(",")];
  program
    .command("mine")
    .description("find noun-noun compounds in a corpus, and propose a balanced set")
    .requiredOption("--corpus <name>", "a tagged corpus, or plain English")
    .option("--norms <path>", "concreteness norms, which are kept for the next time")
    .option("--scale <low-high>", "the norms' scale, if it is not 1-5")
    .option("--min-frequency <number>", "leave out rarer compounds", parseNumber, cutOffs.minFrequency)
    .option(
      "--abstract-up-to <number>",
      "the highest concreteness of an abstract word",
      parseNumber,
      cutOffs.abstractUpTo,
    )
    .option("--concrete-from <number>", "the lowest of a concrete one", parseNumber, cutOffs.concreteFrom)
    .addOption(
      new Option("--heads <which>", "mixed: only heads with both an abstract and a concrete modifier")
        .choices(["mixed", "all"])
        .default(cutOffs.heads),
    )
    .option(
      "--quotas <AA,AC,CA,CC>",
      `compounds wanted of each category (default: ${Object.values(balance.quotas).join()})`,
      parseQuotas,
    )
    .option("--per-head <number>", "the most compounds with one head", parseNumber, balance.perHead)
    .option("--per-modifier <number>", "the most with one modifier", parseNumber, balance.perModifier)
    .option("--all", "take every candidate in place of a proposal")
    .option("--add <compounds>", "candidates to add to the proposal, apart by commas", list, [])
    .option("--drop <compounds>", "candidates that must not be proposed", list, [])
    .option("--dataset <name>", "save the result as a new dataset")
    .addOption(jsonOption())
    .action(mine);
}

function mine(options: MineOptions): Promise<void> {
  return withLab(async (defer) => {
    const [cutOffs, balance] = [parseInput(cutOffsSchema, options), parseInput(balanceSchema, options)];
    const { id } = await getCorpusByName(options.corpus);
    if (options.dataset !== undefined) await requireNewDataset(options.dataset);
    if (options.norms !== undefined)
      await saveNorms(id, basename(options.norms), await readNorms(options.norms), options);
    else if (!(await loadNorms(id)))
      throw new LabError(
        "invalid",
        "Give concreteness norms with --norms: a table of words and their ratings.",
      );
    await checkQueue();
    requireFinished(await waitForJobs(await startMining(id), defer));

    const { candidates, funnel } = await listCandidates(id, cutOffs);
    const dropped = new Set(findCandidates(candidates, options.drop));
    const allowed = candidates.filter((candidate) => !dropped.has(candidate));
    const proposal = options.all ? allowed : pickBalanced(allowed, balance);
    const chosen = [...new Set([...proposal, ...findCandidates(candidates, options.add)])];
    const saved =
      options.dataset === undefined
        ? null
        : await saveSelection(id, { dataset: options.dataset, cutOffs, compounds: chosen.map(compoundOf) });

    const compounds = chosen.map((candidate) => ({ compound: compoundOf(candidate), ...candidate }));
    printResult(options, { cutOffs, funnel, compounds, dataset: saved }, () =>
      [
        describeChosen(chosen),
        describeFunnel(funnel, cutOffs),
        ...(options.all ? [] : [describeBalance(chosen, balance)]),
        saved ? `Saved as the dataset "${saved.name}".` : "Add --dataset NAME to save them.",
      ].join("\n"),
    );
  });
}

async function readNorms(path: string): Promise<Buffer> {
  const facts = await stat(path).catch(() => undefined);
  if (!facts?.isFile()) throw new LabError("not-found", `There is no file ${path}.`);
  refuseOverSize(path, facts.size, CORPUS_LIMITS.normsBytes, "of norms");
  return readFile(path);
}

function parseQuotas(text: string): Record<string, number> {
  const numbers = text.split(",").map(parseNumber);
  if (numbers.length !== CATEGORIES.length)
    throw new InvalidArgumentError("Write four numbers, such as 20,50,30,100.");
  return Object.fromEntries(CATEGORIES.map((category, place) => [category, numbers[place]!]));
}

function describeChosen(chosen: Candidate[]): string {
  const rows = chosen.map((c) => [
    ...[compoundOf(c), c.category, formatCount(c.frequency)],
    ...[c.modifierConcreteness, c.headConcreteness].map((value) => formatDecimal(value)),
  ]);
  return `${textTable([["Compound", "Category", "Frequency", "Modifier", "Head"], ...rows])}\n`;
}

function describeFunnel({ frequent, normed, categorised, kept }: Funnel, { minFrequency }: CutOffs): string {
  return `Noun pairs seen at least ${plural(minFrequency, "time")}: ${formatCount(frequent)}. With norms: ${formatCount(normed)}. With a category: ${formatCount(categorised)}. Candidates: ${formatCount(kept)}.`;
}

function describeBalance(chosen: Candidate[], { quotas }: Balance): string {
  const counts = countByCategory(chosen);
  const shares = CATEGORIES.map((category) => `${category} ${counts[category]} of ${quotas[category]}`);
  const isShort = CATEGORIES.some((category) => counts[category] < quotas[category]);
  return `Chosen: ${shares.join(", ")}.${isShort ? " A lower --min-frequency gives more to choose from." : ""}`;
}
