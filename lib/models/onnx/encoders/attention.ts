import type { Graph, Value } from "../graph";
import { biasOf, linear } from "../graph-layers";
import { cut, join, mapTiles, tiledLinear, type Tiles, toBand } from "../tiles";
import { blockName, type Tower, widthOf } from "./blocks";
import type { Sequences } from "./sequences";

function layersOf(tower: Tower, index: number): Record<"query" | "key" | "value" | "out", string> {
  const name = blockName(tower, index);
  const [query, key, value] = tower.projections.map(
    (part) => `${name}.${tower.attention.replace("*", part)}`,
  );
  return { query: query!, key: key!, value: value!, out: `${name}.${tower.attentionOut}` };
}

/** The self-attention of the block `index`. */
export function attend(graph: Graph, rows: Value, tower: Tower, index: number, sequences: Sequences): Value {
  const { query, key, value, out } = layersOf(tower, index);
  const width = widthOf(graph, tower);
  const side = tower.tilesASide;
  const tiles = cut(graph, rows, width, side);
  const projected = [query, key, value].map((layer) => tiledLinear(graph, tiles, layer));
  const attention = (batches: Value[], heads: number): Value =>
    graph.op("Attention", [...batches, sequences.bias ?? ""], {
      q_num_heads: heads,
      kv_num_heads: heads,
      is_causal: Number(sequences.isCausal ?? false),
    });

  let attended: Tiles;
  const { interleavedLength } = sequences;
  if (interleavedLength) {
    // A tile holds some heads of some whole sequences, so nothing needs to be joined.
    attended = mapTiles(projected, (parts) => {
      const batches = parts.map((part) => graph.reshape(part, [-1, interleavedLength, width / side]));
      return toBand(graph, attention(batches, tower.heads / side), width / side, side);
    });
  } else {
    const batches = projected.map((part) => sequences.toBatch(join(graph, part, width)));
    attended = cut(graph, sequences.toRows(attention(batches, tower.heads)), width, side);
  }
  return join(graph, tiledLinear(graph, attended, out), width);
}

/**
 * As `attend`, for each sequence's summary alone. No token's key or value is computed: the query goes backwards
 * through the key's weights, and the tokens are mixed before they go through the value's. The key's bias would
 * add the same to all scores, and so drops out.
 */
export function attendFromSummary(
  graph: Graph,
  rows: Value,
  tower: Tower,
  index: number,
  sequences: Sequences,
): Value {
  const { query, key, value, out } = layersOf(tower, index);
  const [heads, width] = [tower.heads, widthOf(graph, tower)];
  const swapAxes = (tensor: Value): Value => graph.op("Transpose", [tensor], { perm: [1, 0, 2] });
  const byHead = (layer: string): Value => graph.reshape(graph.weight(`${layer}.weight`), [heads, -1, width]);
  const timesTranspose = (a: Value, b: Value, scale = 1): Value =>
    graph.op("com.microsoft.FusedMatMul", [a, b], { transB: 1, alpha: { float: scale } });

  const batch = sequences.toBatch(rows);
  const queries = graph.reshape(linear(graph, sequences.summary(rows), query), [0, heads, -1]);
  // These three are batch × heads × (width or length).
  const probes = swapAxes(graph.op("MatMul", [swapAxes(queries), byHead(key)]));
  let scores = timesTranspose(probes, batch, (width / heads) ** -0.5);
  if (sequences.bias)
    scores = graph.op("Add", [scores, graph.op("Gather", [sequences.bias, graph.ints(0)], { axis: 2 })]);
  const mixed = graph.op("MatMul", [graph.op("Softmax", [scores]), batch]);

  const values = graph.op("Flatten", [swapAxes(timesTranspose(swapAxes(mixed), byHead(value)))]);
  const bias = biasOf(graph, value);
  return linear(graph, bias ? graph.op("Add", [values, bias]) : values, out);
}
