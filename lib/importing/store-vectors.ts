import { listCompounds } from "@/lib/datasets/list-compounds";
import { refuse, type VectorSet } from "@/lib/formats/bundle";
import { scoreAll, storeVectors } from "@/lib/prediction/run-results";
import { describeSkipped } from "@/lib/prediction/skipped";
import { scoreVectors, textsOfTerms } from "@/lib/prediction/vector-space";
import type { ImportSession } from "./import-session";
import type { Lexicon } from "./lexicon";
import { storePredictionSet } from "./store-predictions";

const COMPOUNDS_NAMED = 5;

/** Imported vectors become a finished run, whose phrase scores are by addition. */
export async function storeVectorSet(
  session: ImportSession,
  lexicon: Lexicon,
  { label, source, details, origin, ...set }: VectorSet,
): Promise<void> {
  const { tx, datasetId } = session;
  const compounds = await listCompounds(datasetId, tx);
  const vectors = new Map<number, Float32Array>();
  for (const [termId, text] of textsOfTerms(compounds)) {
    const vector = set.vectors.get(text);
    if (vector) vectors.set(termId, vector);
  }
  const { predictions, skipped } = scoreAll(
    compounds,
    scoreVectors(
      vectors,
      { composition: "addition", headWeight: 0.5 },
      (role) => `The file has no vector for the ${role}.`,
    ),
  );
  if (predictions.length === 0)
    refuse(
      source,
      "no compound has a vector here together with one of its constituents. A compound must be one token, such as wedding_cake, wedding-cake or weddingcake.",
    );
  session.notes.push(...skipped.map((gap) => `${source}: ${describeSkipped(gap, COMPOUNDS_NAMED)}`));

  const textOf = new Map(compounds.map(({ id, compound }) => [id, compound]));
  const predictionSet = {
    label,
    source,
    origin,
    predictions: predictions.map(({ compoundId, ...rest }) => ({
      ...rest,
      compound: textOf.get(compoundId)!,
      at: source,
    })),
  };
  const { id, isNew } = (await storePredictionSet(session, lexicon, predictionSet, { details, skipped }))!;
  const termIds = [...vectors.keys()];
  const result = { added: isNew ? termIds : [], restated: isNew ? [] : termIds };
  session.count("vectors", result.added.length, result.restated.length);
  session.claimRecords("vector", result, (termId) => [termId, ""], id);
  if (isNew) await storeVectors(tx, id, [...vectors]);
}
