import { existsSync } from "node:fs";
import { getCorpus } from "@/lib/corpora/corpus";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import {
  type Candidate,
  CandidateFilter,
  type CutOffs,
  cutOffsSchema,
  type Funnel,
} from "@/lib/semantics/candidates";
import { formatCount } from "@/lib/wording";
import { BIGRAM_FILES, readBigramFile } from "./bigram-files";
import { loadNorms } from "./norms";
import { bigramFolder } from "./start-mining";

/** The picker holds them all, in the browser too. ComposiGen chose from 26,800. */
const MOST_CANDIDATES = 100_000;

export interface Candidates {
  cutOffs: CutOffs;
  funnel: Funnel;
  candidates: Candidate[];
}

/** Applies the corpus's norms and these cut-offs to its counted bigrams. */
export async function listCandidates(corpusId: string, wanted: unknown): Promise<Candidates> {
  const cutOffs = parseInput(cutOffsSchema, wanted);
  const folder = bigramFolder(await getCorpus(corpusId));
  if (!existsSync(folder))
    throw new LabError("conflict", "This corpus's noun pairs have not been counted yet.");
  const norms = await loadNorms(corpusId);
  if (!norms) throw new LabError("conflict", "This corpus has no concreteness norms yet.");

  const filter = new CandidateFilter(norms.values, cutOffs);
  for (let file = 0; file < BIGRAM_FILES; file++)
    await readBigramFile(folder, file, cutOffs.minFrequency, (bigram) => {
      filter.add(bigram);
      if (filter.funnel.categorised > MOST_CANDIDATES)
        throw new LabError(
          "too-large",
          `These cut-offs leave more than ${formatCount(MOST_CANDIDATES)} candidates. Raise the minimum frequency.`,
        );
    });
  return { cutOffs, candidates: filter.finish(), funnel: filter.funnel };
}
