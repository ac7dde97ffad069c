import { z } from "zod";

export const languageSchema: z.ZodType<string, string> = z
  .string()
  .trim()
  .regex(/^[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?$/i, "must be a language code such as en, de or pt-BR")
  .transform((tag) => Intl.getCanonicalLocales(tag)[0]!);
