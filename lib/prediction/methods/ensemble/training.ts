// What a stack is fitted on: a dataset's gold, and its runs.
import { type Dataset, getDataset, getDatasetByName } from "@/lib/datasets/find-dataset";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { LabError } from "@/lib/errors";
import { describeGold, findGold } from "@/lib/evaluation/find-gold";
import { loadGoldForEvaluation, meanToFitOn, refuseAssistedGold } from "@/lib/evaluation/gold-for-evaluation";
import { describeOption } from "@/lib/option-names";
import { spellingKey } from "@/lib/semantics/spelling";
import type { CompoundAspect } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import { listFinishedRuns } from "../../finished-runs";
import { getFit, getFittedOn, IMPORTED_METHOD } from "../../provenance";

interface Choice {
  runs: string[];
  fitOn?: string;
  trainingRuns?: string[];
  gold?: string;
}

export interface Training {
  datasetId: string;
  goldId: string;
  /** Whether it is another dataset than the one to be scored. */
  isForeign: boolean;
  runIds: string[];
  ratings: { compoundId: number; aspect: CompoundAspect; mean: number; head: string }[];
  /** How many compounds were left out because both datasets have them. */
  shared: number;
}

const sourceOf = (dataset: Dataset, { fitOn }: Choice): Promise<Dataset> =>
  fitOn === undefined ? Promise.resolve(dataset) : getDatasetByName(fitOn);

function refuseUnrated({ name }: Dataset): never {
  throw new LabError(
    "invalid",
    `The dataset ${quoted(name)} has no ratings to fit a stack on. Name a dataset that has (${describeOption("fitOn")}), or take the rank average.`,
  );
}

export async function checkTraining(dataset: Dataset, choice: Choice): Promise<void> {
  const source = await sourceOf(dataset, choice);
  refuseAssistedGold((await findGold(source.id, choice.gold)) ?? refuseUnrated(source));
  // A fitted run on either side would put ratings into the scores.
  await unfittedRunIds(source, choice.trainingRuns ?? choice.runs);
  await unfittedRunIds(dataset, choice.runs);
}

/** Even a run that was scored out of fold carries the held-out ratings into the other folds' scores. */
async function unfittedRunIds({ id, name }: Dataset, labels: string[]): Promise<string[]> {
  const runs = await listFinishedRuns(id);
  return labels.map((label) => {
    const run = runs.find((other) => other.label === label);
    if (!run)
      throw new LabError(
        "invalid",
        `The dataset ${quoted(name)} has no finished run labelled ${quoted(label)}. Both datasets need each run.`,
      );
    if (getFit(run) === "unknown")
      throw new LabError(
        "invalid",
        run.method === IMPORTED_METHOD
          ? `It is not declared whether the imported run ${quoted(label)} of ${quoted(name)} was fitted on human ratings, which could leak into the stack's folds. If it was not, edit the run and declare that.`
          : `The run ${quoted(label)} of ${quoted(name)} is built on an imported run that is not declared as unfitted. Edit that run, and then bring this one up to date.`,
      );
    const fit = getFittedOn(run);
    if (fit === undefined) return run.id;
    throw new LabError(
      "invalid",
      `The run ${quoted(label)} was itself fitted on ${fit}, which could leak into the stack's folds. Stack the runs behind it, or an untuned one.`,
    );
  });
}

export async function readTraining(dataset: Dataset, choice: Choice): Promise<Training> {
  const source = await sourceOf(dataset, choice);
  const { gold, scores } = (await loadGoldForEvaluation(source.id, choice.gold)) ?? refuseUnrated(source);
  const isForeign = source.id !== dataset.id;
  // Open and closed spellings are one compound here.
  const keyOf = ({ compound }: { compound: string }): string => spellingKey(compound).replaceAll(" ", "");
  const scored = new Set(isForeign ? (await listCompounds(dataset.id)).map(keyOf) : []);
  const all = await listCompounds(source.id);
  const heads = new Map(
    all.filter((compound) => !scored.has(keyOf(compound))).map(({ id, head }) => [id, spellingKey(head)]),
  );
  const ratings = scores.flatMap((score) => {
    const { compoundId, aspect } = score;
    const head = heads.get(compoundId);
    return head === undefined ? [] : { compoundId, aspect, mean: meanToFitOn(score), head };
  });
  return {
    ...{ datasetId: source.id, goldId: gold.id, isForeign },
    runIds: await unfittedRunIds(source, choice.trainingRuns ?? choice.runs),
    ratings: ratings.sort((a, b) => a.compoundId - b.compoundId || a.aspect.localeCompare(b.aspect)),
    shared: all.length - heads.size,
  };
}

export async function describeTraining({ datasetId, goldId }: Training): Promise<string> {
  const gold = describeGold((await findGold(datasetId, goldId))!);
  return `the gold ${quoted(gold)} of ${quoted((await getDataset(datasetId)).name)}`;
}
