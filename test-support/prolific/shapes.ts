// The request bodies of Prolific's OpenAPI file. They are strict, so a misspelt field fails a test.
import { z } from "zod";

const codeAction = z.discriminatedUnion("action", [
  z.strictObject({ action: z.enum(["AUTOMATICALLY_APPROVE", "MANUALLY_REVIEW"]) }),
  z.strictObject({ action: z.literal("REQUEST_RETURN"), return_reason: z.string().min(1) }),
]);

const completionCode = z.strictObject({
  code: z.string(),
  code_type: z.enum(["COMPLETED", "FAILED_ATTENTION_CHECK", "INCOMPATIBLE_DEVICE", "NO_CONSENT", "OTHER"]),
  actions: z.array(codeAction),
});

const filter = z.union([
  z.strictObject({ filter_id: z.string(), selected_values: z.array(z.string()) }),
  z.strictObject({
    filter_id: z.string(),
    selected_range: z.strictObject({ lower: z.int().optional(), upper: z.int().optional() }),
  }),
]);

const studyFields = z.strictObject({
  name: z.string().min(1),
  internal_name: z.string().optional(),
  description: z.string().min(1),
  external_study_url: z.url(),
  prolific_id_option: z.enum(["question", "url_parameters", "not_required"]),
  completion_codes: z
    .array(completionCode)
    .min(1)
    .refine((codes) => new Set(codes.map(({ code }) => code)).size === codes.length, "has a code twice"),
  total_available_places: z.int().min(1),
  estimated_completion_time: z.number().positive(),
  maximum_allowed_time: z.number(),
  reward: z.int().min(1),
  device_compatibility: z.array(z.enum(["desktop", "tablet", "mobile"])).optional(),
  filters: z.array(filter),
  project: z.string(),
  submissions_config: z.strictObject({ max_submissions_per_participant: z.int() }).optional(),
});

export type StudyFields = z.output<typeof studyFields>;

export const SHAPES = {
  createStudy: studyFields.refine(
    ({ estimated_completion_time: minutes, maximum_allowed_time: limit }) =>
      limit >= 2 + 2 * minutes + 2 * Math.sqrt(minutes),
    { path: ["maximum_allowed_time"], error: "is too short" },
  ),
  updateStudy: studyFields.partial(),
  transitionStudy: z.strictObject({ action: z.enum(["PUBLISH", "PAUSE", "START", "STOP"]) }),
  cost: z.strictObject({ reward: z.number(), total_available_places: z.number() }),
  // The lab never rejects, so a test fails if it tries.
  transitionSubmission: z.strictObject({ action: z.literal("APPROVE") }),
  requestReturn: z.strictObject({ request_return_reasons: z.array(z.string()).min(1) }),
  bonus: z.strictObject({
    study_id: z.string(),
    csv_bonuses: z.string().regex(/^(\w+,\d+(\.\d{1,2})?(\n|$))+$/),
  }),
};
