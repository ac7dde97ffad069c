import type { Graph, Value } from "../graph";
import { linear } from "../graph-layers";
import type { ChatConfig, DecoderConfig } from "./config";
import { embedInputTokens, writeLayers, writeLogits } from "./decoder-layers";

interface Step {
  cos: Value;
  sin: Value;
  /** Repeated for each head of a group. */
  mask: Value;
  /** The numbers of cached and of new tokens. */
  split: Value;
}

/**
 * One step of a Llama-family decoder on the CPU, over a flat list of tokens from any number of texts. `mask` says which
 * cached and new tokens each may see. Only the new keys and values come out, so the cache is never copied.
 */
export function writeDecoder(graph: Graph, chatConfig: ChatConfig): void {
  const config = chatConfig.decoder;
  const { heads, groups, headWidth } = config;
  const mask = graph.input("mask", "float32", ["tokens", "cached and new"]);
  const step: Step = {
    cos: graph.input("cos", "float32", ["tokens", 1, headWidth / 2]),
    sin: graph.input("sin", "float32", ["tokens", 1, headWidth / 2]),
    mask: graph.op("Tile", [mask, graph.ints([heads / groups, 1])]),
    split: graph.input("split", "int64", [2]),
  };
  const rows = writeLayers(graph, embedInputTokens(graph, chatConfig), config, (input, name, layer) =>
    attend(graph, input, name, layer, config, step),
  );
  const selected = graph.op("Gather", [rows, graph.input("logitRows", "int32", ["logitRows"])]);
  graph.output("logits", writeLogits(graph, selected, config));
}

function attend(
  graph: Graph,
  rows: Value,
  name: string,
  layer: number,
  config: DecoderConfig,
  step: Step,
): Value {
  const { heads, groups, headWidth } = config;
  const swapAxes = (value: Value): Value => graph.op("Transpose", [value], { perm: [1, 0, 2] });
  const project = (part: string): Value =>
    graph.reshape(linear(graph, rows, `${name}.${part}_proj`), [0, -1, headWidth]);

  // All are [group, token, headWidth], where a group's queries hold the tokens once for each of its heads.
  const queries = graph.reshape(swapAxes(rotate(graph, project("q"), step)), [groups, -1, headWidth]);
  const fresh = { keys: swapAxes(rotate(graph, project("k"), step)), values: swapAxes(project("v")) };
  const [keys, values] = (["keys", "values"] as const).map((part) => {
    graph.output(`new ${part} ${layer}`, fresh[part]);
    return [graph.input(`${part} ${layer}`, "float32", [groups, "cached", headWidth]), fresh[part]];
  });

  const scale = { transB: 1, alpha: { float: headWidth ** -0.5 } };
  const scores = keys!.map((part) => graph.op("com.microsoft.FusedMatMul", [queries, part], scale));
  const masked = graph.op("Add", [graph.op("Concat", scores, { axis: -1 }), step.mask]);
  const shares = graph.opWithOutputs(2, "Split", [graph.op("Softmax", [masked]), step.split], { axis: -1 });
  const mixed = graph.op(
    "Add",
    values!.map((part, index) => graph.op("MatMul", [shares[index]!, part])),
  );
  const byToken = swapAxes(graph.reshape(mixed, [heads, -1, headWidth]));
  return linear(graph, graph.reshape(byToken, [0, -1]), `${name}.o_proj`);
}

/** Rotary positions, with each dimension of a head's first half paired with one of its second. */
function rotate(graph: Graph, value: Value, { cos, sin }: Step): Value {
  const [x, y] = graph.opWithOutputs(2, "Split", [value], { axis: -1, num_outputs: 2 }) as [Value, Value];
  const times = (a: Value, b: Value): Value => graph.op("Mul", [a, b]);
  const turned = [
    graph.op("Sub", [times(x, cos), times(y, sin)]),
    graph.op("Add", [times(y, cos), times(x, sin)]),
  ];
  return graph.op("Concat", turned, { axis: -1 });
}
