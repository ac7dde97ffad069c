import { headerKey, TERM_FIELD } from "./column-names";
import { judgements, readJudgements } from "./judgements";
import type { Kind } from "./kind";
import { ALIGNMENT_SCALE } from "./score-columns";

const SHARED = [
  "rater",
  "email",
  "response-id",
  "metadata",
  "one-rater",
  "status",
  "batch",
  "study",
  "source",
  "image",
  "scale-min",
  "scale-max",
];
const rating = judgements.fields.rating!;

/** Raw judgements of how well a picture shows its term. */
export const imageRatings: Kind = {
  ...judgements,
  name: "image-ratings",
  synonyms: ["alignment"],
  label: "Image ratings",
  needs: "a word or compound and a rating, or a column for each rater",
  fields: {
    compound: TERM_FIELD,
    rating: { ...rating, signs: [{ name: /^alignment(rating|score)?$/ }, ...rating.signs] },
    ...Object.fromEntries(SHARED.map((name) => [name, judgements.fields[name]!])),
  },
  settings: ["name"],
  usualScale: ALIGNMENT_SCALE,
  claims(table) {
    const hasColumn = (pattern: RegExp): boolean =>
      table.columns.some(({ name }) => pattern.test(headerKey(name)));
    return (
      table.has("rater", "one-rater") &&
      hasColumn(/^(image|picture|alignment.*|vqa.*)$/) &&
      !hasColumn(/^(aspect|const|constituent)$|modifier|head/)
    );
  },
  withoutHeader: undefined,
  read: (tables, reading) => readJudgements(tables, reading, { isOfImages: true }),
};
