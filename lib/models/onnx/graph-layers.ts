// PyTorch's layers. `name` is the layer's, without ".weight" or ".bias".
import { LabError } from "@/lib/errors";
import type { Graph, Value } from "./graph";

export function biasOf(graph: Graph, name: string): Value | undefined {
  return graph.has(`${name}.bias`) ? graph.weight(`${name}.bias`) : undefined;
}

/** `rows` has two dimensions. Gemm takes the weights as they are stored, so no transposed copy is made. */
export function product(graph: Graph, rows: Value, weights: Value, bias?: Value): Value {
  return graph.op("Gemm", bias ? [rows, weights, bias] : [rows, weights], { transB: 1 });
}

export function linear(graph: Graph, rows: Value, name: string): Value {
  return product(graph, rows, graph.weight(`${name}.weight`), biasOf(graph, name));
}

export function layerNorm(graph: Graph, value: Value, name: string, epsilon: number): Value {
  // Checkpoints converted from TensorFlow, the first BERT among them, keep its names.
  const parameters = graph.has(`${name}.gamma`)
    ? [graph.weight(`${name}.gamma`), graph.weight(`${name}.beta`)]
    : [graph.weight(`${name}.weight`), biasOf(graph, name)].filter((part) => part !== undefined);
  return graph.op("LayerNormalization", [value, ...parameters], { axis: -1, epsilon: { float: epsilon } });
}

export function embedding(graph: Graph, ids: Value, name: string): Value {
  return graph.op("Gather", [graph.weight(`${name}.weight`), ids]);
}

/** `name` is as in config.json. */
export function activation(graph: Graph, value: Value, name: string): Value {
  switch (name) {
    case "gelu":
      return graph.op("Gelu", [value]);
    case "gelu_new":
    case "gelu_fast":
    case "gelu_pytorch_tanh":
      return graph.op("com.microsoft.FastGelu", [value]);
    case "quick_gelu":
      return graph.op("com.microsoft.QuickGelu", [value], { alpha: { float: 1.702 } });
    case "silu":
    case "swish":
      return graph.op("com.microsoft.QuickGelu", [value], { alpha: { float: 1 } });
    case "relu":
      return graph.op("Relu", [value]);
    default:
      throw new LabError("invalid", `The model ${graph.weights.model} uses ${name}, which is not supported.`);
  }
}
