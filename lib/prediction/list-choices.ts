import { corporaInLanguage } from "@/lib/corpora/corpus-method";
import { getDataset } from "@/lib/datasets/find-dataset";
import { listModelChoices, type ModelChoice } from "@/lib/generation/list-model-choices";
import { listGolds } from "@/lib/evaluation/find-gold";
import { db } from "@/lib/platform/database";
import type { Reference } from "./describe-parameters";

export type Choices = Record<Exclude<Reference, "model">, string[]> & { model: ModelChoice[] };

/** What each kind of reference in a method's parameters can name. */
export async function listChoices(datasetId: string): Promise<Choices> {
  const labelsOf = async (more: object): Promise<string[]> => {
    const where = { datasetId, isCurrent: true, isHidden: false, ...more };
    const runs = await db().run.findMany({ where, select: { label: true }, orderBy: { finishedAt: "desc" } });
    return runs.map(({ label }) => label);
  };
  const corpora = await corporaInLanguage((await getDataset(datasetId)).language);
  const runs = await labelsOf({});
  return {
    model: await listModelChoices(),
    corpus: corpora.map(({ name }) => name),
    gold: (await listGolds(datasetId)).map(({ name }) => name),
    run: runs,
    runs,
    vectors: await labelsOf({ vectors: { some: {} } }),
  };
}
