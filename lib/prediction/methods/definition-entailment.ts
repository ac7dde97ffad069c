import { z } from "zod";
import type { ListedCompound } from "@/lib/datasets/list-compounds";
import { queueFor } from "@/lib/generation/check-model";
import { modelField } from "@/lib/generation/model-field";
import { fillPrompt } from "@/lib/generation/prompts";
import { loadTemplates } from "@/lib/generation/templates";
import { jsonCodec, throughCache } from "@/lib/jobs/through-cache";
import { isFailure, type Outcome, type WeighedAnswer } from "@/lib/models/back-ends";
import { db } from "@/lib/platform/database";
import { type ConstituentRole, ROLES_IN_COMPOUND } from "@/lib/semantics/vocabulary";
import { mean } from "@/lib/stats/moments";
import { loadDefinitions, NO_COMPOUND_DEFINITION, requireDefinitions } from "../definitions";
import { provenanceOf } from "../embedding-method";
import { defineMethod } from "../method";

export const definitionEntailment = defineMethod({
  name: "definition-entailment",
  summary:
    "How surely a chat model finds that the compound's definitions entail the constituent: the share of yes in yes and no.",
  parameters: z.strictObject({
    model: modelField("chat", "Model", "A chat model on the hub or in a folder, or server:NAME."),
  }),
  queue: ({ model }) => queueFor([model]),
  countCalls: async ({ id }) =>
    ROLES_IN_COMPOUND.length *
    (await db().definition.count({ where: { term: { datasetId: id, compound: { isNot: null } } } })),
  check: requireDefinitions,
  readsSteps: () => ["definitions"],
  readInputs: async (dataset) => ({
    template: (await loadTemplates(dataset.id)).entailment,
    definitions: await loadDefinitions(dataset),
  }),

  async run({ dataset, compounds, models, report }, { model }, { template, ...inputs }) {
    const definitions = new Map(inputs.definitions);
    const promptsOf = (compound: ListedCompound, role: ConstituentRole): string[] =>
      (definitions.get(compound.termId) ?? []).map((definition) =>
        fillPrompt(template, dataset.language, { definition, constituent: compound[role] }),
      );
    const prompts = compounds.flatMap((compound) =>
      ROLES_IN_COMPOUND.flatMap((role) => promptsOf(compound, role)),
    );

    const chat = await models.chat(model);
    const { outcomes } = await throughCache({
      scope: ["entailment", chat.revision],
      inputs: prompts,
      batchSize: chat.batchSize,
      codec: jsonCodec<number>(),
      onProgress: (share) => report("Asking", share),
      compute: async (texts) =>
        (
          await chat.weighAnswers(
            texts.map((text) => ({ text })),
            ["yes", "no"],
          )
        ).map(shareOfYes),
    });
    const answers = new Map(prompts.map((prompt, index) => [prompt, outcomes[index]!]));
    return {
      aspects: ROLES_IN_COMPOUND,
      score(compound, aspect) {
        const own = promptsOf(compound, aspect as ConstituentRole).map((prompt) => answers.get(prompt)!);
        const shares = own.filter((answer) => typeof answer === "number");
        if (shares.length > 0) return mean(shares);
        return isFailure(own[0]) ? { missing: own[0].failed } : NO_COMPOUND_DEFINITION;
      },
      provenance: { ...provenanceOf(chat), details: { "prompt version": template.version } },
    };
  },
});

/** Without log-probabilities, the word that the model wrote counts in full. */
function shareOfYes(answer: Outcome<WeighedAnswer>): Outcome<number> {
  if (isFailure(answer)) return answer;
  const [yes = 0, no = 0] =
    answer.probabilities ?? [/^\W*yes\b/i, /^\W*no\b/i].map((word) => Number(word.test(answer.text)));
  return yes + no > 0 ? yes / (yes + no) : { failed: "The reply was neither yes nor no." };
}
