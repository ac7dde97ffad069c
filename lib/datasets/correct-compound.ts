import { z } from "zod";
import { LabError } from "@/lib/errors";
import { IMPORT_LIMITS } from "@/lib/formats/limits";
import { freeText, requiredText } from "@/lib/free-text";
import { parseInput } from "@/lib/parse-input";
import type { Transaction } from "@/lib/platform/database";
import { FACT_FIELDS, WORD_FIELDS } from "@/lib/semantics/correction-history";
import { cleanTerm, cleanText } from "@/lib/semantics/spelling";
import { CATEGORIES } from "@/lib/semantics/vocabulary";
import { withDatasetLock } from "./change-dataset";
import { lockCompound } from "./compound-uses";
import { getWords, respellCompound } from "./respell-compound";

const word = freeText(1000).transform(cleanTerm).pipe(requiredText(IMPORT_LIMITS.termLength));

/** What is left out stays as it is. */
const correctionSchema = z.object({
  compound: word.optional(),
  modifier: word.optional(),
  head: word.optional(),
  category: z.enum(CATEGORIES).nullable().optional(),
  frequency: z.number().min(0, "must not be negative").nullable().optional(),
  example: freeText(1000)
    .transform((text) => cleanText(text) || null)
    .nullable()
    .optional(),
  /** The member vouches that the new words mean what the old ones did. */
  isSameMeaning: z.boolean().default(false),
});

/**
 * Corrects a compound and logs it. Judgements and scores are never touched, and items keep the words
 * that raters saw. New words on a compound that has any need `isSameMeaning`.
 */
export async function correctCompound(
  datasetId: string,
  id: number,
  input: unknown,
  actor: string,
): Promise<void> {
  await withDatasetLock(datasetId, async (tx) => {
    if (!(await applyCorrection(tx, datasetId, id, input, actor)))
      throw new LabError("invalid", "Nothing was changed.");
  });
}

/** `correctCompound` in a transaction that holds the dataset's lock. Returns false if `input` changes nothing. */
export async function applyCorrection(
  tx: Transaction,
  datasetId: string,
  id: number,
  input: unknown,
  actor: string,
): Promise<boolean> {
  const { isSameMeaning, ...given } = parseInput(correctionSchema, input);
  const stored = await lockCompound(tx, datasetId, id);
  const before = {
    ...getWords(stored),
    category: stored.category,
    frequency: stored.frequency,
    example: stored.example,
  };
  const changed = [...WORD_FIELDS, ...FACT_FIELDS].filter(
    (field) => given[field] !== undefined && given[field] !== before[field],
  );
  if (changed.length === 0) return false;
  const after = { ...before, ...Object.fromEntries(changed.map((field) => [field, given[field]])) };

  const notes = WORD_FIELDS.some((field) => changed.includes(field))
    ? await respellCompound(tx, stored, after, isSameMeaning)
    : [];
  const { category, frequency, example } = after;
  await tx.compound.update({ where: { id }, data: { category, frequency, example } });
  const show = (value: string | number | null): string => (value === null ? "none" : `“${value}”`);
  const changes = changed.map((field) => `${field} from ${show(before[field])} to ${show(after[field])}`);
  await tx.correction.create({
    data: {
      compoundId: id,
      actor,
      text: [`Changed ${changes.join("; ")}.`, ...notes].join(" "),
      previous: Object.fromEntries(changed.map((field) => [field, before[field]])),
    },
  });
  return true;
}
