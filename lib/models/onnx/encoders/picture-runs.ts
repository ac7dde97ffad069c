import pLimit from "p-limit";
import { isFailure, type Outcome, type Picture } from "../../back-ends";
import { resizeImage } from "../../pixels/resize-image";
import { resizeImagesInPool } from "../../pixels/resize-pool";
import type { Feed } from "../session";
import type { Preprocessing } from "./preprocessing";
import { nextRunLength } from "./run-length";

export const PICTURES_A_CALL = { cpu: 32, cuda: 256 };
/** Each may take 150 MB until it is scaled down. */
const DECODED_AT_ONCE = 4;
/** Fewer images take less time than starting the pool. */
const MIN_POOL_IMAGE_COUNT = 32;

export interface RunSize {
  usual: number;
  /** Blank pictures fill a run up to a multiple of this. */
  multiple?: number;
  /** Later images are resized in other processes during a run, which pays where the model leaves the CPU idle. */
  usesResizePool?: boolean;
}

/** Gives `run` a few prepared pictures at a time, with the index of the first. A broken one is left blank. */
export async function inPictureRuns(
  pictures: Picture[],
  preprocessing: Preprocessing,
  { usual, multiple = 1, usesResizePool }: RunSize,
  run: (pixels: Feed, start: number) => Promise<Float32Array[]>,
): Promise<Outcome<Float32Array>[]> {
  const { width, height, resizeOptions } = preprocessing;
  const length = 3 * height * width;
  const outcomes: Outcome<Float32Array>[] = [];
  const pooled =
    usesResizePool && pictures.length >= MIN_POOL_IMAGE_COUNT
      ? resizeImagesInPool(pictures, resizeOptions)
      : [];
  // After one error, the remaining results are never awaited.
  void Promise.allSettled(pooled);
  while (outcomes.length < pictures.length) {
    const start = outcomes.length;
    const group = pictures.slice(start, start + nextRunLength(pictures.length - start, usual));
    const count = multiple * Math.ceil(group.length / multiple);
    const data = new Float32Array(count * length);
    const failures = await pLimit(DECODED_AT_ONCE).map(group, async (picture, place) => {
      const pixels = await (pooled[start + place] ?? resizeImage(picture, resizeOptions));
      if (isFailure(pixels)) return pixels;
      preprocessing.fill(pixels, data.subarray(place * length));
      return undefined;
    });
    const vectors = failures.every(Boolean)
      ? []
      : await run({ data, dims: [count, 3, height, width] }, start);
    outcomes.push(...failures.map((failure, place) => failure ?? vectors[place]!));
  }
  return outcomes;
}
