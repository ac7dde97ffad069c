import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { corpusFolder, getCorpus } from "@/lib/corpora/corpus";
import { refuse } from "@/lib/formats/bundle";
import { Catalogue } from "@/lib/formats/catalogue";
import { readingOptionsSchema } from "@/lib/formats/import-options";
import { readFiles } from "@/lib/formats/read-files";
import { Reading } from "@/lib/formats/reading";
import { parseInput } from "@/lib/parse-input";
import { randomToken } from "@/lib/platform/tokens";

export interface Norms {
  /** Of the file that they came from. */
  name: string;
  /** By the word in lower case. */
  values: Map<string, number>;
}

export interface NormsOptions {
  /** Such as `1-7`, where it is not 1 to 5. */
  scale?: string;
}

/** An import keeps the norms of its dataset's words only. Here no word is known yet. */
class EveryWord extends Catalogue {
  override findTerms(text: string): string[] {
    return [text];
  }
}

const normsPath = (corpusId: string): string => corpusFolder(corpusId, "norms.json");

/** Reads concreteness norms as an import would, and keeps them with the corpus in place of any before. */
export async function saveNorms(
  corpusId: string,
  name: string,
  bytes: Uint8Array,
  { scale }: NormsOptions = {},
): Promise<void> {
  const { language } = await getCorpus(corpusId);
  const options = parseInput(readingOptionsSchema, { as: "concreteness", scale });
  const file = { path: name, size: bytes.length, read: () => Promise.resolve(bytes) };
  const source = { name, isFolder: false, files: [file] };
  const { concreteness } = await readFiles([source], options, () => new Reading(language, new EveryWord()));
  if (concreteness.length === 0) refuse(name, "the file holds no concreteness norms.");

  // Mining finds common nouns, so `china` goes before `China`.
  const hasCapital = (word: string): number => Number(word !== word.toLowerCase());
  const values = new Map<string, number>();
  for (const { term, value } of concreteness.sort((a, b) => hasCapital(a.term) - hasCapital(b.term)))
    if (!values.has(term.toLowerCase())) values.set(term.toLowerCase(), value);

  await mkdir(corpusFolder(corpusId), { recursive: true });
  const draft = `${normsPath(corpusId)}.${randomToken(6)}`;
  await writeFile(draft, JSON.stringify([name, [...values]]), { flush: true });
  await rename(draft, normsPath(corpusId));
}

export async function loadNorms(corpusId: string): Promise<Norms | null> {
  if (!existsSync(normsPath(corpusId))) return null;
  const [name, entries] = JSON.parse(await readFile(normsPath(corpusId), "utf8")) as [
    string,
    [string, number][],
  ];
  return { name, values: new Map(entries) };
}
