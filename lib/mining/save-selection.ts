import { z } from "zod";
import { getCorpus } from "@/lib/corpora/corpus";
import { LabError } from "@/lib/errors";
import { emptyBundle } from "@/lib/formats/bundle";
import { storeBundle } from "@/lib/importing/store-bundle";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { type Candidate, compoundOf } from "@/lib/semantics/candidates";
import { spellingKey } from "@/lib/semantics/spelling";
import { quoted } from "@/lib/wording";
import { listCandidates } from "./list-candidates";

const selectionSchema = z.object({
  dataset: nameSchema,
  cutOffs: z.unknown(),
  compounds: z.array(z.string()).min(1, "choose at least one"),
});

/** Makes a new dataset of the chosen candidates, with their frequencies, categories and concreteness. */
export async function saveSelection(
  corpusId: string,
  request: unknown,
  actor?: string,
): Promise<{ id: string; name: string }> {
  const { dataset: name, cutOffs, compounds } = parseInput(selectionSchema, request);
  await requireNewDataset(name);
  const corpus = await getCorpus(corpusId);
  const chosen = findCandidates((await listCandidates(corpusId, cutOffs)).candidates, compounds);
  const norms = new Map(
    chosen.flatMap(
      (c) =>
        [
          [c.modifier, c.modifierConcreteness],
          [c.head, c.headConcreteness],
        ] as const,
    ),
  );
  const at = `the corpus ${quoted(corpus.name)}`;
  const { dataset } = await storeBundle(
    { name, language: corpus.language },
    {
      ...emptyBundle(),
      compounds: chosen.map(({ modifier, head, category, frequency }) => ({
        ...{ at, modifier, head, category, frequency },
        compound: compoundOf({ modifier, head }),
        example: null,
      })),
      concreteness: [...norms].map(([term, value]) => ({ at, term, value })),
    },
    { origin: { kind: "mining", actor, options: { corpus: corpus.name, cutOffs } } },
  );
  return dataset;
}

export async function requireNewDataset(name: string): Promise<void> {
  if (await db().dataset.findUnique({ where: { name: parseInput(nameSchema, name) } }))
    throw new LabError("conflict", `There is a dataset named ${quoted(name)} already. Choose another name.`);
}

/** Each once, in the order in which they are named. */
export function findCandidates(candidates: Candidate[], compounds: string[]): Candidate[] {
  const byText = new Map(candidates.map((candidate) => [compoundOf(candidate), candidate]));
  return [...new Set(compounds.map(spellingKey))].map((text) => {
    const candidate = byText.get(text);
    if (!candidate)
      throw new LabError("invalid", `${quoted(text)} is not among the candidates at these cut-offs.`);
    return candidate;
  });
}
