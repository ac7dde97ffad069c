import { z } from "zod";
import type { Dataset } from "@/lib/datasets/find-dataset";
import { modelDeparture } from "@/lib/generation/departures";
import { embedTexts } from "@/lib/generation/embed";
import { modelField, WHERE_MODELS_ARE } from "@/lib/generation/model-field";
import { DEFAULT_TEXT_MODEL } from "@/lib/models/catalogue";
import type { TextOptions } from "@/lib/models/onnx/encoders/load-text-encoder";
import { requireDefinitions } from "../definitions";
import { loadTerms, provenanceOf, scoreOutcomes } from "../embedding-method";
import { defineMethod, type MethodResult, type RunContext } from "../method";
import { type Composing, COMPOSITION_PARAMETERS } from "../vector-space";

interface TermText {
  termId: number;
  text: string;
}

async function loadTexts(dataset: Dataset, input: "term" | "definition"): Promise<TermText[]> {
  return (await loadTerms(dataset)).flatMap(({ id: termId, text: term, definitions }) => {
    const text = input === "term" ? term : definitions[0];
    return text === undefined ? [] : { termId, text };
  });
}

async function embedAndScore(
  { models, report }: RunContext,
  { model, layer, pooling, ...composing }: { model: string } & TextOptions & Composing,
  texts: TermText[],
): Promise<MethodResult> {
  const encoder = await models.text(model, { layer, pooling });
  const vectors = await embedTexts(
    encoder,
    [layer, pooling],
    texts.map(({ text }) => text),
    (share) => report("Embedding texts", share),
  );
  return { ...scoreOutcomes(texts, vectors, composing, "definition"), provenance: provenanceOf(encoder) };
}

export const definitionSimilarity = defineMethod({
  name: "definition-similarity",
  summary: "The cosine between sentence embeddings of the compound's and the constituent's first definition.",
  parameters: z.strictObject({
    model: modelField("text", "Model", `A sentence encoder. ${WHERE_MODELS_ARE}`, DEFAULT_TEXT_MODEL),
    ...COMPOSITION_PARAMETERS,
  }),
  check: requireDefinitions,
  readsSteps: () => ["definitions"],
  readInputs: (dataset) => loadTexts(dataset, "definition"),
  run: (context, parameters, texts) => embedAndScore(context, { ...parameters, pooling: "mean" }, texts),
});

export const bert = defineMethod({
  name: "bert",
  summary: "The cosine between a BERT-style encoder's vectors for the compound and the constituent.",
  parameters: z.strictObject({
    model: modelField("text", "Model", `BERT, RoBERTa, XLM-R, DistilBERT or MPNet. ${WHERE_MODELS_ARE}`),
    input: z
      .enum(["term", "definition"])
      .default("term")
      .meta({ title: "Input", description: "The bare term, or its first definition." }),
    layer: z
      .int()
      .min(0)
      .max(200)
      .optional()
      .meta({ title: "Layer", description: "0 is the embeddings. Without it, the last." }),
    pooling: z
      .enum(["mean", "cls"])
      .default("mean")
      .meta({ title: "Pooling", description: "The mean of all tokens, or the first token." }),
    ...COMPOSITION_PARAMETERS,
  }),
  check: (dataset, { input }) => (input === "definition" ? requireDefinitions(dataset) : Promise.resolve()),
  readsSteps: ({ input }) => (input === "definition" ? ["definitions"] : []),
  readInputs: (dataset, { input }) => loadTexts(dataset, input),

  async run(context, parameters, texts) {
    const result = await embedAndScore(context, parameters, texts);
    const departures = [
      ...(await modelDeparture(parameters.model, "bert-base-uncased")),
      "The paper's mean leaves out the opening and closing tokens.",
    ];
    return { ...result, provenance: { ...result.provenance, departures } };
  },
});
