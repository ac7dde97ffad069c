import { z } from "zod";
import { inBatches } from "@/lib/in-batches";
import { parseInput } from "@/lib/parse-input";
import { Random } from "@/lib/stats/random";
import {
  type ImageModel,
  isFailure,
  type OnDownload,
  type Outcome,
  type Painted,
  type PaintSettings,
} from "../../back-ends";
import { fetchModel, type ModelFiles } from "../../model-files";
import { loadOnBestDevice } from "../load-on-device";
import { getGpuBudget } from "../memory-budget";
import type { ExecutionTarget } from "../target";
import { loadAutoencoder } from "./autoencoder";
import { denoise, type Predict, weightedSum } from "./denoise";
import { openNetwork, type Values } from "./network";
import { type EncodedPrompt, loadPromptEncoder } from "./prompt-encoder";
import { type Pipeline, readPipeline } from "./read-pipeline";
import { planSchedule } from "./schedule";
import { createUnetBatcher, supportsBatches } from "./unet-batcher";

const LARGEST_SIZE = 2048;
const MOST_STEPS = 500;
const MAX_BATCH_SIZE = 16;
const strengthsSchema = z.object({ strengths: z.array(z.number().min(0).max(1)) });

/** Paints from noise alone, or from a source's latent at a strength. Every call has the same prompt and noise. */
type Painter = (from?: {
  latent: Float32Array;
  strength: number;
}) => Promise<Outcome<Painted & { strength: number }>>;

/** Stable Diffusion 1, 2, XL or a Turbo variant, as ONNX graphs in diffusers' layout. */
export async function loadImageModel(model: string, onDownload: OnDownload): Promise<ImageModel> {
  const files = await fetchModel(model, "diffusion", onDownload, readPipeline);
  return loadOnBestDevice(files, (target) => openImageModel(files, target));
}

async function openImageModel(
  files: ModelFiles,
  target: ExecutionTarget,
): Promise<Omit<ImageModel, "revision" | "device">> {
  const pipeline = await readPipeline(files);
  const unet = await openNetwork(files, "unet", target);
  const autoencoder = await loadAutoencoder(files, pipeline.latentScale, target);
  const encodePrompt = await loadPromptEncoder(files, pipeline.isXl, target);
  const workspaceBytes =
    target.device === "cuda" && supportsBatches(unet) ? (await getGpuBudget()).workspaceBytes : 0;
  const getBatchSize = (size: number): number =>
    Math.max(
      1,
      Math.min(MAX_BATCH_SIZE, Math.floor(workspaceBytes / estimateActivationBytes(pipeline, size))),
    );
  let emptyPrompt: EncodedPrompt | undefined;

  async function opposite({ states, pooled, isCut }: EncodedPrompt): Promise<EncodedPrompt> {
    if (!pipeline.guidesFromZeros) return (emptyPrompt ??= await encodePrompt(""));
    const zeros = ({ data, dims }: Values): Values => ({ data: new Float32Array(data.length), dims });
    return { states: zeros(states), pooled: pooled && zeros(pooled), isCut };
  }

  async function preparePainter(prompt: string, settings: Required<PaintSettings>): Promise<Painter> {
    const { seed, size, steps, guidance } = settings;
    const dims = [1, 4, size / pipeline.cellSize, size / pipeline.cellSize];
    const wanted = await encodePrompt(prompt);
    const unwanted = guidance > 1 ? await opposite(wanted) : undefined;
    const noise = drawNoise(seed, 4 * dims[2]! * dims[3]!);

    const runUnet = createUnetBatcher(unet, getBatchSize(size));

    const predict: Predict = async (data, timestep) => {
      const shared = {
        sample: { data, dims },
        timestep: { data: Float32Array.of(timestep), dims: [1] },
        // SDXL is told the picture's original size, where it was cropped, and its final size.
        time_ids: { data: Float32Array.of(size, size, 0, 0, size, size), dims: [1, 6] },
      };
      const run = ({ states, pooled }: EncodedPrompt): Promise<Float32Array> =>
        runUnet({ ...shared, encoder_hidden_states: states, text_embeds: pooled });
      if (!unwanted) return run(wanted);
      return weightedSum([guidance, 1 - guidance], await Promise.all([run(wanted), run(unwanted)]));
    };

    return async (from) => {
      const schedule = planSchedule(pipeline.scheduler, steps, from?.strength);
      const start = from
        ? weightedSum([1, schedule.levels[0]!.sigma], [from.latent, noise(0)])
        : weightedSum([schedule.noiseScale], [noise(0)]);
      // Counted from the end, so that a step has the same noise wherever the painting started.
      const data = await denoise(schedule, start, predict, (stepsLeft) => noise(steps - stepsLeft));
      const picture = await autoencoder.decode({ data, dims });
      return isFailure(picture)
        ? picture
        : { picture, settings, isPromptCut: wanted.isCut, strength: schedule.strength };
    };
  }

  const sweep: ImageModel["sweep"] = async function* (prompt, source, strengths, given) {
    parseInput(strengthsSchema, { strengths });
    const settings = complete(given, pipeline);
    const latent = await autoencoder.encode(source, settings.size);
    if (isFailure(latent)) return yield* strengths.map(() => latent);
    const paint = await preparePainter(prompt, settings);
    for (const batch of inBatches(strengths, getBatchSize(settings.size)))
      yield* await Promise.all(batch.map((strength) => paint({ latent, strength })));
  };

  return {
    batchSize: 1,
    async paint(prompt, settings) {
      const painted = await (await preparePainter(prompt, complete(settings, pipeline)))();
      if (isFailure(painted)) return painted;
      const { strength, ...rest } = painted;
      return rest;
    },
    sweep: files.paths.includes("vae_encoder/model.onnx") ? sweep : undefined,
  };
}

/** For one latent in fp32. An exported U-Net holds about three copies of its largest attention scores. */
function estimateActivationBytes({ cellSize, isXl }: Pipeline, size: number): number {
  const cellCount = (size / cellSize) ** 2;
  // SDXL has no attention at the latent's full resolution.
  const [tokenCount, headCount] = isXl ? [cellCount / 4, 10] : [cellCount, 8];
  const featureBytesPerCell = 100_000;
  return 3 * 4 * headCount * tokenCount ** 2 + featureBytesPerCell * cellCount;
}

function complete(settings: PaintSettings, { defaults, cellSize }: Pipeline): Required<PaintSettings> {
  const schema = z.object({
    seed: z.int(),
    size: z.int().positive().max(LARGEST_SIZE).multipleOf(cellSize).default(defaults.size),
    steps: z.int().min(1).max(MOST_STEPS).default(defaults.steps),
    guidance: z.number().min(0).default(defaults.guidance),
  });
  return parseInput(schema, settings);
}

/** The seed's first, second and later arrays of normal draws. */
export function drawNoise(seed: number, length: number): (index: number) => Float32Array {
  const random = new Random(seed);
  const drawn: Float32Array[] = [];
  return (index) => {
    while (drawn.length <= index) drawn.push(new Float32Array(length).map(() => random.normal()));
    return drawn[index]!;
  };
}
