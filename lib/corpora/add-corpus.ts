import { randomUUID } from "node:crypto";
import { realpath } from "node:fs/promises";
import { sep } from "node:path";
import { z } from "zod";
import { languageSchema } from "@/lib/datasets/language-schema";
import { LabError } from "@/lib/errors";
import { addJob, withNewJobs } from "@/lib/jobs/add-job";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { homePath } from "@/lib/platform/config";
import { db, lockName, type Transaction } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";
import type { Corpus, Shard } from "./corpus";
import { planShards } from "./plan-shards";
import { queueShardWork, type ShardWork } from "./shard-work";

export const CHECK_PART = "check-corpus-part";
export const FINISH_CHECK = "check-corpus";

export const newCorpusSchema = z.object({
  name: nameSchema,
  language: languageSchema.default("en"),
  skipMalformed: z.boolean().default(false),
});

export interface AddedCorpus {
  id: string;
  /** The corpus can be used once this job has finished. */
  jobId: string;
}

/** Registers files where they lie. For the command line only: it reads any path. */
export async function addCorpus(
  paths: string[],
  request: unknown,
  shardBytes?: number,
): Promise<AddedCorpus> {
  const settings = parseInput(newCorpusSchema, request);
  await requireFreeName(db(), settings.name);
  const shards = await planShards(paths, shardBytes);
  const ownFolder = await realpath(homePath("corpora")).catch(() => undefined);
  const inside = ownFolder && shards.find(({ path }) => path.startsWith(ownFolder + sep));
  if (inside)
    throw new LabError(
      "invalid",
      `${inside.name} lies in ${ownFolder}, whose contents go when a corpus is removed. Move it elsewhere first.`,
    );
  return storeCorpus({ id: randomUUID(), isUploaded: false }, settings, shards);
}

export function storeCorpus(
  { id, isUploaded }: Pick<Corpus, "id" | "isUploaded">,
  { name, language, skipMalformed }: z.output<typeof newCorpusSchema>,
  shards: Shard[],
): Promise<AddedCorpus> {
  const allHave = (column: "lemma" | "tag" | "head"): boolean =>
    shards.every(({ layout }) => layout[column] !== undefined);
  return withNewJobs(async (tx) => {
    await lockName(tx, "corpus names");
    await requireFreeName(tx, name);
    const corpus = await tx.corpus.create({
      data: {
        ...{ id, name, language, isUploaded, shards, format: shards[0]!.layout.format },
        ...{ hasLemmas: allHave("lemma"), hasTags: allHave("tag"), hasParse: allHave("head") },
      },
    });
    const jobId = await addJob(tx, {
      ...{ kind: FINISH_CHECK, title: `Add the corpus ${name}`, queue: "cpu" },
      payload: { corpusId: id, skipMalformed },
      needs: await queueShardWork(tx, checkWork(corpus, skipMalformed)),
    });
    return { id, jobId };
  });
}

export function checkWork(corpus: Corpus, skipMalformed: boolean): ShardWork {
  return { corpus, kind: CHECK_PART, title: "Check", options: { skipMalformed } };
}

export async function requireFreeName(tx: Transaction, name: string): Promise<void> {
  if (await tx.corpus.findUnique({ where: { name }, select: { id: true } }))
    throw new LabError(
      "conflict",
      `There is a corpus named ${quoted(name)} already. Remove it, or choose another name.`,
    );
}
