import type { Graph } from "../graph";
import type { Side } from "../tiles";
import type { TowerConfig } from "./model-config";

/** The names of a transformer block's layers, and where it normalises. */
export interface Block {
  /** Followed by the block's number. */
  list: string;
  /** `*` stands for each of `projections`. */
  attention: string;
  projections: [query: string, key: string, value: string];
  attentionOut: string;
  widen: string;
  narrow: string;
  /** Those of the attention and of the feed-forward half. */
  norms: [string, string];
  normalises: "before" | "after";
  scales?: [string, string];
  /** `widen` gives a gate and a value side by side. */
  isGated?: boolean;
  activation: string;
  epsilon: number;
}

const BERT: Block = {
  list: "encoder.layer",
  attention: "attention.self.*",
  projections: ["query", "key", "value"],
  attentionOut: "attention.output.dense",
  widen: "intermediate.dense",
  narrow: "output.dense",
  norms: ["attention.output.LayerNorm", "output.LayerNorm"],
  normalises: "after",
  activation: "gelu",
  epsilon: 1e-12,
};

const VIT: Block = {
  ...BERT,
  attention: "attention.attention.*",
  norms: ["layernorm_before", "layernorm_after"],
  normalises: "before",
};

export const BLOCKS = {
  bert: BERT,
  vit: VIT,
  distilbert: {
    ...BERT,
    list: "transformer.layer",
    attention: "attention.*_lin",
    projections: ["q", "k", "v"],
    attentionOut: "attention.out_lin",
    widen: "ffn.lin1",
    narrow: "ffn.lin2",
    norms: ["sa_layer_norm", "output_layer_norm"],
  },
  mpnet: {
    ...BERT,
    attention: "attention.attn.*",
    projections: ["q", "k", "v"],
    attentionOut: "attention.attn.o",
    norms: ["attention.LayerNorm", "output.LayerNorm"],
  },
  dinov2: {
    ...VIT,
    widen: "mlp.fc1",
    narrow: "mlp.fc2",
    norms: ["norm1", "norm2"],
    scales: ["layer_scale1.lambda1", "layer_scale2.lambda1"],
    epsilon: 1e-6,
  },
  clip: {
    list: "encoder.layers",
    attention: "self_attn.*_proj",
    projections: ["q", "k", "v"],
    attentionOut: "self_attn.out_proj",
    widen: "mlp.fc1",
    narrow: "mlp.fc2",
    norms: ["layer_norm1", "layer_norm2"],
    normalises: "before",
    activation: "quick_gelu",
    epsilon: 1e-5,
  },
} satisfies Record<string, Block>;

/** A stack of blocks in one model. `prefix` begins the names of its weights. */
export interface Tower extends Block {
  prefix: string;
  depth: number;
  heads: number;
  /** Above 1, the linear layers are computed in tiles, and the number of rows must be a multiple of it. */
  tilesASide: Side;
}

export function blockName({ prefix, list }: Tower, index: number): string {
  return `${prefix}${list}.${index}`;
}

export function widthOf(graph: Graph, tower: Tower): number {
  return graph.shapeOf(`${blockName(tower, 0)}.${tower.attentionOut}.weight`)[0]!;
}

const GATED = { widen: "mlp.weights_in", narrow: "mlp.weights_out", isGated: true, activation: "silu" };

export function depthOf(config: TowerConfig): number {
  return config.num_hidden_layers ?? config.n_layers ?? 12;
}

/** config.json may leave out what is transformers' default. */
export function describeTower(block: Block, prefix: string, config: TowerConfig): Tower {
  return {
    ...block,
    prefix,
    depth: depthOf(config),
    heads: config.num_attention_heads ?? config.n_heads ?? 12,
    tilesASide: 1,
    activation: config.hidden_act ?? config.activation ?? block.activation,
    epsilon: config.layer_norm_eps ?? block.epsilon,
    ...(config.use_swiglu_ffn && GATED),
  };
}
