import { readFile } from "node:fs/promises";
import { inBatches } from "@/lib/in-batches";
import { isFailure, type LoadedModel, type Outcome } from "@/lib/models/back-ends";
import { drawNoise, loadImageModel } from "@/lib/models/onnx/diffusion/load-image-model";
import { loadImageEncoder } from "@/lib/models/onnx/encoders/load-image-encoder";
import { loadTextEncoder } from "@/lib/models/onnx/encoders/load-text-encoder";
import { loadChatModel } from "@/lib/models/onnx/language/chat-model";
import type { Precision } from "@/lib/models/onnx/target";
import type { Random } from "@/lib/stats/random";
import { drawText, writeImages } from "./inputs";

export interface WorkloadContext {
  random: Random;
  small: boolean;
  tempDirectory: string;
}

export interface LoadedWorkload {
  model: LoadedModel;
  /** Computes every input. The returned function encodes the results for peer.py, off the clock. */
  run(): Promise<() => unknown>;
}

export interface Workload {
  title: string;
  /** What peer.py needs besides our results. It is timed at each of `batchSizes`. */
  peerJob: { batchSizes: number[] } & Record<string, unknown>;
  /** The limit for the `difference` that peer.py reports. */
  tolerances: Record<Precision, number>;
  load(modelDirectory: string): Promise<LoadedWorkload>;
}

/** fp32 rounding stays far below the first limit, and TF32 exceeds it. */
const VECTOR_TOLERANCES = { fp32: 5e-5, tf32: 5e-3, fp16: 1e-2 };
const STRENGTHS = Array.from({ length: 11 }, (_, index) => (80 + 2 * index) / 100);

const ignoreProgress = (): void => {};
const encodeBase64 = (arrays: ArrayBufferView[]): string =>
  Buffer.concat(
    arrays.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength)),
  ).toString("base64");

function unwrapOutcome<Result>(outcome: Outcome<Result>): Result {
  if (isFailure(outcome)) throw new Error(outcome.failed);
  return outcome;
}

/** Calls the model as a job does, with one batch at a time. */
async function computeInBatches<Input, Result>(
  { batchSize }: LoadedModel,
  inputs: Input[],
  compute: (batch: Input[]) => Promise<Outcome<Result>[]>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const batch of inBatches(inputs, batchSize))
    results.push(...(await compute(batch)).map(unwrapOutcome));
  return results;
}

function createTextWorkload({ random, small }: WorkloadContext): Promise<Workload> {
  const texts = Array.from({ length: small ? 64 : 8192 }, () => drawText(random, 10 + random.below(31)));
  return Promise.resolve({
    title: `${texts.length} texts, MPNet-base`,
    peerJob: { texts, batchSizes: [128, 512] },
    tolerances: VECTOR_TOLERANCES,
    async load(modelDirectory) {
      const model = await loadTextEncoder(modelDirectory, { pooling: "mean" }, ignoreProgress);
      return {
        model,
        async run() {
          const vectors = await computeInBatches(model, texts, (batch) => model.embedTexts(batch));
          return () => encodeBase64(vectors);
        },
      };
    },
  });
}

async function createImageWorkload({ random, small, tempDirectory }: WorkloadContext): Promise<Workload> {
  const paths = await writeImages(random, tempDirectory, {
    count: small ? 32 : 1024,
    size: 1024,
    format: "jpeg",
  });
  return {
    title: `${paths.length} images, ViT-base`,
    peerJob: { paths, batchSizes: [32, 128] },
    tolerances: VECTOR_TOLERANCES,
    async load(modelDirectory) {
      const model = await loadImageEncoder(modelDirectory, { pooling: "cls" }, ignoreProgress);
      return {
        model,
        async run() {
          const vectors = await computeInBatches(model, paths, async (batch) =>
            model.embedPictures(await Promise.all(batch.map((path) => readFile(path)))),
          );
          return () => encodeBase64(vectors);
        },
      };
    },
  };
}

/** The lengths are those of the definitions prompt, with the term last, and of three definitions. */
function createChatWorkload({ random, small }: WorkloadContext): Promise<Workload> {
  const instructions = drawText(random, 85);
  const requests = Array.from({ length: small ? 4 : 256 }, () => ({
    text: `${instructions} ${drawText(random, 6 + random.below(5))}`,
    mostTokens: 50 + random.below(51),
    temperature: 0,
    seed: 0,
  }));
  return Promise.resolve({
    title: `${requests.length} replies, SmolLM2-1.7B`,
    peerJob: { requests, batchSizes: [256] },
    tolerances: { fp32: 1e-4, tf32: 0.05, fp16: 0.1 },
    async load(modelDirectory) {
      const model = await loadChatModel(modelDirectory, ignoreProgress);
      return {
        model,
        async run() {
          const replies = await computeInBatches(model, requests, (batch) => model.reply(batch));
          return () => replies.map(({ text }) => text);
        },
      };
    },
  });
}

async function createSweepWorkload({ random, small, tempDirectory }: WorkloadContext): Promise<Workload> {
  const [size, seed] = [small ? 64 : 512, random.below(1000)];
  const paths = await writeImages(random, tempDirectory, { count: 2, size, format: "png" });
  const prompts = paths.map(() => drawText(random, 12));
  const noise = encodeBase64([drawNoise(seed, 4 * (size / 8) ** 2)(0)]);
  return {
    title: `${paths.length} sweeps of ${STRENGTHS.length} images, SD-Turbo`,
    peerJob: { paths, prompts, size, noise, strengths: STRENGTHS, batchSizes: [STRENGTHS.length] },
    tolerances: { fp32: 1, tf32: 4, fp16: 8 },
    async load(modelDirectory) {
      const model = await loadImageModel(modelDirectory, ignoreProgress);
      return {
        model,
        async run() {
          const images: Uint8Array[] = [];
          for (const [index, path] of paths.entries())
            for await (const outcome of model.sweep!(prompts[index]!, await readFile(path), STRENGTHS, {
              seed,
              size,
            }))
              images.push(unwrapOutcome(outcome).picture);
          return () => images.map((image) => encodeBase64([image]));
        },
      };
    },
  };
}

export const WORKLOAD_FACTORIES = {
  text: createTextWorkload,
  image: createImageWorkload,
  chat: createChatWorkload,
  sweep: createSweepWorkload,
};
