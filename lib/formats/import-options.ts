import { z } from "zod";
import { nameSchema } from "@/lib/name-schema";
import { originSchema } from "@/lib/semantics/run-origin";
import { cleanText } from "@/lib/semantics/spelling";
import { COMPOUND_ASPECTS, type Scale } from "@/lib/semantics/vocabulary";
import { KINDS } from "./kinds/registry";
import { IMPORT_LIMITS } from "./limits";
import type { WhereCondition } from "./where-filter";

const SCALE = /^(-?\d+(?:\.\d+)?)\s*(?:-|–|\.\.|to|:|,)\s*(-?\d+(?:\.\d+)?)$/;
const KIND_NAMES = KINDS.map(({ name }) => name);

const scaleSchema = z.string().transform((text, context): Scale => {
  const [, min = NaN, max = NaN] = SCALE.exec(text.trim())?.map(Number) ?? [];
  if (!(min < max)) context.addIssue("must be the lowest and the highest point, such as 1-7");
  return { min, max };
});

const kindSchema = z
  .string()
  .transform((name) => KINDS.find((kind) => kind.synonyms?.includes(name))?.name ?? name)
  .pipe(z.enum(KIND_NAMES, { error: `must be one of ${KIND_NAMES.join(", ")}` }));

const MAX_WHERE_CONDITIONS = 100;

const optionText = z
  .string()
  .max(IMPORT_LIMITS.textLength, `must be at most ${IMPORT_LIMITS.textLength} characters`);

const whereSchema = optionText.transform((text, context): WhereCondition => {
  // The last `=` divides, since a question used as a header may hold one: `Rating (0 = not at all)=5`.
  const [, column = "", value = ""] = /^(.*)=([^=]*)$/s.exec(text) ?? [];
  if (column.trim() === "") context.addIssue("must be COLUMN=VALUE, such as language=en");
  return { column: cleanText(column), value: cleanText(value) };
});

const tableOptionsSchema = z.object({
  as: kindSchema.optional(),
  /** From a column's name or number to the field that it holds, or to `ignore`. */
  map: z.record(optionText, optionText).optional(),
  hasHeader: z.boolean().optional(),
  /** Of the study, gold or run that the table becomes. */
  name: nameSchema.optional(),
  scale: scaleSchema.optional(),
  reverseScale: z
    .boolean()
    .optional()
    .describe("Stores min + max - rating, for a scale whose lowest point means most related."),
  where: z
    .array(whereSchema)
    .max(MAX_WHERE_CONDITIONS)
    .optional()
    .describe(
      "COLUMN=VALUE. Keeps the rows that have, in each column named, one of the values given for it.",
    ),
  /** What was rated, where no column says so. */
  aspect: z.enum(COMPOUND_ASPECTS).optional(),
  ...originSchema.shape,
});

/** How to read an import's files. What `tables` says of a table comes before what is said of all. */
export const readingOptionsSchema = tableOptionsSchema.extend({
  /** Which word is the head, where no column says so. */
  head: z.enum(["first", "last"]).optional(),
  skipInvalid: z.boolean().optional().describe("Leaves out invalid rows and lists them in the notes."),
  allowDropped: z.boolean().optional().describe("Imports even if most ratings in the files are dropped."),
  tables: z
    .array(
      tableOptionsSchema.extend({
        names: z.array(optionText).max(IMPORT_LIMITS.files),
        skip: z.boolean().optional(),
      }),
    )
    .optional(),
});

export type TableOptions = z.output<typeof tableOptionsSchema>;
export type ReadingOptions = z.output<typeof readingOptionsSchema>;
export type ReadingInput = z.input<typeof readingOptionsSchema>;
