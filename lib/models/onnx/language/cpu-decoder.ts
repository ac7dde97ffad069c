import type { Feed, Session } from "../session";
import { CACHE_TOKENS, type ChatConfig } from "./config";
import { KeyValueCache } from "./key-value-cache";
import { createTokenFeeds, type Place, splitLogits, type TreeDecoder } from "./token-tree";

/** Bounds the memory that attention takes while prompts are read. */
const TOKENS_A_STEP = 256;

/** Runs the graph of `writeDecoder` on the tokens that are not yet in its key-value cache, which is in host memory. */
export class CpuDecoder implements TreeDecoder {
  readonly slotCount = CACHE_TOKENS;
  private readonly cache: KeyValueCache;

  constructor(
    private readonly session: Session,
    private readonly config: ChatConfig,
  ) {
    this.cache = new KeyValueCache(config.decoder);
  }

  truncateCache(lastSlot: number): void {
    this.cache.fit(lastSlot);
  }

  async computeLogits(places: Place[], ends: Place[]): Promise<Float32Array[]> {
    const logits = new Map<Place, Float32Array>();
    const added = places.filter(({ isComputed }) => !isComputed);
    while (added.length > 0) {
      const step = added.splice(0, TOKENS_A_STEP);
      const selected = step.filter((place) => ends.includes(place));
      const outputs = await this.session.run(this.createFeeds(step, selected));
      this.cache.store(
        outputs,
        step.map(({ slot }) => slot),
      );
      for (const place of step) place.isComputed = true;
      splitLogits(outputs.logits!).forEach((row, index) => logits.set(selected[index]!, row));
    }
    return ends.map((place) => logits.get(place)!);
  }

  private createFeeds(step: Place[], selected: Place[]): Record<string, Feed> {
    const { frequencies } = this.config.decoder;
    const { room } = this.cache;
    const rows = new Map(step.map((place, row) => [place, row]));
    const [tokens, columns] = [step.length, room + step.length];
    const mask = new Float32Array(tokens * columns).fill(-Infinity);
    step.forEach((place, row) => {
      for (let seen: Place | null = place; seen; seen = seen.parent)
        mask[row * columns + (seen.isComputed ? seen.slot : room + rows.get(seen)!)] = 0;
    });
    const angles = step.flatMap(({ position }) => frequencies.map((frequency) => position * frequency));
    const angleDims = [tokens, 1, frequencies.length];
    return {
      ...this.cache.feeds(),
      ...createTokenFeeds(
        step.map(({ token }) => token),
        this.config,
      ),
      cos: { data: Float32Array.from(angles, Math.cos), dims: angleDims },
      sin: { data: Float32Array.from(angles, Math.sin), dims: angleDims },
      mask: { data: mask, dims: [tokens, columns] },
      split: { data: BigInt64Array.from([room, tokens], BigInt), dims: [2] },
      logitRows: { data: Int32Array.from(selected, (place) => rows.get(place)!), dims: [selected.length] },
    };
  }
}
