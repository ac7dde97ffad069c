// A small made-up release in ComposiGen's layout. Playwright uses it too, so it imports nothing of Vitest's.
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import Papa from "papaparse";
import sharp from "sharp";
import {
  ALL_JSON,
  IMAGE_RATINGS,
  PUBLISHED_FILES,
  RAW_JUDGEMENTS,
  VQA_SCORES,
} from "../lib/formats/composigen/layout";

type Role = "modifier" | "head";

export interface MadeUpCompound {
  compound: string;
  modifier: string;
  head: string;
  category: string;
  /** One from each of three raters. */
  ratings: Record<Role, number[]>;
  /** By the label that the import gives each run. */
  predictions: Record<Role, Record<string, number>>;
}

export interface ReleaseOptions {
  /**
   * For how many compounds, from the first, the text-to-image pictures of the compound and of both its
   * constituents have files. The default is 1. The pictures of sweeps never have files.
   */
  pictures?: number;
  /** Adds a picture, which all.json does not list, at each path where the published release has one. */
  withPublishedPictures?: boolean;
}

const ROLES: Role[] = ["modifier", "head"];
const ABSTRACT = new Set(["mood", "luck", "rumour", "theory", "debt"]);
const STRENGTHS = [0.8, 0.88, 0.96];
const CLONE = "/path/to/repo/";

/** Modifier, head, and the middle rating of each. */
const WORDS: [string, string, number, number][] = [
  ["pear", "tart", 4, 4],
  ["plum", "tart", 4, 3],
  ["moon", "boot", 1, 4],
  ["snail", "lamp", 2, 3],
  ["mood", "lamp", 3, 4],
  ["luck", "boot", 1, 2],
  ["rumour", "kettle", 3, 1],
  ["kettle", "theory", 2, 2],
  ["moon", "debt", 1, 3],
  ["snail", "luck", 2, 1],
  ["mood", "debt", 3, 2],
  ["rumour", "theory", 4, 1],
];

export const RELEASE_COMPOUNDS: MadeUpCompound[] = WORDS.map(
  ([modifier, head, modifierRating, headRating], index) => {
    const ratingsAround = (middle: number): number[] => [middle - (index % 2), middle, middle + 1];
    const predictionsNear = (rating: number): Record<string, number> => {
      const [text, image] = [(10 * rating + ((index * 7) % 13)) / 64, (4 * rating + ((index * 5) % 17)) / 64];
      return {
        "Skip-gram": text,
        ViT: image,
        "late fusion": 0.7 * text + (1 - 0.7) * image,
        ChatGPT: rating + (index % 3) / 2,
        "parameter-based": 1 - STRENGTHS[(index + rating) % STRENGTHS.length]!,
      };
    };
    return {
      compound: `${modifier} ${head}`,
      modifier,
      head,
      category: [modifier, head].map((word) => (ABSTRACT.has(word) ? "A" : "C")).join(""),
      ratings: { modifier: ratingsAround(modifierRating), head: ratingsAround(headRating) },
      predictions: { modifier: predictionsNear(modifierRating), head: predictionsNear(headRating) },
    };
  },
);

/** Writes the twelve `RELEASE_COMPOUNDS` into `folder`, and returns it. */
export async function writeRelease(folder: string, options: ReleaseOptions = {}): Promise<string> {
  const { pictures = 1, withPublishedPictures = false } = options;
  const entries = RELEASE_COMPOUNDS.map(entryOf);
  const terms = [...new Set(RELEASE_COMPOUNDS.flatMap(termsOf))];
  const files = new Map<string, string | Uint8Array>([
    [ALL_JSON, JSON.stringify({ ...entries })],
    [VQA_SCORES[0]!, vqaFile(entries.flatMap((entry) => Object.values(entry.images).flat()))],
    [VQA_SCORES[1]!, vqaFile(terms.filter((term) => !isCompound(term)).map(pictureOf))],
    [
      IMAGE_RATINGS,
      Papa.unparse(
        [["token", "batch", 0, 1, 2, 3], ...terms.map((term, index) => [term, 0, index % 5, 2, 3, ""])],
        { delimiter: "\t" },
      ),
    ],
    ...RAW_JUDGEMENTS.map((path, form) => [path, judgementsFile(form)] as const),
  ]);

  const picturePaths = [
    ...new Set(RELEASE_COMPOUNDS.slice(0, pictures).flatMap(termsOf).map(picturePath)),
    ...(withPublishedPictures ? PUBLISHED_FILES.filter((path) => !files.has(path)) : []),
  ];
  for (const [index, path] of picturePaths.entries()) files.set(path, await plainPicture(index));

  for (const [path, content] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return folder;
}

/** Where a term's text-to-image picture lies below the release's folder. */
export function picturePath(term: string): string {
  return `Data/Images/${isCompound(term) ? "CompoundImages/noise2img" : "ConstituentImages"}/${term}_00.jpg`;
}

type ScoredPicture = [path: string, score: number];

const isCompound = (term: string): boolean => term.includes(" ");
const termsOf = ({ compound, modifier, head }: MadeUpCompound): string[] => [compound, modifier, head];
const pictureOf = (term: string): ScoredPicture => [CLONE + picturePath(term), 0.5 + term.length / 64];

function entryOf(
  { compound, category, predictions, ...words }: MadeUpCompound,
  index: number,
): { images: Record<string, ScoredPicture[]>; [field: string]: unknown } {
  const peakOf = (role: Role): number =>
    STRENGTHS.find((strength) => 1 - strength === predictions[role]["parameter-based"])!;
  const constituent = (role: Role): object => ({
    token: words[role],
    concreteness: ABSTRACT.has(words[role]) ? 1.75 : 4.5,
    definitions: [`Whatever people mean by ${words[role]}.`],
    images: [pictureOf(words[role])],
  });
  // The score stays at its highest from the peak on, so the peak is the smallest strength that reaches it.
  const sweep = (role: Role): ScoredPicture[] =>
    STRENGTHS.map((strength) => [
      `${CLONE}Data/Images/CompoundImages/${role}2img/${compound}_00_FROM_${strength}_${words[role]}_00.jpg`,
      strength >= peakOf(role) ? 0.875 : strength / 2,
    ]);
  const scores = (role: Role): object => {
    const { ChatGPT, "Skip-gram": text, ViT, "late fusion": fused } = predictions[role];
    return {
      predictions: {
        "feature-based": { "Skip-gram": text, ViT, "late fusion": fused },
        "parameter-based": peakOf(role),
        ChatGPT,
      },
    };
  };
  return {
    compound,
    frequency: 100 + 37 * index,
    concreteness: category,
    constituents: { modifier: constituent("modifier"), head: constituent("head") },
    definitions: [
      `A kind of ${words.head} from a story.`,
      index % 2 === 0 ? `Something to do with ${words.modifier}.` : "Something that nobody has seen.",
    ],
    images: { n2i: [pictureOf(compound)], m2i: sweep("modifier"), h2i: sweep("head") },
    "compositionality scores": { "modifier-specific": scores("modifier"), "head-specific": scores("head") },
  };
}

function judgementsFile(form: number): string {
  const rows = RELEASE_COMPOUNDS.filter((_, index) => index % RAW_JUDGEMENTS.length === form).flatMap(
    (entry) =>
      ROLES.flatMap((role) =>
        entry.ratings[role].map((rating, rater) => [entry.compound, entry[role], 10 + form + rater, rating]),
      ),
  );
  return Papa.unparse([["compound", "const", "workerID", "judgement"], ...rows]);
}

function vqaFile(pictures: ScoredPicture[]): string {
  return JSON.stringify(
    Object.fromEntries(pictures.map(([path, score]) => [path, { simple: 1 - score, definition: score }])),
  );
}

function plainPicture(index: number): Promise<Buffer> {
  const background = { r: (index * 67) % 256, g: (90 + index * 41) % 256, b: (200 + index * 29) % 256 };
  return sharp({ create: { width: 256, height: 256, channels: 3, background } })
    .jpeg()
    .toBuffer();
}
