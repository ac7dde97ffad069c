import { z } from "zod";
import type { ListedCompound } from "@/lib/datasets/list-compounds";
import { modelField, WHERE_MODELS_ARE } from "@/lib/generation/model-field";
import { centroidOf } from "@/lib/semantics/composition";
import { cosine } from "@/lib/semantics/similarity";
import { type ConstituentRole, ROLES_IN_COMPOUND } from "@/lib/semantics/vocabulary";
import { loadDefinitions, NO_COMPOUND_DEFINITION, requireDefinitions } from "../definitions";
import { compareWithWords, embedByText } from "../embed-meanings";
import { defineMethod, scoresFrom } from "../method";
import { termIdOf } from "../vector-space";

export const definitionSenses = defineMethod({
  name: "definition-senses",
  summary:
    "The cosine between the mean embedding of all the compound's definitions and the constituent or its senses.",
  parameters: z.strictObject({
    model: modelField("text", "Model", `A sentence encoder. ${WHERE_MODELS_ARE}`),
    against: z.enum(["centred-word", "word", "all", "best"]).default("centred-word").meta({
      title: "Against",
      description:
        "The bare constituent, with or without centring; the mean of its definitions; or the one that matches best.",
    }),
  }),
  check: requireDefinitions,
  readsSteps: () => ["definitions"],
  readInputs: loadDefinitions,

  async run(context, { model, against }, inputs) {
    const definitions = new Map(inputs);
    const defined = context.compounds.filter(({ termId }) => definitions.has(termId));
    const sensesOf = (compound: ListedCompound, role: ConstituentRole): string[] =>
      against === "all" || against === "best"
        ? (definitions.get(termIdOf(compound, role)) ?? [])
        : [compound[role]];
    const { vectorOf, provenance } = await embedByText(
      context,
      model,
      defined.flatMap((compound) => [
        ...definitions.get(compound.termId)!,
        ...ROLES_IN_COMPOUND.flatMap((role) => sensesOf(compound, role)),
      ]),
    );
    const meaningOf = ({ termId }: ListedCompound): Float32Array =>
      centroidOf(definitions.get(termId)!.map(vectorOf));

    if (against === "centred-word") {
      const scores = compareWithWords(
        defined.map((compound) => [compound, meaningOf(compound)]),
        vectorOf,
      );
      return { ...scoresFrom(scores, NO_COMPOUND_DEFINITION.missing), provenance };
    }
    return {
      aspects: ROLES_IN_COMPOUND,
      score(compound, aspect) {
        if (!definitions.has(compound.termId)) return NO_COMPOUND_DEFINITION;
        const senses = sensesOf(compound, aspect as ConstituentRole).map(vectorOf);
        if (senses.length === 0) return { missing: `The ${aspect} has no definition.` };
        const meaning = meaningOf(compound);
        const candidates = against === "best" ? senses : [centroidOf(senses)];
        return Math.max(...candidates.map((sense) => cosine(meaning, sense) ?? NaN));
      },
      provenance,
    };
  },
});
