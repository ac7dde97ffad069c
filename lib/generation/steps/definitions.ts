import { noteChange } from "@/lib/datasets/activity-stamp";
import { groupBy } from "@/lib/group-by";
import { inBatches } from "@/lib/in-batches";
import { jsonCodec, throughCache } from "@/lib/jobs/through-cache";
import { isFailure } from "@/lib/models/back-ends";
import { db } from "@/lib/platform/database";
import { askForDefinitions, DEFINITIONS_PER_TERM } from "../ask-for-definitions";
import { modelDeparture, OWN_WORDING, templateDeparture } from "../departures";
import { type DefinedTerm, markExhaustedTerms } from "../exhausted-terms";
import { fillPrompt } from "../prompts";
import { changeDefinitions, haveTexts } from "../store-definitions";
import { defineStep, type Task } from "./step";

const NO_USABLE_DEFINITION =
  "The chat model wrote no usable definition. Enter one, or change the model, seed or prompt.";

export interface DefinitionTask extends Task {
  /** The definitions that stay. The others are retired once new ones are there. */
  kept: string[];
}

export const definitionsStep = defineStep<DefinitionTask>({
  name: "definitions",
  title: "Definitions",
  unit: "term",
  modelKind: "chat",
  prompt: "definitions",
  reads: [],

  findWork({ terms, settings, exhaustedTermIds }) {
    const tasks = terms
      .filter(({ id, definitions }) => definitions.length < DEFINITIONS_PER_TERM && !exhaustedTermIds.has(id))
      .map((term) => ({ term, model: settings.chatModel, calls: 1, kept: term.definitions }));
    const lacking = terms
      .filter(({ id, definitions }) => definitions.length === 0 && exhaustedTermIds.has(id))
      .map((term) => ({ term, reason: NO_USABLE_DEFINITION }));
    return { tasks, upToDate: terms.length - tasks.length - lacking.length, lacking };
  },

  imagine(tasks) {
    for (const { term } of tasks) term.definitions = [...term.definitions, `to be written for ${term.id}`];
  },

  async run({ dataset, settings, templates, terms, models, report, log, used, failed }, tasks) {
    const chat = await models.chat(settings.chatModel);
    await used(chat);
    const source = `${chat.name}, prompt version ${templates.definitions.version}`;
    const exhaustedTerms: DefinedTerm[] = [];
    let hasAnyResult = terms.length > tasks.length;
    let done = 0;
    for (const batch of inBatches(tasks, chat.batchSize)) {
      report("Writing definitions", done / tasks.length);
      const retired = groupBy(
        await db().retiredDefinition.findMany({
          where: { termId: { in: batch.map(({ term }) => term.id) } },
          orderBy: { id: "asc" },
        }),
        ({ termId }) => termId,
      );
      const { outcomes } = await throughCache({
        scope: ["definitions", chat.revision],
        inputs: batch.map(({ term: { id, text: term }, kept }) => ({
          ...{ term, kept, seed: settings.seed },
          retired: retired.get(id)?.map(({ text }) => text),
          prompt: fillPrompt(templates.definitions, dataset.language, { term }),
        })),
        batchSize: chat.batchSize,
        codec: jsonCodec<string[]>(),
        compute: (requests) =>
          askForDefinitions(chat, requests, (text, definitions) =>
            exhaustedTerms.push({ text, definitions }),
          ),
      });
      for (const [index, task] of batch.entries()) {
        const [{ term, kept }, texts] = [task, outcomes[index]!];
        if (isFailure(texts)) {
          await failed(task, texts.failed);
          continue;
        }
        const isStored = await db().$transaction((tx) =>
          changeDefinitions(tx, term.id, (present) =>
            haveTexts(present, term.definitions)
              ? [
                  ...present.filter(({ text }) => kept.includes(text)),
                  ...texts.map((text) => ({ text, source })),
                ]
              : null,
          ),
        );
        hasAnyResult = true;
        const count = kept.length + texts.length;
        if (!isStored) await log(`${term.text}: its definitions were edited meanwhile, and stay.`);
        else if (count < DEFINITIONS_PER_TERM)
          await log(`${term.text}: only ${count} of ${DEFINITIONS_PER_TERM} definitions were usable.`);
      }
      await noteChange(db(), dataset.id);
      done += batch.length;
    }
    // No result for any term points to a misconfigured server, and Retry has to request every term again.
    if (hasAnyResult) await markExhaustedTerms({ dataset, settings, templates }, exhaustedTerms);
  },

  departures: async ({ settings, templates }) => [
    ...(await modelDeparture(settings.chatModel, "GPT-4o")),
    OWN_WORDING,
    ...templateDeparture(templates.definitions),
  ],
});
