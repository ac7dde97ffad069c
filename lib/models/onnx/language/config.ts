import { z } from "zod";
import { LabError, messageOf } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { type ModelFiles, readModelJson } from "../../model-files";

/** The most tokens that are held at once, and so the longest prompt with its reply. */
export const CACHE_TOKENS = 4096;

const count = z.int().positive();

const ropeSchema = z.discriminatedUnion("rope_type", [
  z.object({ rope_type: z.literal("default"), rope_theta: z.number().optional() }),
  z.object({
    rope_type: z.literal("llama3"),
    rope_theta: z.number().optional(),
    factor: z.number(),
    low_freq_factor: z.number(),
    high_freq_factor: z.number(),
    original_max_position_embeddings: count,
  }),
]);

// The defaults are those of Python's transformers, which leaves them out of the files that it saves.
const decoderSchema = z.object({
  model_type: z.enum(["llama", "qwen2"]).default("llama"),
  hidden_size: count.default(4096),
  num_hidden_layers: count.default(32),
  num_attention_heads: count.default(32),
  num_key_value_heads: count.nullish(),
  head_dim: count.nullish(),
  hidden_act: z.string().default("silu"),
  rms_norm_eps: z.number().default(1e-6),
  max_position_embeddings: count.default(2048),
  use_sliding_window: z.literal(false, "sliding windows are not supported").optional(),
  rope_theta: z.number().default(10_000),
  // The first is transformers 4's name, and the second 5's.
  rope_scaling: ropeSchema.nullish(),
  rope_parameters: ropeSchema.nullish(),
});

const visionSchema = z.object({
  image_token_id: z.int().default(128_257),
  scale_factor: count.default(2),
  vision_config: z.object({
    hidden_size: count.default(1152),
    num_hidden_layers: count.default(12),
    num_attention_heads: count.default(16),
    image_size: count.default(224),
    patch_size: count.default(32),
    hidden_act: z.string().default("gelu_pytorch_tanh"),
    layer_norm_eps: z.number().default(1e-6),
  }),
});

export type VisionConfig = z.infer<typeof visionSchema>;

export interface DecoderConfig {
  /** What the names of its weights begin with. */
  prefix: string;
  width: number;
  layers: number;
  heads: number;
  /** Each key-value head serves a group of query heads. */
  groups: number;
  headWidth: number;
  activation: string;
  epsilon: number;
  /** The maximum length of a prompt with its reply. */
  contextTokens: number;
  /** How far each pair of a head's dimensions turns from one position to the next. */
  frequencies: number[];
}

export interface ChatConfig {
  decoder: DecoderConfig;
  vision: VisionConfig | null;
}

export async function readChatConfig(files: ModelFiles): Promise<ChatConfig> {
  const config = (await readModelJson(files, "config.json")) ?? {};
  const type = String(config.model_type);
  const refusal = (reason: string): LabError =>
    new LabError(
      "invalid",
      `${files.model} cannot run in-process as a chat model (${reason}). Choose a model of the type llama, qwen2 or idefics3, or run this one on a server.`,
    );
  if (!["llama", "qwen2", "idefics3"].includes(type)) throw refusal(`its type is ${type}`);
  if (config.quantization_config) throw refusal("its weights are quantised");
  try {
    return type === "idefics3"
      ? {
          decoder: readDecoder(config.text_config, "model.text_model"),
          vision: parseInput(visionSchema, config),
        }
      : { decoder: readDecoder(config, "model"), vision: null };
  } catch (error) {
    throw refusal(messageOf(error));
  }
}

function readDecoder(json: unknown, prefix: string): DecoderConfig {
  const config = parseInput(decoderSchema, json);
  const headWidth = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const rope = config.rope_parameters ?? config.rope_scaling;
  const frequencies = Array.from({ length: headWidth / 2 }, (_, pair) => {
    const frequency = (rope?.rope_theta ?? config.rope_theta) ** ((-2 * pair) / headWidth);
    if (rope?.rope_type !== "llama3") return frequency;
    // Llama 3 slows the pairs that turn only a few times within its first training length.
    const turns = (rope.original_max_position_embeddings * frequency) / (2 * Math.PI);
    const ramp = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
    const kept = Math.min(1, Math.max(0, ramp));
    return frequency * (kept + (1 - kept) / rope.factor);
  });
  return {
    prefix,
    width: config.hidden_size,
    layers: config.num_hidden_layers,
    heads: config.num_attention_heads,
    groups: config.num_key_value_heads ?? config.num_attention_heads,
    headWidth,
    activation: config.hidden_act,
    epsilon: config.rms_norm_eps,
    contextTokens: Math.min(config.max_position_embeddings, CACHE_TOKENS),
    frequencies,
  };
}
