import type { Feed } from "../session";
import { CACHE_TOKENS, type DecoderConfig } from "./config";

/** Attention costs as much for an empty slot as for a used one, so room is added a little at a time. */
const GROWTH = 128;

/** Each layer's keys and values as [group, room, headWidth], which onnxruntime reads where they lie. */
export class KeyValueCache {
  /** The slots that attention looks at. */
  room = GROWTH;
  private readonly buffers = new Map<string, Float32Array>();

  constructor(private readonly config: DecoderConfig) {
    // The system gives memory only to the pages that are written to.
    for (let layer = 0; layer < config.layers; layer++)
      for (const part of ["keys", "values"])
        this.buffers.set(
          `${part} ${layer}`,
          new Float32Array(config.groups * CACHE_TOKENS * config.headWidth),
        );
  }

  feeds(): Record<string, Feed> {
    const { groups, headWidth } = this.config;
    const dims = [groups, this.room, headWidth];
    return Object.fromEntries(
      [...this.buffers].map(([name, buffer]) => [
        name,
        { data: buffer.subarray(0, groups * this.room * headWidth), dims },
      ]),
    );
  }

  /** Puts the new keys and values of a step's tokens into their slots. */
  store(outputs: Record<string, { data: unknown }>, slots: number[]): void {
    const { groups, headWidth } = this.config;
    this.fit(Math.max(this.room - 1, ...slots));
    for (const [name, buffer] of this.buffers) {
      const fresh = outputs[`new ${name}`]!.data as Float32Array;
      let start = 0;
      for (let group = 0; group < groups; group++)
        for (const slot of slots)
          buffer.set(fresh.subarray(start, (start += headWidth)), (group * this.room + slot) * headWidth);
    }
  }

  /** Moves the groups apart or together in place, in the order that overwrites none of them. */
  fit(lastSlot: number): void {
    const { groups, headWidth } = this.config;
    const room = (Math.floor(lastSlot / GROWTH) + 1) * GROWTH;
    if (room === this.room) return;
    for (const buffer of this.buffers.values()) {
      for (let moved = 1; moved < groups; moved++) {
        const group = room > this.room ? groups - moved : moved;
        const start = group * this.room * headWidth;
        buffer.copyWithin(group * room * headWidth, start, start + Math.min(room, this.room) * headWidth);
      }
    }
    this.room = room;
  }
}
