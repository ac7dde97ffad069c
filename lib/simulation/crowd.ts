import { Random } from "@/lib/stats/random";
import { type Kind, KINDS } from "./behaviours";

export interface SimulatedAnnotator {
  kind: Kind;
  seed: number;
}

/** In the order of their arrival, with the kinds mixed. */
export function gatherCrowd(counts: Partial<Record<Kind, number>>, seed: number): SimulatedAnnotator[] {
  const random = new Random(seed);
  return random
    .shuffle(KINDS.flatMap((kind) => Array<Kind>(counts[kind] ?? 0).fill(kind)))
    .map((kind) => ({ kind, seed: random.below(2 ** 31) }));
}
