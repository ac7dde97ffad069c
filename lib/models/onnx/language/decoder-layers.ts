// The parts of a Llama-family decoder that do not depend on where its key-value cache is stored.
import type { Graph, Value } from "../graph";
import { activation, embedding, linear } from "../graph-layers";
import type { ChatConfig, DecoderConfig } from "./config";

/** Self-attention of `layer` over normalized `rows`. `name` is the prefix of its weights. */
export type WriteAttention = (rows: Value, name: string, layer: number) => Value;

/** Declares the inputs `ids` and, for a vision model, `pictures`, and returns one row for each token. */
export function embedInputTokens(graph: Graph, { decoder, vision }: ChatConfig): Value {
  const ids = graph.input("ids", "int32", ["tokens"]);
  const rows = embedding(graph, ids, `${decoder.prefix}.embed_tokens`);
  if (!vision) return rows;
  const column = graph.reshape(graph.cast(ids, "int64"), [-1, 1]);
  const isImage = graph.op("Equal", [column, graph.ints(vision.image_token_id)]);
  return graph.op("Where", [isImage, graph.input("pictures", "float32", ["tokens", decoder.width]), rows]);
}

export function writeLayers(
  graph: Graph,
  input: Value,
  config: DecoderConfig,
  attend: WriteAttention,
): Value {
  let rows = input;
  for (let layer = 0; layer < config.layers; layer++) {
    const name = `${config.prefix}.layers.${layer}`;
    const attended = attend(
      normalizeRows(graph, rows, `${name}.input_layernorm`, config),
      `${name}.self_attn`,
      layer,
    );
    rows = graph.op("Add", [rows, attended]);
    const normalized = normalizeRows(graph, rows, `${name}.post_attention_layernorm`, config);
    const gate = activation(graph, linear(graph, normalized, `${name}.mlp.gate_proj`), config.activation);
    const gated = graph.op("Mul", [gate, linear(graph, normalized, `${name}.mlp.up_proj`)]);
    rows = graph.op("Add", [rows, linear(graph, gated, `${name}.mlp.down_proj`)]);
  }
  return rows;
}

export function writeLogits(graph: Graph, rows: Value, config: DecoderConfig): Value {
  return linear(
    graph,
    normalizeRows(graph, rows, `${config.prefix}.norm`, config),
    getHeadName(graph, config),
  );
}

export function getHeadName(graph: Graph, { prefix }: DecoderConfig): string {
  return graph.has("lm_head.weight") ? "lm_head" : `${prefix}.embed_tokens`;
}

function normalizeRows(graph: Graph, rows: Value, name: string, { epsilon }: DecoderConfig): Value {
  return graph.op("SimplifiedLayerNormalization", [rows, graph.weight(`${name}.weight`)], {
    axis: -1,
    epsilon: { float: epsilon },
  });
}
