import { z } from "zod";
import { LabError, messageOf } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import type { PaintSettings } from "../../back-ends";
import { type ModelFiles, readModelJson } from "../../model-files";
import { type Scheduler, schedulerSchema } from "./schedule";

const indexSchema = z.object({ force_zeros_for_empty_prompt: z.boolean().default(true) });
const unetSchema = z.object({
  sample_size: z.int().positive().optional(),
  in_channels: z.literal(4, "inpainting and depth models are not supported").optional(),
  time_cond_proj_dim: z.null("latent consistency models are not supported").optional(),
});
const vaeSchema = z.object({
  block_out_channels: z.array(z.int()).optional(),
  scaling_factor: z.number().positive().optional(),
});

export interface Pipeline {
  isXl: boolean;
  /** SDXL steers away from zeros, where the others steer away from the empty prompt. */
  guidesFromZeros: boolean;
  scheduler: Scheduler;
  /** Pixels to a latent's cell, along one side. */
  cellSize: number;
  /** Gives the VAE's latents unit variance. */
  latentScale: number;
  defaults: Required<Omit<PaintSettings, "seed">>;
}

/** Reads a model's JSON files. The oldest exports have none for their U-Net and VAE. */
export async function readPipeline(files: ModelFiles): Promise<Pipeline> {
  async function read<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    const settings = (await readModelJson(files, path)) ?? {};
    try {
      return parseInput(schema, settings);
    } catch (error) {
      throw new LabError("invalid", `Cannot paint with ${files.model}. In ${path}, ${messageOf(error)}.`);
    }
  }
  const index = await read("model_index.json", indexSchema);
  const scheduler = await read("scheduler/scheduler_config.json", schedulerSchema);
  const unet = await read("unet/config.json", unetSchema);
  const vae = await read("vae_decoder/config.json", vaeSchema);

  const isXl = files.paths.includes("text_encoder_2/model.onnx");
  // No file says that a model is distilled. Turbo and Lightning models are the ones that predict noise on trailing steps.
  const isTurbo = scheduler.timestep_spacing === "trailing" && scheduler.prediction_type === "epsilon";
  const cellSize = 2 ** ((vae.block_out_channels?.length ?? 4) - 1);
  return {
    isXl,
    guidesFromZeros: isXl && index.force_zeros_for_empty_prompt,
    scheduler,
    cellSize,
    latentScale: vae.scaling_factor ?? (isXl ? 0.13025 : 0.18215),
    defaults: {
      size: cellSize * (unet.sample_size ?? (isXl && !isTurbo ? 128 : 64)),
      steps: isTurbo ? 4 : 30,
      guidance: isTurbo ? 0 : isXl ? 5 : 7.5,
    },
  };
}
