import { z } from "zod";
import { sparseCosine } from "@/lib/semantics/similarity";
import { tfIdfVectors } from "@/lib/semantics/tf-idf";
import { compareDefinitions, loadDefinitions, requireDefinitions } from "../definitions";
import { defineMethod } from "../method";

export const definitionOverlap = defineMethod({
  name: "definition-overlap",
  summary:
    "How far the compound's and the constituent's definitions use the same words: the cosine of their tf-idf vectors. Needs no model.",
  parameters: z.strictObject({}),
  check: requireDefinitions,
  readsSteps: () => ["definitions"],
  readInputs: loadDefinitions,

  run({ dataset }, _parameters, definitions) {
    const vectors = tfIdfVectors(
      definitions.map(([, texts]) => texts.join(" ")),
      dataset.language,
    );
    return compareDefinitions(
      new Map(definitions.map(([termId], index) => [termId, vectors[index]!])),
      sparseCosine,
    );
  },
});
