// Tiles trade multiplications for additions and memory. Whether that pays depends on the processor's vector
// units, caches and cores, so it is timed and not assumed.
import { log } from "@/lib/platform/log";
import { Graph } from "../graph";
import { memoryBudget } from "../memory-budget";
import { openSession } from "../session";
import type { Weights } from "../weights";
import { type Tower, widthOf } from "./blocks";
import { feedForward } from "./transformer";

/** A narrower model would gain too little to repay the trial. */
const LEAST_WIDTH = 768;
/** Sixteen tiles take three times the weights, and loading holds most of them twice. */
const PEAK_OVER_WEIGHTS = 5;
/** A laptop of 16 GB has less. It needs the room for the chat model, which runs in another process meanwhile. */
const LEAST_BUDGET = 10e9;
/** The trial has sixteen tiles, whose gain stands out from the noise. Where they pay, so do four. */
const ROWS = 3200;
const LEAST_SPEED_UP = 1.08;
/** The first round also allocates. */
const ROUNDS = 3;

/** By width. A process keeps them, so that later jobs find their model loaded. */
const verdicts = new Map<number, Promise<boolean>>();

export async function areTilesWorthIt(weights: Weights, tower: Tower): Promise<boolean> {
  const width = widthOf(new Graph(weights), tower);
  const hasRoom = memoryBudget() >= Math.max(LEAST_BUDGET, PEAK_OVER_WEIGHTS * bytesInFloats(weights));
  if (width < LEAST_WIDTH || !hasRoom) return false;
  if (!verdicts.has(width)) verdicts.set(width, holdTrial(weights, tower, width));
  return verdicts.get(width)!;
}

async function holdTrial(weights: Weights, tower: Tower, width: number): Promise<boolean> {
  try {
    const speedUp = await timeFirstBlock(weights, tower, width);
    const isUsed = speedUp >= LEAST_SPEED_UP;
    log.info({ model: weights.model, speedUp, isUsed }, "Timed Strassen's algorithm");
    return isUsed;
  } catch (error) {
    // The fault is this model's, such as a missing weight, and must not stand for others of its width.
    verdicts.delete(width);
    throw error;
  }
}

function bytesInFloats({ tensors }: Weights): number {
  return [...tensors.values()].reduce((sum, { shape }) => sum + shape.reduce((a, b) => a * b, 4), 0);
}

/** How many times as fast its feed-forward half is in tiles. The two ways take turns, and each one's best counts. */
async function timeFirstBlock(weights: Weights, tower: Tower, width: number): Promise<number> {
  const feeds = { rows: { data: new Float32Array(ROWS * width), dims: [ROWS, width] } };
  const ways = [];
  try {
    for (const tilesASide of [1, 4] as const) {
      const graph = new Graph(weights);
      const rows = graph.input("rows", "float32", ["rows", width]);
      graph.output("result", feedForward(graph, rows, { ...tower, tilesASide }, 0));
      const session = await openSession({ model: weights.model, revision: "trial", graph: graph.build() });
      ways.push({ session, best: Infinity });
    }
    for (let round = 0; round < ROUNDS; round++)
      for (const way of ways) way.best = Math.min(way.best, await way.session.time(feeds));
    return ways[0]!.best / ways[1]!.best;
  } finally {
    for (const { session } of ways) await session.release();
  }
}
