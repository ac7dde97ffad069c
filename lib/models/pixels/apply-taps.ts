import { readFileSync } from "node:fs";
import { packagePath } from "@/lib/platform/config";
import type { Pixels } from "./resample";

/** For each pixel of a resized line, the run of source pixels that make it. */
export interface Taps {
  runs: { first: number; weights: Int16Array }[];
  /** Weights are whole numbers with this many binary places. */
  places: number;
}

/** What kernel/weigh-rows.ts exports. */
interface Kernel {
  memory: WebAssembly.Memory;
  weighRows: (...addressesAndSizes: number[]) => void;
}

const PAGE_BYTES = 2 ** 16;
/** WebAssembly's memory never shrinks, so a kernel that a large picture has grown is dropped. */
const MOST_BYTES_KEPT = 2 ** 25;

let code: WebAssembly.Module | undefined;
let kept: Kernel | undefined;

function kernelWith(bytes: number): Kernel {
  code ??= new WebAssembly.Module(readFileSync(packagePath("dist", "kernel", "pixels.wasm")));
  const kernel = kept ?? (new WebAssembly.Instance(code).exports as unknown as Kernel);
  kept = bytes <= MOST_BYTES_KEPT ? kernel : undefined;
  const missing = bytes - kernel.memory.buffer.byteLength;
  if (missing > 0) kernel.memory.grow(Math.ceil(missing / PAGE_BYTES));
  return kernel;
}

/** Resamples each row and writes it as a column, so that a second call does the other direction. */
export function applyTaps({ data, width, height }: Pixels, { runs, places }: Taps): Pixels {
  // All runs are filled up with zeros to one even length, so the kernel reads up to that far past the source.
  const pairs = Math.ceil(Math.max(...runs.map(({ weights }) => weights.length)) / 2);
  const [firstsAt, weightsAt] = [0, 4 * runs.length];
  const sourceAt = weightsAt + 4 * pairs * runs.length;
  const resultAt = sourceAt + 3 * width * height + 6 * pairs + 2;
  const end = resultAt + 3 * height * runs.length;

  const { memory, weighRows } = kernelWith(end);
  const bytes = new Uint8Array(memory.buffer);
  const firsts = new Uint32Array(memory.buffer, firstsAt, runs.length);
  const weights = new Int16Array(memory.buffer, weightsAt, 2 * pairs * runs.length).fill(0);
  runs.forEach((run, index) => {
    firsts[index] = run.first;
    weights.set(run.weights, 2 * pairs * index);
  });
  bytes.set(data.subarray(0, 3 * width * height), sourceAt);
  weighRows(sourceAt, width, height, resultAt, runs.length, firstsAt, weightsAt, pairs, places);
  return { data: bytes.slice(resultAt, end), width: height, height: runs.length };
}
