import { z } from "zod";
import { mentions } from "@/lib/semantics/mention";
import { ROLES_IN_COMPOUND } from "@/lib/semantics/vocabulary";
import { loadDefinitions, NO_COMPOUND_DEFINITION, requireDefinitions } from "../definitions";
import { defineMethod } from "../method";

export const constituentMention = defineMethod({
  name: "constituent-mention",
  summary: "The share of the compound's definitions that use the constituent itself. Needs no model.",
  parameters: z.strictObject({}),
  check: requireDefinitions,
  readsSteps: () => ["definitions"],
  readInputs: loadDefinitions,

  run(_context, _parameters, inputs) {
    const definitions = new Map(inputs);
    return {
      aspects: ROLES_IN_COMPOUND,
      score: ({ termId, compound, modifier, head }, aspect) => {
        const texts = definitions.get(termId);
        if (!texts) return NO_COMPOUND_DEFINITION;
        return (
          texts.filter((text) => mentions(text, aspect === "head" ? head : modifier, compound)).length /
          texts.length
        );
      },
    };
  },
});
