// release.json: who published a release, and where each study, gold and run in it came from.
import { z } from "zod";
import { freeText, requiredText } from "@/lib/free-text";
import { nameSchema } from "@/lib/name-schema";
import { CATEGORIES, SCORINGS } from "@/lib/semantics/vocabulary";
import { LICENCE_IDS } from "./licences";
import type { ReleaseTable, ReleaseTables } from "./rows";

export const MANIFEST = "release.json";
export const FORMAT = "compound-lab-release";
export const FORMAT_VERSION = 1;

export const tablePath = (table: ReleaseTable): string => `data/${table}.csv`;

/** What the publisher fills in. */
export const detailsSchema = z.object({
  licence: z
    .enum(LICENCE_IDS, `must be one of ${LICENCE_IDS.join(", ")}`)
    .describe("The SPDX identifier of the licence."),
  authors: z
    .string("must name who publishes the release")
    .pipe(requiredText(1000))
    .describe("Who publishes the release, divided by semicolons."),
  version: z
    .string()
    .regex(/^\d{1,4}\.\d{1,4}\.\d{1,4}$/, "must look like 1.0.0")
    .default("1.0.0")
    .describe("MAJOR.MINOR.PATCH."),
  description: freeText(4000)
    .optional()
    .describe("Why the dataset was made, and how its compounds were chosen."),
  url: z
    .url({ protocol: /^https?$/, error: "must start with https://" })
    .max(1000)
    .optional()
    .describe("Where it will be published."),
});

export type ReleaseDetails = z.output<typeof detailsSchema>;

const scale = z.object({ min: z.number(), max: z.number() }).refine(({ min, max }) => min < max, "must rise");

/** What each entry of an exported all.json says of itself, since the layout has no header. */
export const exportedSchema = z.object({
  from: nameSchema,
  scale: scale.optional(),
  simulated: z.boolean().optional(),
  scoring: z.enum(SCORINGS).optional(),
});

const tally = z.array(z.tuple([z.string(), z.int()]));
const choice = z.object({ prompt: z.string(), options: z.array(z.string()) });

/** Parsing a protocol with this drops what must stay private, such as a panel's return address. */
const publicProtocol = z.object({
  language: z.string(),
  askPhrase: z.boolean(),
  showExample: z.boolean(),
  askSentence: z.boolean(),
  allowComment: z.boolean(),
  allowUnknown: z.boolean(),
  sampleSize: z.int().nullable(),
  design: z.string(),
  adaptive: z.object({ firstWave: z.int(), targetMargin: z.number() }).nullish(),
  seed: z.int(),
  itemsPerQuestionnaire: z.int(),
  allowRepeat: z.boolean(),
  checksPerQuestionnaire: z.int(),
  failedChecksAllowed: z.int(),
  comprehension: choice.extend({ correct: z.int() }).nullable(),
  background: z.array(choice),
  hourlyPay: z.number(),
  currency: z.string(),
  recruitment: z.string(),
  nativeSpeakersOnly: z.boolean(),
  leastApprovalRate: z.number(),
  texts: z.record(z.string(), z.string()),
});

/** How a study that ran in Compound Lab went. It stays with the study through later releases. */
export const collectionSchema = z.object({
  protocol: publicProtocol,
  ratersPerItem: z.int(),
  wasClosed: z.boolean(),
  firstDay: z.iso.date().nullable(),
  lastDay: z.iso.date().nullable(),
  medianMinutes: z.number().nullable(),
  /** How many questionnaires ended in each way. */
  standings: tally,
  /** Totals only, since one person's answers together could name them. */
  background: z.array(z.object({ prompt: z.string(), answers: tally })),
});

export type Collection = z.infer<typeof collectionSchema>;

const previousValuesSchema = z
  .object({
    compound: z.string(),
    modifier: z.string(),
    head: z.string(),
    category: z.enum(CATEGORIES).nullable(),
    frequency: z.number().nullable(),
    example: z.string().nullable(),
  })
  .partial();

const jsonObject = z.record(z.string(), z.unknown());

export const manifestSchema = detailsSchema.extend({
  format: z.literal(FORMAT),
  formatVersion: z.literal(FORMAT_VERSION, "is from a newer Compound Lab; update this one"),
  name: nameSchema,
  language: z
    .string()
    .regex(/^[a-z]{2,3}(-[A-Z][a-z]{3})?(-([A-Z]{2}|\d{3}))?$/, "must be a code such as en or pt-BR"),
  published: z.iso.date(),
  credits: z.array(requiredText(2000)),
  /** Rows in each table, by which a file that was cut short is noticed. */
  rows: z.record(z.string(), z.int()),
  studies: z.array(
    z.object({
      name: nameSchema,
      source: z.enum(["recruited", "imported", "simulated"]),
      question: z.enum(["compositionality", "alignment", "pick"]),
      scale,
      collection: collectionSchema.nullable(),
    }),
  ),
  golds: z.array(
    z.object({
      name: nameSchema,
      kind: z.enum(["live", "means", "frozen"]),
      isDefault: z.boolean(),
      simulated: z.boolean(),
      scale,
      studies: z.array(nameSchema),
      rule: z.unknown(),
      scoring: z.enum(SCORINGS).default("mean"),
      priorRuns: z.array(nameSchema).default([]),
      /** Its scores are exactly the means of its studies' counted judgements in this release. */
      followsJudgements: z.boolean(),
    }),
  ),
  runs: z.array(
    z.object({
      label: nameSchema,
      method: z.string(),
      parameters: jsonObject,
      provenance: jsonObject,
      finishedAt: z.iso.datetime(),
    }),
  ),
  corrections: z.array(
    z.object({
      compound: z.string(),
      text: requiredText(10_000),
      at: z.iso.datetime(),
      /** The values of the changed fields before the correction. Older releases have none. */
      previous: previousValuesSchema.default({}),
    }),
  ),
});

export type Manifest = z.output<typeof manifestSchema>;

export interface Release {
  manifest: Manifest;
  tables: ReleaseTables;
}

export function authorsOf({ authors }: Manifest): string[] {
  return authors.split(";").flatMap((author) => author.trim() || []);
}

export function citationOf({ authors, published, name, version, url }: Manifest): string {
  return `${authors} (${published.slice(0, 4)}). ${name}, version ${version}.${url ? ` ${url}` : ""}`;
}
