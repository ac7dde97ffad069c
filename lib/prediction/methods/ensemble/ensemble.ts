import { z } from "zod";
import { LabError } from "@/lib/errors";
import { db } from "@/lib/platform/database";
import { COMPOUND_ASPECTS } from "@/lib/semantics/vocabulary";
import { rankAverage } from "@/lib/stats/rank-average";
import { quoted } from "@/lib/wording";
import { currentRunId } from "../../find-run";
import { findRuns, inheritProvenance } from "../../finished-runs";
import { loadRunScores } from "../../load-run-scores";
import { defineMethod, scoresFrom } from "../../method";
import { stackRuns } from "./stack-runs";
import { checkTraining, readTraining } from "./training";

const MOST_RUNS = 50;
const TOO_FEW = "name two runs or more";

export const ensemble = defineMethod({
  name: "ensemble",
  summary: "Joins several runs: the mean of their ranks, or a stack whose weights are fitted out of fold.",
  parameters: z.strictObject({
    runs: z
      .array(z.string(), TOO_FEW)
      .min(2, TOO_FEW)
      .max(MOST_RUNS)
      .refine((labels) => new Set(labels).size === labels.length, "name each run once")
      .meta({ title: "Runs", description: "Two or more finished runs.", refersTo: "runs" }),
    combine: z.enum(["rank-average", "stack"]).default("rank-average").meta({
      title: "Combination",
      description: "A rank average needs no ratings. A stack weighs the runs by how they track a gold.",
    }),
    fitOn: z.string().optional().meta({
      title: "Dataset to fit on",
      description:
        "For a stack: another dataset, with ratings and runs of the same labels. By default this one.",
    }),
    /** The labels of `runs` in the dataset `fitOn`, once a rename has made them differ. */
    trainingRuns: z.array(z.string()).optional().meta({ isInternal: true }),
    gold: z.string().optional().meta({
      title: "Gold",
      description: "For a stack: the gold to fit on, if not that dataset's default.",
    }),
  }),

  async check(dataset, { combine, ...choice }) {
    for (const label of choice.runs) await currentRunId(dataset.id, label);
    if (combine === "stack") await checkTraining(dataset, choice);
    else if (choice.fitOn !== undefined || choice.gold !== undefined)
      throw new LabError(
        "invalid",
        "A rank average is not fitted. Choose the stack, or name no dataset or gold.",
      );
  },

  readInputs: async (dataset, { combine, ...choice }) => ({
    runIds: await Promise.all(choice.runs.map((label) => currentRunId(dataset.id, label))),
    training: combine === "stack" ? await readTraining(dataset, choice) : null,
  }),

  async run(_context, { runs: labels }, { runIds, training }) {
    const runs = await Promise.all(runIds.map(loadRunScores));
    if (training) return stackRuns(labels, runs, training);
    const { fittedOn: fit } = inheritProvenance(await findRuns(db(), { id: { in: runIds } }), {});
    const averages = COMPOUND_ASPECTS.map(
      (aspect) => [aspect, rankAverage(runs.map((run) => run[aspect]))] as const,
    );
    return {
      ...scoresFrom(new Map(averages), "None of the runs scores it."),
      provenance: {
        caveat: fit && `It includes a run that was fitted on ${fit}.`,
        details: { weights: `Equal: ${labels.map(quoted).join(", ")}` },
      },
    };
  },
});
