import { listCompounds, type ListedCompound } from "@/lib/datasets/list-compounds";
import { refuse } from "@/lib/formats/bundle";
import { spellingKey } from "@/lib/semantics/spelling";
import { quoted } from "@/lib/wording";
import type { ImportSession } from "./import-session";

/** Finds a dataset's terms and compounds by any of their spellings. */
export interface Lexicon {
  termId(text: string, at: string): number;
  compound(text: string, at: string): ListedCompound;
}

export async function loadLexicon({ tx, datasetId }: ImportSession): Promise<Lexicon> {
  const compounds = await listCompounds(datasetId, tx);
  const terms = compounds.flatMap(
    (c) =>
      [
        [c.compound, c.termId],
        [c.modifier, c.modifierId],
        [c.head, c.headId],
      ] as const,
  );
  return {
    termId: finder(new Map(terms), "term"),
    compound: finder(new Map(compounds.map((compound) => [compound.compound, compound])), "compound"),
  };
}

/** The exact spelling wins, because `China` and `china` can both be terms. */
function finder<T>(byText: Map<string, T>, kind: string): (text: string, at: string) => T {
  let byKey: Map<string, T> | undefined;
  return (text, at) =>
    byText.get(text) ??
    (byKey ??= new Map([...byText].map(([spelling, value]) => [spellingKey(spelling), value]))).get(
      spellingKey(text),
    ) ??
    refuse(at, `${quoted(text)} is not a ${kind} of this dataset.`);
}
