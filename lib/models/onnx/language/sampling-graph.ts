import type { Graph, Value } from "../graph";
import { MIN_P } from "./logits";

/** Sampled where the logits are not finite. */
export const INVALID_TOKEN = -1;
/** CUDA's CumSum takes time quadratic in the axis length, so the vocabulary is summed in blocks. */
const BLOCK_SIZE = 256;

/**
 * `drawToken` as graph operators. `logits` is float32, sequences × `vocabularySize`. `inverseTemperatures`, the
 * uniform `draws` and the returned int32 token ids are sequences × 1.
 */
export function writeSampling(
  graph: Graph,
  logits: Value,
  vocabularySize: number,
  inverseTemperatures: Value,
  draws: Value,
): Value {
  const reduceRows = (type: string, rows: Value): Value => graph.op(type, [rows, graph.ints([-1])]);
  const blockCount = Math.ceil(vocabularySize / BLOCK_SIZE);
  const paddedSize = blockCount * BLOCK_SIZE;

  const shifted = graph.op("Sub", [logits, reduceRows("ReduceMax", logits)]);
  const allWeights = graph.op("Exp", [graph.op("Mul", [shifted, inverseTemperatures])]);
  const padded = graph.op("Pad", [allWeights, graph.ints([0, 0, 0, paddedSize - vocabularySize])]);
  const isCandidate = graph.op("GreaterOrEqual", [padded, graph.floats(MIN_P)]);
  const keepCandidates = (rows: Value): Value => graph.op("Where", [isCandidate, rows, graph.floats(0)]);

  const blocks = graph.reshape(keepCandidates(padded), [-1, blockCount, BLOCK_SIZE]);
  const offsets = graph.op("CumSum", [reduceRows("ReduceSum", blocks), graph.ints(1)], { exclusive: 1 });
  const sums = graph.op("Add", [graph.op("CumSum", [blocks, graph.ints(2)]), offsets]);
  // Rounding may raise the sum at a block's start, which must not select a token that is no candidate.
  const cumulative = keepCandidates(graph.reshape(sums, [-1, paddedSize]));

  const threshold = graph.op("Mul", [draws, reduceRows("ReduceMax", cumulative)]);
  // The greatest rank belongs to the first token above the threshold, and rank 0 to none.
  const ranks = graph.floats(Array.from({ length: paddedSize }, (_, id) => paddedSize - id));
  const isAbove = graph.op("Greater", [cumulative, threshold]);
  const rank = reduceRows("ReduceMax", graph.op("Where", [isAbove, ranks, graph.floats(0)]));
  const id = graph.op("Sub", [graph.floats(paddedSize), rank]);
  const isValid = graph.op("Greater", [rank, graph.floats(0)]);
  return graph.cast(graph.op("Where", [isValid, id, graph.floats(INVALID_TOKEN)]), "int32");
}
