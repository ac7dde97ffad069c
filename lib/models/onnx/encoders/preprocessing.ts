// Does to a picture what transformers' image processors do, as preprocessor_config.json describes it.
import { z } from "zod";
import { type ModelFiles, readModelJson } from "../../model-files";
import type { Pixels, Size } from "../../pixels/resample";
import type { ResizeOptions } from "../../pixels/resize-image";
import { parseModelFile, refuseModel } from "./model-config";

const side = z.int().positive();
const box = z.object({ height: side, width: side });
const perChannel = z.union([z.array(z.number()).length(3), z.number().transform((all) => [all, all, all])]);

const settingsSchema = z.object({
  do_resize: z.literal(true).optional(),
  size: z.union([side, box, z.object({ shortest_edge: side })]),
  resample: z.literal([1, 2, 3]),
  crop_pct: z.number().positive().max(1).optional(),
  do_center_crop: z.boolean().default(false),
  crop_size: z.union([side, box]).default(224),
  do_rescale: z.boolean().default(true),
  rescale_factor: z.number().default(1 / 255),
  do_normalize: z.boolean().default(true),
  image_mean: perChannel,
  image_std: perChannel,
  /** Whether a `size` that is one number means a square, or the shortest edge. */
  default_to_square: z.boolean().default(true),
});

/** By Pillow's numbers. */
const FILTERS = { 1: "lanczos", 2: "bilinear", 3: "bicubic" } as const;

const HALVES = { image_mean: 0.5, image_std: 0.5 };
const CLIP = {
  size: 224,
  resample: 3,
  do_center_crop: true,
  default_to_square: false,
  image_mean: [0.48145466, 0.4578275, 0.40821073],
  image_std: [0.26862954, 0.26130258, 0.27577711],
};
const CONVNEXT = { ...HALVES, size: 384, resample: 3, default_to_square: false, crop_pct: 0.875 };

/** What the file may leave out, by the name of the processor or else by the type of the model. */
const DEFAULTS: Record<string, object> = {
  vit: { ...HALVES, size: 224, resample: 2 },
  clip: CLIP,
  bit: CLIP,
  dinov2: CLIP,
  flava: { ...CLIP, default_to_square: true },
  convnext: CONVNEXT,
  resnet: CONVNEXT,
  idefics3: { ...HALVES, resample: 1 },
};

export interface Preprocessing extends Size {
  resizeOptions: ResizeOptions;
  /** Writes the three planes of the model's input from a resized image. */
  fill(pixels: Pixels, planes: Float32Array): void;
}

async function readSettings(
  files: ModelFiles,
  modelType: string,
  fixed: object,
): Promise<z.infer<typeof settingsSchema>> {
  const file =
    (await readModelJson<{ image_processor?: Record<string, unknown> }>(files, "processor_config.json"))
      ?.image_processor ?? (await readModelJson(files, "preprocessor_config.json"));
  const given = Object.fromEntries(Object.entries(file ?? {}).filter(([, value]) => value !== null));
  const named = [given.image_processor_type, given.feature_extractor_type].find(
    (name) => typeof name === "string",
  );
  const processor = named?.replace(/(ImageProcessor|FeatureExtractor).*/, "").toLowerCase() ?? modelType;
  const settings = { ...DEFAULTS[processor], ...given, ...fixed };
  return parseModelFile(files.model, "preprocessor_config.json", settingsSchema, settings);
}

const square = (length: number): Size => ({ width: length, height: length });

/** `fixed` holds settings that apply whatever the file says. */
export async function readPreprocessing(
  files: ModelFiles,
  modelType: string,
  fixed = {},
): Promise<Preprocessing> {
  const settings = await readSettings(files, modelType, fixed);
  const { size, crop_size, crop_pct } = settings;
  // A number is the shortest edge.
  let scaled: Size | number;
  if (typeof size === "number") scaled = settings.default_to_square ? square(size) : size;
  else scaled = "shortest_edge" in size ? size.shortest_edge : size;
  let crop = typeof scaled === "number" ? undefined : scaled;
  if (crop_pct !== undefined && typeof scaled === "number") {
    crop = square(scaled);
    // ConvNeXt's processor squeezes the whole picture into a large input.
    scaled = scaled < 384 ? Math.floor(scaled / crop_pct) : crop;
  } else if (settings.do_center_crop) {
    crop = typeof crop_size === "number" ? square(crop_size) : crop_size;
  }
  const least = typeof scaled === "number" ? square(scaled) : scaled;
  if (!crop || crop.width > least.width || crop.height > least.height)
    refuseModel(files.model, "preprocessor_config.json must crop all pictures to one size, without padding");

  const levels = settings.image_mean.map((mean, channel) =>
    Float32Array.from({ length: 256 }, (_, level) => {
      const value = settings.do_rescale ? level * settings.rescale_factor : level;
      return settings.do_normalize ? (value - mean) / settings.image_std[channel]! : value;
    }),
  );
  const area = crop.width * crop.height;
  return {
    ...crop,
    resizeOptions: { size: scaled, filter: FILTERS[settings.resample], crop },
    fill({ data }, planes) {
      levels.forEach((values, channel) => {
        for (let at = 0; at < area; at++) planes[channel * area + at] = values[data[3 * at + channel]!]!;
      });
    },
  };
}
