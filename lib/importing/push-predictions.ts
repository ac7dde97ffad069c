import { z } from "zod";
import type { Dataset } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { emptyBundle } from "@/lib/formats/bundle";
import { removeMissingCodes } from "@/lib/formats/missing-scores";
import { predictionRow } from "@/lib/formats/release/rows";
import { readJsonAs } from "@/lib/formats/text";
import { requiredText } from "@/lib/free-text";
import { nameSchema } from "@/lib/name-schema";
import { originSchema } from "@/lib/semantics/run-origin";
import { storeBundle } from "./store-bundle";

export const pushSchema = z.object({
  label: nameSchema.describe("The run's label, unique in the dataset."),
  caveat: requiredText(500)
    .optional()
    .describe("What readers should know, such as that it was tuned on the gold."),
  ...originSchema.shape,
  predictions: z.array(
    predictionRow.pick({ compound: true, aspect: true }).extend({
      score: z.number().nullable().describe("Higher is more compositional. Null where the method has none."),
    }),
  ),
});

export const pushResultSchema = z.object({
  importId: z.string().describe("For undoing the push."),
  label: z.string(),
  added: z.int().describe("Scores stored. None if the same run had been pushed before."),
  unchanged: z.int(),
  missing: z.int().describe("Rows whose score was null or a missing-value code such as -999."),
});

/** Stores a script's predictions as a finished run, all or nothing. It takes bytes, since parsing them is heavy too. */
export async function pushPredictions(
  { name, language }: Dataset,
  bytes: Uint8Array,
  actor?: string,
): Promise<z.infer<typeof pushResultSchema>> {
  const body = readJsonAs({ path: "The request's body", bytes }, pushSchema);
  const { label, caveat, fitted, llm, predictions: rows } = body;
  const predictions = removeMissingCodes(
    rows.flatMap(({ score, ...row }, index) =>
      score === null ? [] : [{ ...row, score, at: `Item ${index + 1} of predictions` }],
    ),
  );
  if (predictions.length === 0) throw new LabError("invalid", "No prediction has a score.");
  // Not the member's name: a release carries this, and may be sent to anonymous review.
  const predictionSets = [{ label, caveat, origin: { fitted, llm }, predictions, source: "the API" }];
  const { counts, importId } = await storeBundle(
    { name, language },
    { ...emptyBundle(), predictionSets },
    { origin: { kind: "push", actor, body: bytes } },
  );
  return { importId: importId!, label, ...counts.predictions!, missing: rows.length - predictions.length };
}
