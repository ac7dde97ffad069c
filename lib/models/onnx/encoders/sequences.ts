import type { Graph, Value } from "../graph";

/** How a batch's tokens, one a row and without padding, make up its sequences. */
export interface Sequences {
  /** To batch × length × width, which only attention needs. */
  toBatch(rows: Value): Value;
  toRows(batch: Value): Value;
  /** The row that stands for each whole sequence. */
  summary(rows: Value): Value;
  /** Added to attention's scores: batch × (1 or heads) × length × length. Its first row must serve the summary. */
  bias?: Value;
  /** A token sees only those before it. The summary is then the last token. */
  isCausal?: boolean;
  /** The sequences' length, if they are interleaved to suit the tower's tiles. */
  interleavedLength?: number;
}

/** Sequences of one length, or a single one of any length if that is -1. */
export function evenSequences(graph: Graph, length: number, width: number): Sequences {
  const toBatch = (rows: Value): Value =>
    graph.reshape(rows, length < 0 ? [1, -1, width] : [-1, length, width]);
  return {
    toBatch,
    toRows: (batch) => graph.reshape(batch, [-1, width]),
    summary: (rows) => graph.op("Gather", [toBatch(rows), graph.ints(0)], { axis: 1 }),
  };
}

/** Sequences of one length, whose tokens take turns `count` sequences at a time. `cut` then deals out whole ones. */
export function interleavedSequences(graph: Graph, length: number, width: number, count: number): Sequences {
  const swap = (value: Value, outer: number, inner: number): Value =>
    graph.op("Transpose", [graph.reshape(value, [-1, outer, inner, width])], { perm: [0, 2, 1, 3] });
  return {
    toBatch: (rows) => graph.reshape(swap(rows, length, count), [-1, length, width]),
    toRows: (batch) => graph.reshape(swap(batch, count, length), [-1, width]),
    summary: (rows) =>
      graph.reshape(graph.slice(graph.reshape(rows, [-1, length, count * width]), 1, 0, 1), [-1, width]),
    interleavedLength: length,
  };
}
