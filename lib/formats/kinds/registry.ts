import { compounds } from "./compounds";
import { concreteness } from "./concreteness";
import { constituents } from "./constituents";
import { definitions } from "./definitions";
import { imageRatings } from "./image-ratings";
import { images } from "./images";
import { judgements } from "./judgements";
import type { Kind } from "./kind";
import { means } from "./means";
import { predictions } from "./predictions";
import { survey } from "./survey";

/** A table is of the first kind that claims it, so the kinds that need least come last. */
export const KINDS: Kind[] = [
  images,
  imageRatings,
  judgements,
  survey,
  concreteness,
  predictions,
  means,
  definitions,
  constituents,
  compounds,
];

/** What the browser needs to offer a kind and its fields. */
export interface KindChoice extends Pick<Kind, "name" | "label" | "settings" | "usualScale"> {
  fields: { name: string; label: string; repeats: boolean }[];
}

export function listKindChoices(): KindChoice[] {
  return KINDS.toSorted((a, b) => a.turn - b.turn).map(({ name, label, settings, usualScale, fields }) => ({
    name,
    label,
    settings,
    usualScale,
    fields: Object.entries(fields).map(([name, { label, repeats = false }]) => ({ name, label, repeats })),
  }));
}
