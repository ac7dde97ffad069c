import { z } from "zod";
import { allowPaidSchema } from "./cost";
import { PRESETS } from "./settings";

export const ALL_PREDICTIONS = "predictions";
/** The plan row for the computed runs that Generate does not create itself, such as those from the Runs tab. */
export const OTHER_RUNS = "other-runs";
/** It doubles the slowest scoring, and no method reads it by default. */
export const ONLY_ON_REQUEST = ["vqa-bare"];

export const generationRequestSchema = z.object({
  preset: z.enum(Object.keys(PRESETS) as (keyof typeof PRESETS)[]).optional(),
  reset: z
    .boolean()
    .default(false)
    .describe("Starts from the default settings, not from the dataset's last."),
  settings: z
    .record(z.string(), z.unknown())
    .default({})
    .describe("Changes to the dataset's last settings. Null restores a default."),
  only: z
    .array(z.string())
    .optional()
    .describe(`The steps and predictions to run, by name, or "${ALL_PREDICTIONS}" for all of those.`),
  skip: z.array(z.string()).default([]),
  allowPaid: allowPaidSchema,
});

export type GenerationRequest = z.input<typeof generationRequestSchema>;
