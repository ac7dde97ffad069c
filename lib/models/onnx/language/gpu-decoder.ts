import { int64Feed } from "../encoders/packed-texts";
import { createOverflowError, type Feed, type Session } from "../session";
import type { ChatConfig } from "./config";
import { INVALID_TOKEN } from "./sampling-graph";
import { createTokenFeeds, type Place, splitLogits, type TreeDecoder } from "./token-tree";

/** The fused attention kernel needs a row length that is a multiple of this. */
const TOKEN_ALIGNMENT = 8;
/** Makes every token but the likeliest fall below `MIN_P`. */
const GREEDY_INVERSE_TEMPERATURE = 1e30;
/** The greatest float32 below 1. */
const MAX_DRAW = 1 - 2 ** -24;

export interface Sequence {
  /** Its last token in the tree, which is a token id. */
  end: Place;
  temperature: number;
  /** One uniform draw for each token that may still be sampled. */
  draws: number[];
}

/**
 * Runs the graph of `writeGpuDecoder`. It keeps no cache between runs: on a GPU, computing a token again takes less
 * time than copying its keys and values to the host and back.
 */
export class GpuDecoder implements TreeDecoder {
  constructor(
    private readonly session: Session,
    private readonly config: ChatConfig,
    readonly slotCount: number,
  ) {}

  async computeLogits(places: Place[], ends: Place[]): Promise<Float32Array[]> {
    const unusedSequence = { end: places[0]!, temperature: 0, draws: [] };
    const feeds = this.createFeeds(places, ends, [unusedSequence], 0, 1);
    return splitLogits((await this.session.run(feeds, ["logits"])).logits!);
  }

  /**
   * Samples up to `stepCount` tokens for each sequence, and stops once fewer than `minActiveCount` are unfinished.
   * The ids after a sequence's stop token or last draw are meaningless.
   */
  async sampleTokens(
    places: Place[],
    sequences: Sequence[],
    stepCount: number,
    minActiveCount: number,
  ): Promise<number[][]> {
    const feeds = this.createFeeds(places, [places[0]!], sequences, stepCount, minActiveCount);
    const { data, dims } = (await this.session.run(feeds, ["sampledIds"])).sampledIds!;
    const ids = data as Int32Array;
    if (ids.includes(INVALID_TOKEN)) throw createOverflowError();
    return sequences.map((_, index) =>
      Array.from({ length: dims[0]! }, (_, step) => ids[step * sequences.length + index]!),
    );
  }

  private createFeeds(
    places: Place[],
    logitPlaces: Place[],
    sequences: Sequence[],
    stepCount: number,
    minActiveCount: number,
  ): Record<string, Feed> {
    const rows = new Map(places.map((place, row) => [place, row]));
    return {
      ...this.createTreeFeeds(places, rows),
      ...createSequenceFeeds(sequences, rows, stepCount),
      logitRows: {
        data: Int32Array.from(logitPlaces, (place) => rows.get(place)!),
        dims: [logitPlaces.length],
      },
      stepCount: int64Feed([stepCount], []),
      minActiveCount: { data: Float32Array.of(minActiveCount), dims: [] },
    };
  }

  /** Padding tokens are roots without children, so they attend only to themselves. */
  private createTreeFeeds(places: Place[], rows: Map<Place, number>): Record<string, Feed> {
    const length = TOKEN_ALIGNMENT * Math.ceil(places.length / TOKEN_ALIGNMENT);
    const padded = Array.from({ length }, (_, row) => places[row] ?? { token: 0, position: 0, parent: null });
    const parents = padded.map(({ parent }) => (parent ? rows.get(parent)! : -1));
    const { preorder, subtreeEnds } = numberDepthFirst(parents);
    return {
      ...createTokenFeeds(
        padded.map(({ token }) => token),
        this.config,
      ),
      positions: int64Feed(
        padded.map(({ position }) => position),
        [1, length],
      ),
      preorder: { data: preorder, dims: [length] },
      subtreeEnds: { data: subtreeEnds, dims: [length] },
    };
  }
}

/** `parents` holds the index of each node's parent, which is lower than its own, or -1 for a root. */
function numberDepthFirst(parents: number[]): { preorder: Int32Array; subtreeEnds: Int32Array } {
  const sizes = new Int32Array(parents.length).fill(1);
  for (let node = parents.length - 1; node >= 0; node--)
    if (parents[node]! >= 0) sizes[parents[node]!]! += sizes[node]!;
  const preorder = new Int32Array(parents.length);
  const nextChildNumbers = new Map([[-1, 0]]);
  parents.forEach((parent, node) => {
    const number = nextChildNumbers.get(parent)!;
    preorder[node] = number;
    nextChildNumbers.set(parent, number + sizes[node]!).set(node, number + 1);
  });
  return { preorder, subtreeEnds: preorder.map((number, node) => number + sizes[node]!) };
}

/** The loop computes each sequence's last token, so `promptRows` holds the tokens before it, padded on the left. */
function createSequenceFeeds(
  sequences: Sequence[],
  rows: Map<Place, number>,
  stepCount: number,
): Record<string, Feed> {
  const count = sequences.length;
  const length = Math.max(1, ...sequences.map(({ end }) => end.position));
  const [promptRows, promptMask] = [new Int32Array(count * length), new Int32Array(count * length)];
  const draws = new Float32Array(Math.max(1, stepCount) * count);
  sequences.forEach((sequence, index) => {
    let cell = (index + 1) * length;
    for (let place = sequence.end.parent; place; place = place.parent) {
      promptRows[--cell] = rows.get(place)!;
      promptMask[cell] = 1;
    }
    if (sequence.temperature > 0)
      sequence.draws
        .slice(0, stepCount)
        .forEach((draw, step) => (draws[step * count + index] = Math.min(draw, MAX_DRAW)));
  });
  const createColumn = (select: (sequence: Sequence) => number): Feed => ({
    data: Float32Array.from(sequences, select),
    dims: [count, 1],
  });
  return {
    promptRows: { data: promptRows, dims: [count, length] },
    promptMask: { data: promptMask, dims: [count, 1, 1, length] },
    lastIds: {
      data: Int32Array.from(sequences, ({ end }) => (typeof end.token === "number" ? end.token : 0)),
      dims: [count],
    },
    lastPositions: int64Feed(
      sequences.map(({ end }) => end.position),
      [count, 1],
    ),
    remainingCounts: createColumn((sequence) => sequence.draws.length),
    inverseTemperatures: createColumn(({ temperature }) =>
      Math.min(1 / Math.max(0, temperature), GREEDY_INVERSE_TEMPERATURE),
    ),
    draws: { data: draws, dims: [draws.length / count, count, 1] },
  };
}
