import { join } from "node:path";
import { loadSharp } from "@/lib/platform/pictures";
import type { Random } from "@/lib/stats/random";

const SYLLABLES = [..."bdfgklmnprstvz"].flatMap((consonant) =>
  [..."aeiou"].map((vowel) => consonant + vowel),
);
/** Within the smallest vocabulary of the models. */
const INPUT_WORD_COUNT = 30_000;

/** Distinct pseudo-words, enough for the largest vocabulary. Each is one token. */
export const WORDS = Array.from({ length: 50_000 }, (_, index) =>
  [0, 1, 2]
    .map((digit) => SYLLABLES[Math.floor(index / SYLLABLES.length ** digit) % SYLLABLES.length])
    .join(""),
);

export function drawText(random: Random, wordCount: number): string {
  return Array.from({ length: wordCount }, () => WORDS[random.below(INPUT_WORD_COUNT)]).join(" ");
}

/** Writes smooth random images, which compress about as well as photographs. Returns their paths. */
export function writeImages(
  random: Random,
  directory: string,
  { count, size, format }: { count: number; size: number; format: "jpeg" | "png" },
): Promise<string[]> {
  const raw = { width: size / 8, height: size / 8, channels: 3 } as const;
  return Promise.all(
    Array.from({ length: count }, async (_, index) => {
      const pixels = new Uint8Array(3 * raw.width * raw.height).map(() => random.below(256));
      const path = join(directory, `${index}.${format}`);
      await (await loadSharp())(pixels, { raw }).resize(size, size).toFile(path);
      return path;
    }),
  );
}
