import { z } from "zod";

/** Text as someone typed or pasted it, less the two things that PostgreSQL cannot store. */
export function freeText(longest: number): z.ZodType<string, string> {
  return z
    .string()
    .max(longest, `must be at most ${longest} characters`)
    .transform((text) => text.replaceAll("\0", "").replace(/\p{Cs}/gu, "\ufffd"));
}

export function requiredText(longest: number): z.ZodType<string, string> {
  return freeText(longest).pipe(z.string().trim().min(1, "must not be empty"));
}
