// Texts are packed end to end, so that no padding goes through the linear layers, where nearly all the work is.
import type { Graph, Value } from "../graph";
import type { Feed } from "../session";
import type { ExecutionTarget } from "../target";
import { nextRunLength } from "./run-length";
import type { Sequences } from "./sequences";

/** Enough rows for matrix products to run at full speed. On the CPU they must also stay in its cache. */
export const TOKENS_A_RUN = { cpu: 2048, cuda: 8192 };
/** Added to attention's scores for padding. */
const UNSEEN = -1e9;

export interface PackedTexts extends Sequences {
  bias: Value;
  ids: Value;
  /** Each token's place in its text, from 0. */
  places: Value;
  /** The length of the longest text, as a list of one. */
  longest: Value;
  /** The mean of each text's rows. */
  computeMeans(rows: Value): Value;
}

/** Declares the inputs that `packTexts` fills. */
export function packedTexts(graph: Graph, isCausal = false): PackedTexts {
  const grid = graph.input("grid", "int64", ["texts", "longest"]);
  const cells = graph.input("cells", "int64", ["tokens"]);
  const longest = graph.op("Shape", [grid], { start: 1 });
  const padding = graph.input("padding", "float32", ["texts", 1, 1, "longest"]);
  return {
    ids: graph.input("ids", "int64", ["tokens"]),
    places: graph.input("places", "int64", ["tokens"]),
    longest,
    // onnxruntime wants a row for each query.
    bias: graph.op("Expand", [padding, graph.op("Concat", [longest, longest], { axis: 0 })]),
    isCausal,
    computeMeans(rows) {
      // The softmax of the padding bias is 1 / length for a text's tokens, and 0 for its padding.
      const weights = graph.op("Softmax", [graph.reshape(padding, [0, 1, -1])]);
      return graph.op("Flatten", [graph.op("MatMul", [weights, graph.op("Gather", [rows, grid])])]);
    },
    toBatch: (rows) => graph.op("Gather", [rows, grid]),
    toRows: (batch) => graph.op("Gather", [graph.op("Flatten", [batch], { axis: 2 }), cells]),
    summary: (rows) =>
      graph.op("Gather", [rows, graph.op("Gather", [grid, graph.ints(isCausal ? -1 : 0)], { axis: 1 })]),
  };
}

/** `values` are non-negative and below 2³². Writing the low words is several times as fast as creating BigInts. */
export function int64Feed(values: number[], dims = [values.length]): Feed {
  const words = new Uint32Array(2 * values.length);
  for (let index = 0; index < values.length; index++) words[2 * index] = values[index]!;
  return { data: new BigInt64Array(words.buffer), dims };
}

/**
 * `grid` names the row for each cell of the padded batch, and `cells` the cell for each row. Tiles need an even
 * number of rows, so a spare one may follow, which belongs to no text.
 */
export function packTexts(texts: number[][]): Record<string, Feed> {
  const longest = Math.max(...texts.map(({ length }) => length));
  let start = 0;
  const grid = texts.flatMap(({ length }) => {
    // Padding repeats a text's last row, which attention then ignores.
    const rows = Array.from({ length: longest }, (_, place) => start + Math.min(place, length - 1));
    start += length;
    return rows;
  });
  const rowFeed = (values: number[]): Feed => int64Feed(values.length % 2 === 0 ? values : [...values, 0]);
  const padding = new Float32Array(texts.length * longest);
  texts.forEach(({ length }, text) => padding.fill(UNSEEN, text * longest + length, (text + 1) * longest));
  return {
    ids: rowFeed(texts.flat()),
    places: rowFeed(texts.flatMap((ids) => [...ids.keys()])),
    grid: int64Feed(grid, [texts.length, longest]),
    cells: rowFeed(texts.flatMap((ids, text) => ids.map((_, place) => text * longest + place))),
    padding: { data: padding, dims: [texts.length, 1, 1, longest] },
  };
}

/** Runs texts of like length together, and gives the vectors in the texts' own order. */
export async function inRunsByLength<Result>(
  texts: number[][],
  { device }: ExecutionTarget,
  run: (texts: number[][]) => Promise<Result[]>,
): Promise<Result[]> {
  const waiting = [...texts.keys()].sort((a, b) => texts[b]!.length - texts[a]!.length);
  const vectors = new Array<Result>(texts.length);
  while (waiting.length > 0) {
    const usual = Math.ceil(TOKENS_A_RUN[device] / texts[waiting[0]!]!.length);
    const indexes = waiting.splice(0, nextRunLength(waiting.length, usual));
    const results = await run(indexes.map((index) => texts[index]!));
    indexes.forEach((index, place) => (vectors[index] = results[place]!));
  }
  return vectors;
}
