import { z } from "zod";

/** What a user declares about a run whose scores were computed elsewhere. */
export const originSchema = z.object({
  fitted: z
    .boolean()
    .optional()
    .describe(
      "Whether any weight or setting was fitted on human ratings. Until this is false, stacks and `recommended` do not read the run.",
    ),
  llm: z.boolean().optional().describe("Whether the scores are ratings by a large language model."),
});

export type DeclaredOrigin = z.output<typeof originSchema>;
