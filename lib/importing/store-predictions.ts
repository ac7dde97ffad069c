import { LabError } from "@/lib/errors";
import type { PredictionSet } from "@/lib/formats/bundle";
import { describeOption } from "@/lib/option-names";
import { insertRows } from "@/lib/platform/insert-rows";
import { buildImportProvenance, listOriginNotes } from "@/lib/prediction/import-origin";
import { IMPORTED_METHOD, type Provenance } from "@/lib/prediction/provenance";
import { dropStoppedRuns } from "@/lib/prediction/queue-run";
import type { Skipped } from "@/lib/prediction/skipped";
import { plural, quoted } from "@/lib/wording";
import type { ImportSession } from "./import-session";
import type { Lexicon } from "./lexicon";

export interface StoredRun {
  id: string;
  isNew: boolean;
}

/**
 * Imported predictions become a finished run under their published name. Returns undefined if there are none.
 * `details` and `skipped` describe scores that were computed from a vector file.
 */
export async function storePredictionSet(
  session: ImportSession,
  lexicon: Lexicon,
  set: PredictionSet,
  { details, skipped }: { details?: Provenance["details"]; skipped?: Skipped } = {},
): Promise<StoredRun | undefined> {
  const { tx, datasetId } = session;
  const { label, earlier } = set;
  await dropStoppedRuns(tx, datasetId, label);
  const existing = await tx.run.findFirst({
    where: { datasetId, label },
    orderBy: { isCurrent: "desc" },
    include: { predictions: true },
  });
  const keyOf = ({ compoundId, aspect }: { compoundId: number; aspect: string }): string =>
    `${compoundId} ${aspect}`;

  const { added, restated, repeats } = session.newRecords({
    kind: "predictions",
    records: set.predictions.map((record) => ({
      ...record,
      compoundId: lexicon.compound(record.compound, record.at).id,
    })),
    stored: (existing?.predictions ?? []).map((prediction) => [keyOf(prediction), prediction.score]),
    keyOf,
    valueOf: (record) => record.score,
    describe: (record) => `the ${label} ${record.aspect} score of ${quoted(record.compound)}`,
    advice: { inDataset: `give these predictions another label (${describeOption("name")})` },
  });
  if (repeats > 0) session.notes.push(`Skipped ${plural(repeats, "repeated prediction")}.`);
  session.notes.push(...listOriginNotes(set, existing));
  if (set.predictions.length === 0) return undefined;
  if (existing && added.length > 0)
    throw new LabError(
      "conflict",
      `The dataset already has a different run labelled ${quoted(label)}, and runs never change. Give these predictions another label (${describeOption("name")}).`,
    );

  if (!existing) session.changes.push(`Adds the run ${quoted(label)}.`);
  const provenance = buildImportProvenance(set, details);
  const attributes = { parameters: earlier?.parameters ?? {}, provenance, skipped };
  const { id } =
    existing ??
    (await tx.run.create({
      data: {
        ...attributes,
        datasetId,
        label,
        method: IMPORTED_METHOD,
        isCurrent: true,
        finishedAt: earlier?.finishedAt ?? new Date(),
      },
    }));
  await insertRows(
    tx,
    "Prediction",
    added.map(({ compoundId, aspect, score }) => ({ runId: id, compoundId, aspect, score })),
  );
  session.claims.addContainer("run", id, !existing, attributes);
  session.claimRecords(
    "prediction",
    { added, restated },
    ({ compoundId, aspect }) => [compoundId, aspect],
    id,
  );
  await session.claims.flush();
  return { id, isNew: !existing };
}
