import { z } from "zod";
import { LabError } from "@/lib/errors";
import { loadSweeps, stepsOf, sweepOf, TERMS_WITH_SWEEPS_AT_ONCE } from "@/lib/generation/materials";
import { inBatches } from "@/lib/in-batches";
import { nameSchema } from "@/lib/name-schema";
import { db } from "@/lib/platform/database";
import { denoisingScore, type SweepStep } from "@/lib/semantics/denoising";
import {
  CLIP_SCORE,
  IMAGE_METRICS,
  IMAGE_SCORE_TITLES,
  ROLES_IN_COMPOUND,
  VQA_SCORE,
} from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import { defineMethod } from "../method";
import {
  choosePickStudies,
  isPickScore,
  PICK_SCORES,
  type PickInputs,
  readPicks,
  scorePicks,
} from "./denoising-by-picks";

type ScoredSweeps = (readonly [key: string, steps: SweepStep[] | null])[];

export const denoising = defineMethod({
  name: "denoising",
  summary:
    "1 − the smallest strength at which a sweep from the constituent's picture reaches its highest image score, or at which raters first see the compound.",
  parameters: z.strictObject({
    score: z
      .enum([...IMAGE_METRICS, ...PICK_SCORES])
      .default(VQA_SCORE)
      .meta({
        title: "Image score",
        description:
          "vqa puts the definition before the question, as ComposiGen does; vqa-bare asks about the term alone; clip is CLIPScore; picks is the median of people's picks, and simulated-picks that of simulated raters'.",
      }),
    study: nameSchema
      .optional()
      .meta({ title: "Study", description: "For picks: only this study's. Without it, all are pooled." }),
  }),
  defaultLabel: ({ score }) => (isPickScore(score) ? `denoising-${score}` : "denoising"),

  async check(dataset, { score, study }) {
    if (isPickScore(score)) return void (await choosePickStudies(dataset, score, study));
    if (study !== undefined)
      throw new LabError("invalid", "A study can be named only where the score is picks or simulated-picks.");
    const { id, name } = dataset;
    if (
      await db().imageScore.findFirst({
        where: { metric: score, image: { strength: { not: null }, term: { datasetId: id } } },
      })
    )
      return;
    throw new LabError(
      "invalid",
      `The dataset ${quoted(name)} has no strength sweeps scored by ${IMAGE_SCORE_TITLES[score]}. Generate or import some first.`,
    );
  },

  readsSteps: ({ score }) =>
    isPickScore(score) ? [] : ["sweeps", score === CLIP_SCORE ? "clip-score" : score],

  async readInputs(dataset, { score, study }): Promise<PickInputs | ScoredSweeps> {
    if (isPickScore(score)) return readPicks(await choosePickStudies(dataset, score, study));
    const compounds = await db().$queryRaw<{ termId: number }[]>`
      SELECT "termId" FROM "Compound" WHERE "datasetId" = ${dataset.id} ORDER BY "termId"`;
    const scored: ScoredSweeps = [];
    for (const termIds of inBatches(
      compounds.map(({ termId }) => termId),
      TERMS_WITH_SWEEPS_AT_ONCE,
    )) {
      const sweeps = await loadSweeps(termIds);
      for (const termId of termIds) {
        const pictures = sweeps.get(termId) ?? [];
        for (const role of ROLES_IN_COMPOUND)
          scored.push([`${termId} ${role}`, stepsOf(sweepOf({ pictures }, role), score)]);
      }
    }
    return scored;
  },

  run(_context, { score }, inputs) {
    if (isPickScore(score)) return scorePicks(score, inputs as PickInputs);
    const sweeps = new Map(inputs as ScoredSweeps);
    return {
      aspects: ROLES_IN_COMPOUND,
      provenance: {
        departures:
          score === VQA_SCORE
            ? []
            : [`The score is ${IMAGE_SCORE_TITLES[score]}, not ${IMAGE_SCORE_TITLES[VQA_SCORE]}.`],
      },
      score({ termId }, aspect) {
        const steps = sweeps.get(`${termId} ${aspect}`);
        if (steps === null) return { missing: `The sweep from the ${aspect} is only partly scored.` };
        return denoisingScore(steps ?? []) ?? { missing: `There is no scored sweep from the ${aspect}.` };
      },
    };
  },
});
