// A term is exhausted when the chat model has had all of its attempts and the term still lacks definitions.
// Repeating the request would give every run that reads definitions a new version on each Generate.
import { inBatches } from "@/lib/in-batches";
import { KEYS_PER_QUERY } from "@/lib/jobs/through-cache";
import { db } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";
import { DEFINITIONS_PER_TERM } from "./ask-for-definitions";
import type { HeldTerm } from "./materials";
import { fillPrompt } from "./prompts";
import type { Situation } from "./steps/step";

type RequestContext = Pick<Situation, "dataset" | "settings" | "templates">;
export type DefinedTerm = Pick<HeldTerm, "text" | "definitions">;

/** The key changes with the model, seed, prompt or definitions, so any of these permits new attempts. */
function buildCacheKey(
  { dataset, settings, templates }: RequestContext,
  { text, definitions }: DefinedTerm,
): string {
  const prompt = fillPrompt(templates.definitions, dataset.language, { term: text });
  return sha256(JSON.stringify(["exhausted term", settings.chatModel, settings.seed, prompt, definitions]));
}

export async function markExhaustedTerms(context: RequestContext, terms: DefinedTerm[]): Promise<void> {
  await db().cachedResult.createMany({
    data: terms.map((term) => ({ key: buildCacheKey(context, term), value: new Uint8Array() })),
    skipDuplicates: true,
  });
}

export async function findExhaustedTermIds(context: RequestContext, terms: HeldTerm[]): Promise<Set<number>> {
  const termIds = new Set<number>();
  const incompleteTerms = terms.filter(({ definitions }) => definitions.length < DEFINITIONS_PER_TERM);
  for (const batch of inBatches(incompleteTerms, KEYS_PER_QUERY)) {
    const idByKey = new Map(batch.map((term) => [buildCacheKey(context, term), term.id]));
    for (const { key } of await db().cachedResult.findMany({ where: { key: { in: [...idByKey.keys()] } } }))
      termIds.add(idByKey.get(key)!);
  }
  return termIds;
}
