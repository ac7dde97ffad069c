import { z } from "zod";
import { CORPUS_PARAMETERS } from "@/lib/corpora/corpus-method";
import { LabError } from "@/lib/errors";
import { groupBy } from "@/lib/group-by";
import { COMPOUND_ASPECTS, type CompoundAspect } from "@/lib/semantics/vocabulary";
import { rankAverage, type Scores } from "@/lib/stats/rank-average";
import { formatCount, formatDecimal, plural } from "@/lib/wording";
import { loadRunScores } from "../../load-run-scores";
import { defineMethod, type RunContext, scoresFrom } from "../../method";
import { gloss } from "../gloss";
import { combine, type Part, phraseFrom } from "./recipe";
import { computeSignal, lastResort, planSignals, prepareSignals, type Signal } from "./signals";
import {
  chooseCorpus,
  findOtherRuns,
  findUndeclaredRuns,
  isReadableRun,
  type OtherRun,
  type Source,
  SOURCES,
  sourcesIn,
} from "./sources";

const RECIPE_CAVEAT =
  "It sees no ratings, but its recipe and the settings of its window counts were chosen on those of ComposiGen and Reddy et al., so its correlations with these two are optimistic.";
const LAST_RESORT_CAVEAT =
  "It had only embeddings of the bare terms, which hardly track people's ratings. Add definitions, a corpus or a chat model that knows the language.";
const SHORT_LIST = 10;

interface Findings {
  inputs: { name: string; part: Part; scores: Record<CompoundAspect, Scores> }[];
  details: Record<string, string>;
  notes: string[];
}

export const recommended = defineMethod({
  name: "recommended",
  summary:
    "The best guess without ratings. It needs only the list, and adds whatever else there is: definitions, frequencies, a corpus, pictures and other runs.",
  parameters: z.strictObject({
    ...gloss.parameters.shape,
    corpus: CORPUS_PARAMETERS.corpus.meta({
      ...CORPUS_PARAMETERS.corpus.meta(),
      description: "By default the largest in the dataset's language, if there is one.",
    }),
    skip: z
      .string()
      .refine(
        (list) => sourcesIn(list).every((name) => SOURCES.includes(name as Source)),
        `choose from ${SOURCES.join(", ")}`,
      )
      .optional()
      .meta({ title: "Leave out", description: `Any of ${SOURCES.join(", ")}, with commas between.` }),
  }),
  modelsToTry: ({ skip }) => (sourcesIn(skip).includes("gloss") ? ["model"] : ["chatModel", "model"]),
  countCalls: (dataset, parameters) => gloss.countCalls!(dataset, parameters),
  check: async (dataset, choices) => void (await chooseCorpus(dataset, choices)),

  prepare: prepareSignals,
  // A corpus that nobody asked for must not cost the run.
  survivesFailedPreparation: ({ corpus }) => corpus === undefined,

  readsSteps: ({ skip }) => ["definitions", "pictures"].filter((step) => !sourcesIn(skip).includes(step)),
  readsRun: ({ skip }, run) => isReadableRun(run, sourcesIn(skip)),

  async readInputs(dataset, choices) {
    const runs = await findOtherRuns(dataset, sourcesIn(choices.skip));
    const read = [];
    for (const { name, ways } of await planSignals(dataset, choices, runs))
      read.push([name, await ways[0]!.method.readInputs(dataset, ways[0]!.parameters)]);
    return { runs, read };
  },
  // Without labels, so that renaming a run does not change the hash.
  getHashedInputs: ({ runs, read }) => ({ runs: runs.map(({ id, part }) => `${id} ${part}`).sort(), read }),

  async run(context, choices, { runs }) {
    const findings: Findings = { inputs: [], details: {}, notes: [] };
    for (const signal of await planSignals(context.dataset, choices, runs))
      await addSignal(context, signal, findings);
    const runsRead = await addRuns(runs, context.compounds.length, findings);
    for (const label of await findUndeclaredRuns(context.dataset, sourcesIn(choices.skip)))
      findings.notes.push(`It left out the run "${label}", which is not declared as unfitted.`);
    const isLastResort = findings.inputs.length === 0;
    if (isLastResort) await addSignal(context, lastResort(context.dataset, choices), findings);
    const { inputs, details, notes } = findings;
    if (inputs.length === 0)
      throw new LabError(
        "unavailable",
        `There is nothing to predict from. Definitions, frequencies, a corpus or imported scores serve without any model.\n${notes.join("\n")}`,
      );

    const scores = new Map<CompoundAspect, Scores>();
    const used = new Set<string>();
    for (const aspect of COMPOUND_ASPECTS) {
      const combined = combine(
        inputs.map(({ scores: own, ...input }) => ({
          ...input,
          scores:
            aspect === "phrase" && own.phrase.size === 0 ? phraseFrom(own.modifier, own.head) : own[aspect],
        })),
      );
      scores.set(aspect, combined.scores);
      for (const name of combined.shares.keys()) used.add(name);
      details[`${aspect} weights`] = [...combined.shares]
        .map(([name, share]) => `${name} ${formatDecimal(share)}`)
        .join(", ");
    }
    const disagreeing = inputs.filter(({ name }) => !used.has(name));
    return {
      ...scoresFrom(scores, "None of the inputs scores it."),
      provenance: {
        caveat: [
          ...warnOfShortList(context.compounds.length),
          isLastResort ? LAST_RESORT_CAVEAT : RECIPE_CAVEAT,
        ].join(" "),
        account: [
          `It used ${[...used].join(", ")}.`,
          ...disagreeing.map(({ name }) => `It left out ${name}, for disagreeing with the rest.`),
          ...notes,
        ],
        runsRead,
        details,
      },
    };
  },
});

function warnOfShortList(compounds: number): string[] {
  if (compounds >= SHORT_LIST) return [];
  const worth = compounds === 1 ? "always gets 0.5" : "says little";
  return [
    `Its scores are ranks within the list, and a list of ${plural(compounds, "compound")} ${worth}. Add compounds to compare with.`,
  ];
}

async function addSignal(
  context: RunContext,
  signal: Signal,
  { inputs, details, notes }: Findings,
): Promise<void> {
  const { name, part } = signal;
  const { result, obstacles } = await computeSignal(context, signal);
  if (!result) return void notes.push(`It left out ${name}. ${obstacles.join(" ")}`);
  const { model, revision, details: more = {} } = result.provenance;
  const how = [result.method, model, revision, ...Object.entries(more).map((entry) => entry.join(" "))];
  details[name] = how.filter(Boolean).join(", ");
  if (obstacles.length > 0)
    notes.push(`For ${name} it fell back on ${model ?? result.method}. ${obstacles.join(" ")}`);
  const [scored, all] = [coverageOf(result.scores), context.compounds.length];
  if (scored < all)
    notes.push(`It has ${name} for only ${formatCount(scored)} of ${plural(all, "compound")}.`);
  inputs.push({ name, part, scores: result.scores });
}

function coverageOf({ modifier, head, phrase }: Record<CompoundAspect, Scores>): number {
  return Math.max(modifier.size, head.size, phrase.size);
}

/** Returns the labels of those that it added. Ranks among a few compounds cannot be set beside ranks among all. */
async function addRuns(runs: OtherRun[], compounds: number, { inputs, notes }: Findings): Promise<string[]> {
  const labels: string[] = [];
  for (const [name, members] of groupBy(runs, (run) => run.name)) {
    const all: Record<CompoundAspect, Scores>[] = [];
    for (const { id, label } of members) {
      const scores = await loadRunScores(id);
      if (2 * coverageOf(scores) < compounds) {
        notes.push(`It left out the run "${label}", for scoring under half of the compounds.`);
        continue;
      }
      all.push(scores);
      labels.push(label);
    }
    if (all.length === 0) continue;
    const averageOf = (aspect: CompoundAspect): Scores => rankAverage(all.map((run) => run[aspect]));
    const [modifier, head, phrase] = [averageOf("modifier"), averageOf("head"), averageOf("phrase")];
    inputs.push({ name, part: members[0]!.part, scores: { modifier, head, phrase } });
  }
  return labels;
}
