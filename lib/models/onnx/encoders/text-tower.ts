import type { Graph, Value } from "../graph";
import { embedding, layerNorm } from "../graph-layers";
import { type Block, BLOCKS, type Tower } from "./blocks";
import type { PackedTexts } from "./packed-texts";

export const WORD_EMBEDDINGS = "embeddings.word_embeddings";

/** `countsFromPadding`: positions begin after the id of the padding token. */
export const TEXT_ARCHITECTURES: Record<string, { block: Block; countsFromPadding?: true }> = {
  bert: { block: BLOCKS.bert },
  distilbert: { block: BLOCKS.distilbert },
  roberta: { block: BLOCKS.bert, countsFromPadding: true },
  "xlm-roberta": { block: BLOCKS.bert, countsFromPadding: true },
  camembert: { block: BLOCKS.bert, countsFromPadding: true },
  mpnet: { block: BLOCKS.mpnet, countsFromPadding: true },
};

/** BERT's embeddings, which its relatives and FLAVA share. */
export function embedTokens(
  graph: Graph,
  texts: PackedTexts,
  { prefix, epsilon }: Tower,
  firstPosition = 0,
): { rows: Value; mostTokens: number } {
  const [positions, types] = ["position", "token_type"].map(
    (part) => `${prefix}embeddings.${part}_embeddings`,
  );
  let sum = embedding(graph, texts.ids, prefix + WORD_EMBEDDINGS);
  if (graph.has(`${types}.weight`)) sum = graph.op("Add", [sum, embedding(graph, graph.ints(0), types!)]);
  const places = graph.op("Add", [texts.places, graph.ints(firstPosition)]);
  sum = graph.op("Add", [sum, embedding(graph, places, positions!)]);
  return {
    rows: layerNorm(graph, sum, `${prefix}embeddings.LayerNorm`, epsilon),
    mostTokens: graph.shapeOf(`${positions}.weight`)[0]! - firstPosition,
  };
}

/** The texts' own bias, and what MPNet learns to add to attention's scores for each distance between two tokens. */
export function attentionBias(graph: Graph, texts: PackedTexts, tower: Tower, mostTokens: number): Value {
  const name = `${tower.prefix}encoder.relative_attention_bias`;
  if (!graph.has(`${name}.weight`)) return texts.bias;
  const buckets = Array.from({ length: 2 * mostTokens }, (_, index) => bucketOf(index - mostTokens));
  const byDistance = graph.op("Transpose", [embedding(graph, graph.ints(buckets), name)]);
  const places = graph.op("Range", [graph.ints(0), graph.op("Squeeze", [texts.longest]), graph.ints(1)]);
  const distances = graph.op("Sub", [
    graph.op("Add", [places, graph.ints(mostTokens)]),
    graph.op("Unsqueeze", [places, graph.ints([1])]),
  ]);
  return graph.op("Add", [texts.bias, graph.op("Gather", [byDistance, distances], { axis: 1 })]);
}

/** Sixteen buckets each way: one for each distance below 8, and then two each time that it doubles. */
function bucketOf(keyAfterQuery: number): number {
  const distance = Math.abs(keyAfterQuery);
  const bucket = distance < 8 ? distance : Math.min(15, 8 + Math.floor(2 * Math.log2(distance / 8)));
  return keyAfterQuery > 0 ? 16 + bucket : bucket;
}
