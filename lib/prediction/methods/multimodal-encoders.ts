import { z } from "zod";
import type { Dataset } from "@/lib/datasets/find-dataset";
import { modelDeparture } from "@/lib/generation/departures";
import { embedPairs, embedPictures, embedTexts } from "@/lib/generation/embed";
import { modelField, WHERE_MODELS_ARE } from "@/lib/generation/model-field";
import { isFailure } from "@/lib/models/back-ends";
import { toUnitLength } from "@/lib/semantics/composition";
import { fuseVectors } from "@/lib/semantics/fusion";
import { requireDefinitions } from "../definitions";
import { loadPictured, provenanceOf, requirePictures, scoreOutcomes } from "../embedding-method";
import { defineMethod } from "../method";
import { COMPOSITION_PARAMETERS } from "../vector-space";

const LACKING = "definition or no picture";

async function requireBoth(dataset: Dataset): Promise<void> {
  await requireDefinitions(dataset);
  await requirePictures(dataset);
}

async function loadPairs(dataset: Dataset): Promise<{ termId: number; blobHash: string; text: string }[]> {
  return (await loadPictured(dataset)).flatMap(({ text, ...rest }) =>
    text === undefined ? [] : { ...rest, text },
  );
}

export const clip = defineMethod({
  name: "clip",
  summary:
    "The cosine between the means of CLIP's unit vectors of each term's first definition and its picture.",
  parameters: z.strictObject({
    model: modelField("clip", "Model", WHERE_MODELS_ARE),
    ...COMPOSITION_PARAMETERS,
  }),
  check: requireBoth,
  readsSteps: () => ["definitions", "pictures"],
  readInputs: loadPairs,

  async run({ models, report }, { model, ...composing }, pairs) {
    const encoder = await models.clip(model);
    const texts = await embedTexts(
      encoder,
      "clip",
      pairs.map(({ text }) => text),
      (share) => report("Embedding definitions", share),
    );
    const pictures = await embedPictures(
      encoder,
      "clip",
      pairs.map(({ blobHash }) => blobHash),
      (share) => report("Embedding pictures", share),
    );
    const vectors = pictures.map((picture, index) =>
      isFailure(picture)
        ? picture
        : fuseVectors(toUnitLength(texts[index]!), toUnitLength(picture), "mean", 0.5),
    );
    return {
      ...scoreOutcomes(pairs, vectors, composing, LACKING),
      provenance: {
        ...provenanceOf(encoder),
        departures: await modelDeparture(model, "openai/clip-vit-base-patch16"),
      },
    };
  },
});

export const flava = defineMethod({
  name: "flava",
  summary:
    "The cosine between the means of FLAVA's first multimodal layer over each term's first definition and its picture.",
  parameters: z.strictObject({
    model: modelField("flava", "Model", WHERE_MODELS_ARE),
    ...COMPOSITION_PARAMETERS,
  }),
  check: requireBoth,
  readsSteps: () => ["definitions", "pictures"],
  readInputs: loadPairs,

  async run({ models, report }, { model, ...composing }, pairs) {
    const encoder = await models.flava(model);
    const inputs = pairs.map(({ text, blobHash }) => ({ text, blobHash }));
    const vectors = await embedPairs(encoder, inputs, (share) =>
      report("Embedding definitions with pictures", share),
    );
    return {
      ...scoreOutcomes(pairs, vectors, composing, LACKING),
      provenance: {
        ...provenanceOf(encoder),
        departures: await modelDeparture(model, "facebook/flava-full"),
      },
    };
  },
});
