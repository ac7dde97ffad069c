// The rows of every table that leaves the lab. Headers, the OpenAPI document, Croissant's fields and
// the release's reader all come from these.
import { z } from "zod";
import { CONCRETENESS_SCALE } from "@/lib/semantics/concreteness";
import { CATEGORIES, COMPOUND_ASPECTS, ROLES_IN_COMPOUND, SCORINGS } from "@/lib/semantics/vocabulary";
import { IMPORT_LIMITS } from "../limits";

/** Three amended words of 1,000 characters each, with their separators. */
const MAX_SHOWN_LENGTH = 3006;

const text = z.string().min(1);
const word = text.max(IMPORT_LIMITS.termLength);
const compound = word.describe("The compound, as spelt in the dataset.");
const term = word.describe("A compound or a constituent.");
const image = text.describe("The picture's name, unique within its term.");
const aspect = z.enum(COMPOUND_ASPECTS).describe("What is scored: modifier, head or phrase.");
const study = text.describe("The study's name.");
const source = z
  .enum(["recruited", "imported", "simulated"])
  .describe("Where the raters came from: recruited, imported or simulated.");
const rater = text.describe("The rater's pseudonym.");
const assignment = z.int().describe("One questionnaire of one rater.");
const simulated = z.boolean().describe("True if a rater behind this score is simulated.");

const scaleMin = z.number().describe("The lowest point of the rating scale.");
const scaleMax = z.number().describe("The highest point of the rating scale.");

export const compoundRow = z.object({
  compound,
  modifier: word.describe("The modifier, whatever its place in the spelling."),
  head: word.describe("The head."),
  category: z
    .enum(CATEGORIES)
    .nullable()
    .describe("The modifier's and then the head's concreteness: A abstract, C concrete."),
  frequency: z.number().min(0).nullable().describe("Its frequency in a corpus."),
});

export const goldRow = z.object({
  compound,
  aspect,
  mean: z.number().describe("The mean rating, or the rater model's score where `scoring` says so."),
  sd: z.number().min(0).nullable().describe("The sample standard deviation."),
  n: z.int32().min(0).nullable().describe("The number of ratings."),
  scoring: z
    .enum(SCORINGS)
    .optional()
    .describe(
      "The plain mean; adjusted by the rater model; or assisted by a prior from predictions, and so unfit for evaluating methods.",
    ),
  low: z.number().nullable().optional().describe("The lower end of the rater model's 95% interval."),
  high: z.number().nullable().optional().describe("Its upper end."),
  plainMean: z
    .number()
    .nullable()
    .optional()
    .describe("The ratings' own mean, beside the rater model's score."),
  simulated: simulated.optional(),
  scaleMin: scaleMin.optional(),
  scaleMax: scaleMax.optional(),
});

export const judgementRow = z.object({
  study,
  source,
  rater,
  assignment,
  item: word.describe("The compound, or the term of a rated picture."),
  image: image.nullable(),
  aspect: z
    .enum([...COMPOUND_ASPECTS, "alignment"])
    .describe("What is rated: modifier, head, phrase, or a picture's alignment."),
  value: z.number().nullable().describe("The rating. Unknown if the item was skipped."),
  status: z
    .enum(["counted", "surplus", "skipped", "excluded", "amended", "unfinished"])
    .describe(
      "Only counted ratings enter a gold. The others are surplus, skipped, excluded, amended or unfinished.",
    ),
  skip: z
    .enum(["unknown", "unloaded"])
    .nullable()
    .describe("Why it was skipped: an unknown expression, or an unloaded picture."),
  position: z.int().nullable().describe("The item's place in the questionnaire, from 1."),
  seconds: z.number().nullable().describe("Time on the item's screen."),
  shown: text
    .max(MAX_SHOWN_LENGTH)
    .nullable()
    .describe("The words that the rater saw, where they differ from the dataset's."),
  scaleMin,
  scaleMax,
});

/** Added to the judgements only once an admin has let some remark through. */
export const remarkColumns = z.object({
  comment: text.nullable().describe("The rater's comment, if an admin reviewed and included it."),
  sentence: text.nullable().describe("The rater's example sentence, if an admin reviewed and included it."),
});

const from = z
  .enum(ROLES_IN_COMPOUND)
  .describe("Whose picture the sweep starts from: the modifier's or the head's.");
const { status, skip, position, seconds, shown } = judgementRow.shape;

export const pickRow = z.object({
  ...{ study, source, rater, assignment, compound, from },
  pick: z
    .string()
    .regex(/^(none|[1-9]\d*)$/, "must be a picture's number or none")
    .nullable()
    .describe(
      "The number, from 1, of the first picture that shows the compound, or none. Unknown if the sweep was skipped.",
    ),
  pictures: z.int().describe("How many pictures the sweep had."),
  image: text.nullable().describe("The picked picture's name."),
  strength: z.number().nullable().describe("The picked picture's denoising strength."),
  status: status.describe(
    "Only counted picks are used. The others are surplus, skipped, excluded, amended or unfinished.",
  ),
  ...{ skip, position, seconds, shown },
});

export const participantRow = z.object({
  study,
  source,
  rater,
  assignment,
  standing: text.describe("Such as accepted, excluded or withdrawn."),
  failedChecks: z.int().nullable().describe("Failed attention checks."),
  minutes: z.number().nullable().describe("From start to finish."),
});

export const predictionRow = z.object({
  method: text.describe("The run's label."),
  compound,
  aspect,
  score: z.number().describe("On the method's own scale. Higher is more compositional."),
});

/** The tables of a release, each in `data/NAME.csv`. Older releases lack the optional columns. */
export const RELEASE_ROWS = {
  compounds: compoundRow.extend({ example: text.nullable().describe("A sentence that uses the compound.") }),
  concreteness: z.object({
    term,
    value: z
      .number()
      .min(CONCRETENESS_SCALE.min)
      .max(CONCRETENESS_SCALE.max)
      .describe("From 1 (abstract) to 5 (concrete)."),
  }),
  definitions: z.object({
    term,
    position: z.int32().min(0).describe("From 0. The first prompts the picture."),
    text: text.describe("The definition."),
    source: text.describe("Who or what wrote it."),
  }),
  images: z.object({
    term,
    image,
    origin: z
      .enum(["text", ...ROLES_IN_COMPOUND])
      .describe("Made from text alone, or from the modifier's or the head's picture."),
    strength: z.number().nullable().describe("The denoising strength, in a sweep."),
    model: text.nullable().describe("What generated it."),
    file: text.nullable().describe("Its path in the release. Unknown where only its scores exist."),
    replaced: z
      .boolean()
      .optional()
      .describe("True if a newer picture took its place. It is here because a study showed it."),
    prompt: text.nullish().describe("The text that it was painted from. Unknown for an imported picture."),
    seed: z.int().nullish().describe("The seed that was asked for."),
    recipe: text
      .nullish()
      .describe("JSON: the other settings as ordered and as applied, the model's revision and the device."),
  }),
  image_scores: z.object({
    term,
    image,
    metric: text.describe("Such as vqa, the VQAScore."),
    value: z.number().describe("The score."),
    model: text.nullish().describe("The model that scored it. Unknown for an imported score."),
    text: text.nullish().describe("The text that the model was given."),
  }),
  judgements: judgementRow.extend(remarkColumns.shape),
  sweeps: z.object({
    ...{ study, compound, from },
    number: z.int().min(1).describe("The picture's place on the screen, from 1."),
    image,
  }),
  picks: pickRow.extend({ comment: remarkColumns.shape.comment }),
  gold: z.object({
    gold: text.describe("The gold's name."),
    ...goldRow.shape,
    simulated,
    scaleMin,
    scaleMax,
    ratings: z
      .string()
      .regex(/^[\d.e+ -]+$/)
      .nullable()
      .describe("The ratings behind the mean, ascending and divided by spaces."),
  }),
  predictions: predictionRow,
};

export type ReleaseTable = keyof typeof RELEASE_ROWS;
export type ReleaseRow<Table extends ReleaseTable> = z.infer<(typeof RELEASE_ROWS)[Table]>;
export type ReleaseTables = { [Table in ReleaseTable]: ReleaseRow<Table>[] };

export const RELEASE_TABLES = Object.keys(RELEASE_ROWS) as ReleaseTable[];

/** Older releases have neither their files nor their counts. */
export const LATER_TABLES: ReleaseTable[] = ["sweeps", "picks"];

export const TABLE_DESCRIPTIONS: Record<ReleaseTable, string> = {
  compounds: "One row a compound.",
  concreteness: "Concreteness norms of terms.",
  definitions: "Definitions of compounds and constituents.",
  images: "Pictures of compounds and constituents.",
  image_scores: "Automatic scores of how well a picture shows its term.",
  judgements: "One rater's answer for one item and aspect.",
  sweeps: "The pictures that a study gave raters to pick from.",
  picks: "One rater's choice of the first picture of a sweep that shows the compound.",
  gold: "Mean ratings for each gold, compound and aspect.",
  predictions: "Each method's scores.",
};

export interface Column {
  name: string;
  type: "string" | "number" | "integer" | "boolean";
  description: string;
  isOptional: boolean;
}

export function columnsOf(row: z.ZodObject): Column[] {
  const { properties, required = [] } = z.toJSONSchema(row);
  return Object.entries(properties!).map(([name, property]) => {
    const { anyOf, ...own } = property as z.core.JSONSchema.BaseSchema;
    // A nullable column lists its real type first.
    const { type, description } = { ...anyOf?.[0], ...own };
    return {
      name,
      type: [type].flat()[0] as Column["type"],
      description: description!,
      isOptional: !required.includes(name),
    };
  });
}
