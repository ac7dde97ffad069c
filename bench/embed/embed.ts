import { mkdtemp, readFile, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { LabError } from "@/lib/errors";
import { IMAGE_ENCODERS } from "@/lib/generation/settings";
import { isFailure, type LoadedModel, type Outcome } from "@/lib/models/back-ends";
import { DEFAULT_MODELS } from "@/lib/models/catalogue";
import { fetchModel } from "@/lib/models/model-files";
import { loadImageEncoder } from "@/lib/models/onnx/encoders/load-image-encoder";
import { loadTextEncoder } from "@/lib/models/onnx/encoders/load-text-encoder";
import { cosine } from "@/lib/semantics/similarity";
import type { Benchmark } from "../benchmark";
import { composiGenFolder } from "../composigen-folder";
import { MODELS_HOME } from "../models-home";
import { runPython } from "../python";
import { derivePictures, readDefinitions } from "./inputs";

const LEAST_RATIO = 2;
const LEAST_COSINE = 0.999;
const SMALL_TERMS = 24;
const MODELS = { text: DEFAULT_MODELS.text, image: IMAGE_ENCODERS.vit };
const PEER_BATCH = { text: 32, image: 8 };

interface Time {
  seconds: number;
  processorSeconds: number;
}

interface Peer {
  loadSeconds: number;
  oneAtATime: Time;
  batched: Time;
  vectors: string[];
  versions: string;
}

interface Part extends Omit<Peer, "vectors"> {
  model: string;
  items: number;
  ourLoadSeconds: number;
  ours: Time;
  ratio: number;
  ratioToBatched: number;
  leastCosine: number;
}

const quiet = (): void => {};

/** Both sides load first and warm up on one call. The time runs from the texts or files to the vectors. */
async function measure<Encoder extends LoadedModel>(
  kind: keyof typeof MODELS,
  items: string[],
  load: () => Promise<Encoder>,
  embedWith: (encoder: Encoder, batch: string[]) => Promise<Outcome<Float32Array>[]>,
): Promise<Part> {
  const { folder } = await fetchModel(MODELS[kind], kind, quiet);
  const loadStarted = performance.now();
  const encoder = await load();
  const ourLoadSeconds = (performance.now() - loadStarted) / 1000;
  const { batchSize, device } = encoder;
  const embed = (batch: string[]): Promise<Outcome<Float32Array>[]> => embedWith(encoder, batch);
  if (device !== "cpu")
    throw new LabError("conflict", "This compares processors. Set CUDA_VISIBLE_DEVICES=-1.");
  console.error(`Embedding ${items.length} ${kind}s with ${MODELS[kind]}…`);
  await embed(items.slice(0, PEER_BATCH[kind]));
  const outcomes: Outcome<Float32Array>[] = [];
  const [started, worked] = [performance.now(), process.cpuUsage()];
  for (let start = 0; start < items.length; start += batchSize)
    outcomes.push(...(await embed(items.slice(start, start + batchSize))));
  const { user, system } = process.cpuUsage(worked);
  const ours = { seconds: (performance.now() - started) / 1000, processorSeconds: (user + system) / 1e6 };

  const job = { kind, folder, items, batch: PEER_BATCH[kind], threads: availableParallelism() };
  const { vectors, ...peer } = await runPython<Peer>(
    "embed/peer.py",
    ["torch", "torchvision", "transformers"],
    job,
  );
  const cosines = outcomes.map((outcome, index) => {
    const theirs = new Float32Array(new Uint8Array(Buffer.from(vectors[index]!, "base64")).buffer);
    return isFailure(outcome) ? NaN : (cosine(outcome, theirs) ?? NaN);
  });
  return {
    ...{ model: MODELS[kind], items: items.length, ourLoadSeconds, ours, ...peer },
    ratio: peer.oneAtATime.seconds / ours.seconds,
    ratioToBatched: peer.batched.seconds / ours.seconds,
    leastCosine: Math.min(...cosines),
  };
}

export const embed: Benchmark = {
  summary: "ComposiGen's definitions and as many pictures as it has terms, beside Python transformers",

  async run({ small, seed, defer }) {
    process.env.COMPOUNDLAB_HOME = MODELS_HOME;
    const terms = (await readDefinitions(composiGenFolder())).slice(0, small ? SMALL_TERMS : undefined);
    const scratch = await defer(mkdtemp(join(tmpdir(), "compoundlab-embed-")), (made) =>
      rm(made, { recursive: true }),
    );
    const paths = await derivePictures(composiGenFolder(), terms.length, seed, scratch);

    const text = await measure(
      "text",
      terms.flat(),
      () => loadTextEncoder(MODELS.text, { pooling: "mean" }, quiet),
      (encoder, batch) => encoder.embedTexts(batch),
    );
    const image = await measure(
      "image",
      paths,
      () => loadImageEncoder(MODELS.image, { pooling: "cls" }, quiet),
      async (encoder, batch) => encoder.embedPictures(await Promise.all(batch.map((path) => readFile(path)))),
    );

    const total = (side: "ours" | "oneAtATime" | "batched"): number =>
      text[side].seconds + image[side].seconds;
    const ratio = total("oneAtATime") / total("ours");
    const leastCosine = Math.min(text.leastCosine, image.leastCosine);
    return {
      ...{ ours: total("ours"), peer: total("oneAtATime"), ratio, unit: "seconds" },
      meaning: { ours: "Compound Lab", peer: `${text.versions}, one item at a time` },
      failures: [
        ...(ratio >= LEAST_RATIO ? [] : [`It is less than ${LEAST_RATIO} times as fast as Python.`]),
        ...(leastCosine >= LEAST_COSINE ? [] : [`A vector's cosine with Python's is only ${leastCosine}.`]),
      ],
      details: {
        threads: availableParallelism(),
        batchedPeer: total("batched"),
        ratioToBatched: total("batched") / total("ours"),
        text,
        image,
      },
    };
  },
};
