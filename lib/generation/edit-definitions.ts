import { z } from "zod";
import { withDatasetLock } from "@/lib/datasets/change-dataset";
import { LabError } from "@/lib/errors";
import { requiredText } from "@/lib/free-text";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { wordingKey } from "@/lib/semantics/definition-list";
import { changeDefinitions, haveTexts, type SourcedDefinition } from "./store-definitions";

/** A source is published with its definition, so it names no member. */
const EDITED = "Edited in the lab";

const editSchema = z.object({
  /** What the editor was looking at. */
  before: z.array(z.string()),
  /** In order. The first prompts the picture. */
  definitions: z.array(requiredText(2000).transform((text) => text.replace(/\s+/g, " "))).max(100),
});

export async function requireTerm(datasetId: string, termId: number): Promise<{ text: string }> {
  const term = await db().term.findFirst({ where: { id: termId, datasetId } });
  if (!term) throw new LabError("not-found", "There is no such term.");
  return term;
}

/** Rewords, adds, removes or reorders a term's definitions. One that comes back keeps its first source. */
export async function editDefinitions(datasetId: string, termId: number, input: unknown): Promise<void> {
  const { before, definitions } = parseInput(editSchema, input);
  if (new Set(definitions.map(wordingKey)).size < definitions.length)
    throw new LabError("invalid", "Two of the definitions are the same.");
  await requireTerm(datasetId, termId);
  const earlier = await listRetiredDefinitions(termId);
  await withDatasetLock(datasetId, (tx) =>
    changeDefinitions(tx, termId, (present) => {
      if (!haveTexts(present, before))
        throw new LabError(
          "conflict",
          "These definitions have changed meanwhile. Copy your text and reload the page.",
        );
      const known = [...present, ...earlier];
      return definitions.map((text) => known.find((one) => one.text === text) ?? { text, source: EDITED });
    }),
  );
}

/** Newest first. */
export function listRetiredDefinitions(termId: number): Promise<SourcedDefinition[]> {
  return db().retiredDefinition.findMany({
    where: { termId },
    orderBy: { id: "desc" },
    select: { text: true, source: true },
  });
}
