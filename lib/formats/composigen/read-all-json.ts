import { z } from "zod";
import { CONCRETENESS_SCALE } from "@/lib/semantics/concreteness";
import { scoreOfStrength } from "@/lib/semantics/denoising";
import { cleanTerm, cleanText } from "@/lib/semantics/spelling";
import { CATEGORIES, ROLES_IN_COMPOUND, VQA_SCORE } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import {
  type Bundle,
  emptyBundle,
  type ImageRecord,
  type MeanRecord,
  type PredictionSet,
  refuse,
} from "../bundle";
import { isObject } from "../containers/json";
import { COMPOSITIONALITY_SCALE } from "../kinds/score-columns";
import type { JsonLayout } from "../layouts";
import { IMPORT_LIMITS } from "../limits";
import { exportedSchema } from "../release/manifest";
import { checkJson } from "../text";
import { pathInRelease, RELEASE_NAME } from "./layout";

const term = z.string().transform(cleanTerm).pipe(z.string().min(1).max(IMPORT_LIMITS.termLength));
const definitions = z.array(
  z.string().max(IMPORT_LIMITS.textLength).transform(cleanText).pipe(z.string().min(1)),
);
/** A path, its VQAScore, and for some the mean human rating, which we rebuild from the raw ones. */
const pictures = z.array(z.tuple([z.string(), z.number().min(0).max(1).nullable()], z.unknown()));
const constituent = z.object({
  token: term,
  concreteness: z.number().min(CONCRETENESS_SCALE.min).max(CONCRETENESS_SCALE.max).nullable(),
  definitions,
  images: pictures,
});
const scores = z.object({
  human: z.number().nullish(),
  predictions: z.object({
    "feature-based": z.record(z.string(), z.number()),
    "parameter-based": z.number().min(0).max(1).nullable(),
    ChatGPT: z.number().nullable(),
  }),
});
const allJsonSchema = z.record(
  z.string(),
  z.object({
    compound: term,
    frequency: z.number().min(0).nullable(),
    concreteness: z.enum(CATEGORIES).nullable(),
    /** Only the lab's own exports have this, and they are not ComposiGen's work. */
    exported: exportedSchema.optional(),
    constituents: z.object({ modifier: constituent, head: constituent }),
    definitions,
    images: z.object({ n2i: pictures, m2i: pictures, h2i: pictures }),
    "compositionality scores": z.object({ "modifier-specific": scores, "head-specific": scores }),
  }),
);

const TUNED = "Its weight was chosen on the ComposiGen ratings, so its correlations with them are in-sample.";
const CAVEATS = new Map([
  ["early fusion", TUNED],
  ["late fusion", TUNED],
  ["parameter-based", "Scored as 1 − strength. The paper prints these correlations without their sign."],
]);

export const allJson: JsonLayout = {
  matches: (_, value) => isObject(value) && "compositionality scores" in value,
  bringsCompounds: true,
  read: (path, json, reading) => reading.add(readAllJson(path, json)),
};

/** Everything in the release but its raw ratings. */
export function readAllJson(path: string, json: unknown): Bundle {
  const means: MeanRecord[] = [];
  const bundle = emptyBundle();
  const runs = new Map<string, PredictionSet>();

  const entries = Object.entries(checkJson(path, json, allJsonSchema));
  const exported = entries[0]?.[1].exported;
  const [source, scale] = [exported?.from ?? RELEASE_NAME, exported?.scale ?? COMPOSITIONALITY_SCALE];

  for (const [id, entry] of entries) {
    const { compound, constituents } = entry;
    const at = `${path}, entry ${id} (${compound})`;
    const addDefinitions = (term: string, texts: string[]): void => {
      bundle.definitions.push(
        ...texts.map((text, position) => ({
          at,
          term,
          position,
          text,
          source: exported ? source : `GPT-4o, in ${RELEASE_NAME}`,
        })),
      );
    };
    const addImages = (
      term: string,
      list: z.infer<typeof pictures>,
      origin: ImageRecord["origin"],
      model: string,
    ): void => {
      for (const [path, score] of list) {
        const strength = origin === "text" ? null : strengthIn(path, at);
        bundle.images.push({
          at,
          term,
          name: pathInRelease(path),
          origin,
          strength,
          model: exported ? null : model,
          scores: score === null ? {} : { [VQA_SCORE]: score },
          file: null,
        });
      }
    };

    bundle.compounds.push({
      at,
      compound,
      modifier: constituents.modifier.token,
      head: constituents.head.token,
      category: entry.concreteness,
      frequency: entry.frequency,
      example: null,
    });
    addDefinitions(compound, entry.definitions);
    addImages(compound, entry.images.n2i, "text", "FLUX.1-dev");

    for (const role of ROLES_IN_COMPOUND) {
      const { token, concreteness, definitions, images } = constituents[role];
      if (concreteness !== null) bundle.concreteness.push({ at, term: token, value: concreteness });
      addDefinitions(token, definitions);
      addImages(token, images, "text", "PixArt-Σ");
      addImages(compound, role === "modifier" ? entry.images.m2i : entry.images.h2i, role, "FLUX.1-dev");

      const { human, predictions: published } = entry["compositionality scores"][`${role}-specific`];
      if (typeof human === "number" && (human < scale.min || human > scale.max))
        refuse(at, `the ${role}'s mean ${human} is off the scale of ${scale.min} to ${scale.max}.`);
      if (typeof human === "number")
        means.push({ at, compound, aspect: role, mean: human, sd: null, n: null });
      const { "parameter-based": strength, ChatGPT } = published;
      const byLabel = {
        ...published["feature-based"],
        ...(strength !== null && { "parameter-based": scoreOfStrength(strength) }),
        ...(ChatGPT !== null && { ChatGPT }),
      };
      for (const [label, score] of Object.entries(byLabel)) {
        const run = runs.get(label) ?? {
          label,
          source,
          caveat: CAVEATS.get(label),
          // An exported file may hold any run under any label.
          origin: exported ? undefined : { fitted: CAVEATS.get(label) === TUNED, llm: label === "ChatGPT" },
          predictions: [],
        };
        run.predictions.push({ at, compound, aspect: role, score });
        runs.set(label, run);
      }
    }
  }
  if (bundle.compounds.length === 0) refuse(path, "the file holds no compounds.");
  if (means.length > 0) {
    const name = `${source.slice(0, 90).trim()} means`;
    bundle.meanSets.push({
      name,
      isNamed: false,
      scale,
      isSimulated: exported?.simulated ?? false,
      scoring: exported?.scoring,
      means,
    });
  }
  return { ...bundle, predictionSets: [...runs.values()] };
}

function strengthIn(path: string, at: string): number {
  const strength = /_FROM_(0\.\d+|1\.0+|1)_/.exec(path)?.[1];
  return strength
    ? Number(strength)
    : refuse(at, `the picture ${quoted(path.split("/").at(-1)!)} has no strength in its name.`);
}
