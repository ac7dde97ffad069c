import { z } from "zod";
import { cleanText } from "@/lib/semantics/spelling";

/** A short name that someone types, for a dataset, a study, a run or themselves. */
export const nameSchema: z.ZodType<string, string> = z
  .string()
  .transform(cleanText)
  .pipe(
    z
      .string()
      .min(1, "must not be empty")
      .max(100, "must be at most 100 characters")
      .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters"),
  );
