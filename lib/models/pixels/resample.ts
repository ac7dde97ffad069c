// Resizes as torchvision does for transformers, down to the rounding. The encoders notice a single level, so
// sharp's filters will not do.
import { applyTaps, type Taps } from "./apply-taps";

/** Eight-bit red, green and blue, row by row. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

export interface Size {
  width: number;
  height: number;
}

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

/** `weigh` takes a distance below `reach`. */
const FILTERS = {
  bilinear: { reach: 1, weigh: (x: number) => 1 - x },
  bicubic: {
    reach: 2,
    weigh: (x: number) => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2),
  },
  lanczos: { reach: 3, weigh: (x: number) => sinc(x) * sinc(x / 3) },
};
export type Filter = keyof typeof FILTERS;

/** Computing taps takes longer than applying them, and a dataset's pictures mostly have one size. */
const recentTaps = new Map<string, Taps>();
const MOST_TAPS_KEPT = 8;

function tapsOf(...line: Parameters<typeof computeTaps>): Taps {
  const key = line.join();
  const taps = recentTaps.get(key) ?? computeTaps(...line);
  if (recentTaps.size >= MOST_TAPS_KEPT) recentTaps.clear();
  recentTaps.set(key, taps);
  return taps;
}

/** For the middle `kept` of `to` pixels that are made from `from`. */
function computeTaps(from: number, to: number, kept: number, filter: Filter): Taps {
  const { reach, weigh } = FILTERS[filter];
  const stretch = Math.max(from / to, 1);
  function runAt(index: number): { first: number; weights: number[] } {
    const centre = (index + 0.5) * (from / to);
    const first = Math.max(0, Math.floor(centre - reach * stretch + 0.5));
    const end = Math.min(from, Math.floor(centre + reach * stretch + 0.5));
    const weights = Array.from({ length: end - first }, (_, tap) => {
      const distance = Math.abs(first + tap + 0.5 - centre) / stretch;
      return distance < reach ? weigh(distance) : 0;
    });
    const sum = weights.reduce((total, weight) => total + weight);
    return { first, weights: weights.map((weight) => weight / sum) };
  }
  const runs = Array.from({ length: kept }, (_, index) => runAt(Math.floor((to - kept) / 2) + index));
  // As many places as fit the line's greatest weight into 16 bits. Along a very long line, weights only repeat.
  const greatest = [...Array(Math.min(to - 1, 2048)).keys(), to - 1]
    .map((index) => runAt(index).weights.reduce((most, weight) => Math.max(most, weight)))
    .reduce((most, weight) => Math.max(most, weight));
  let places = 22;
  while (Math.round(greatest * 2 ** places) >= 2 ** 15) places--;
  const whole = (weight: number): number => Math.sign(weight) * Math.round(Math.abs(weight) * 2 ** places);
  return {
    places,
    runs: runs.map(({ first, weights }) => ({ first, weights: Int16Array.from(weights, whole) })),
  };
}

/** Scales to `size` and keeps the middle `crop`. What is cropped is never computed, however long the picture. */
export function resample(pixels: Pixels, size: Size, filter: Filter, crop: Size = size): Pixels {
  const { runs, places } = tapsOf(pixels.height, size.height, crop.height, filter);
  const [top, last] = [runs[0]!.first, runs.at(-1)!];
  const data = pixels.data.subarray(3 * top * pixels.width);
  const band = { data, width: pixels.width, height: last.first + last.weights.length - top };
  const across = applyTaps(band, tapsOf(pixels.width, size.width, crop.width, filter));
  return applyTaps(across, {
    places,
    runs: runs.map((run) => ({ ...run, first: run.first - top })),
  });
}
