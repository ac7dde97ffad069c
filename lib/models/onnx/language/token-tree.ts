import type { Tensor } from "onnxruntime-node";
import type { Feed } from "../session";
import type { ChatConfig } from "./config";

/** A token's id, or one of the vectors that stand for a picture. */
export type Token = number | Float32Array;

export interface Job {
  prompt: Token[];
  /** The most tokens that may be added after it. */
  mostTokens: number;
}

/** A token, after those that lead to it. */
export interface Place {
  token: Token;
  parent: Place | null;
  position: number;
  /** Its index in the cache. */
  slot: number;
  isComputed: boolean;
  children: Map<Token, Place>;
}

export interface TreeDecoder {
  /** The maximum number of tokens in the tree. */
  readonly slotCount: number;
  /** The logits of the token that follows each of `ends`. `places` is the whole tree, parents first. */
  computeLogits(places: Place[], ends: Place[]): Promise<Float32Array[]>;
  /** For a decoder with a cache: no slot after `lastSlot` is in use. */
  truncateCache?(lastSlot: number): void;
}

/**
 * The texts that are being worked on as one tree, so that whatever they begin with alike is computed and
 * stored once: the instructions, a term that is asked about three times, and even the start of its replies.
 */
export class TokenTree {
  /** Each comes after its parent. */
  places: Place[] = [];
  /** The lowest comes last, and is taken first. */
  private freeSlots: number[] = [];
  private readonly roots = new Map<Token, Place>();

  constructor(private readonly decoder: TreeDecoder) {
    this.keepOnly([]);
  }

  /** How many more tokens fit. */
  get free(): number {
    return this.freeSlots.length;
  }

  /** The end of the longest start of a prompt that need not be added again. */
  knownStart(prompt: Token[]): Place | null {
    let known: Place | null = null;
    for (const token of prompt.slice(0, -1)) {
      const next: Place | undefined = this.childrenOf(known).get(token);
      if (!next) break;
      known = next;
    }
    return known;
  }

  /** The most slots that adding a prompt takes. */
  slotsFor(prompt: Token[]): number {
    return prompt.length - 1 - (this.knownStart(prompt)?.position ?? -1);
  }

  /** Forgets every token that leads to none of `ends`. */
  keepOnly(ends: (Place | null)[]): void {
    const kept = new Set<Place>();
    for (let place of ends) for (; place && !kept.has(place); place = place.parent) kept.add(place);
    for (const place of this.places) {
      const siblings = this.childrenOf(place.parent);
      if (!kept.has(place) && siblings.get(place.token) === place) siblings.delete(place.token);
    }
    this.places = this.places.filter((place) => kept.has(place));
    const used = new Set(this.places.map(({ slot }) => slot));
    this.freeSlots = [];
    for (let slot = this.decoder.slotCount - 1; slot >= 0; slot--)
      if (!used.has(slot)) this.freeSlots.push(slot);
    this.decoder.truncateCache?.(Math.max(0, ...used));
  }

  /** Adds tokens after `from`, or from the start if that is null. The result is for `logitsAfter`. */
  extend(from: Place | null, tokens: Token[]): Place {
    return tokens.reduce((parent, token, index) => {
      const known = this.childrenOf(parent).get(token);
      // Logits are not kept, so a token that has been computed cannot give them again.
      if (known && !(known.isComputed && index === tokens.length - 1)) return known;
      const slot = this.freeSlots.pop();
      if (slot === undefined) throw new Error("A batch outgrew the key-value cache.");
      const position = (parent?.position ?? -1) + 1;
      const place = { token, parent, slot, position, isComputed: false, children: new Map() };
      this.childrenOf(parent).set(token, place);
      this.places.push(place);
      return place;
    }, from)!;
  }

  /** Computes all that has been added, and gives the logits of the token that follows each of `ends`. */
  logitsAfter(ends: Place[]): Promise<Float32Array[]> {
    return this.decoder.computeLogits(this.places, ends);
  }

  private childrenOf(parent: Place | null): Map<Token, Place> {
    return parent?.children ?? this.roots;
  }
}

/** The inputs that `embedInputTokens` declares. */
export function createTokenFeeds(tokens: Token[], { decoder, vision }: ChatConfig): Record<string, Feed> {
  const data = Int32Array.from(tokens, (token) =>
    typeof token === "number" ? token : vision!.image_token_id,
  );
  const ids = { data, dims: [tokens.length] };
  if (!vision) return { ids };
  const vectors = new Float32Array(tokens.length * decoder.width);
  tokens.forEach((token, row) => {
    if (typeof token !== "number") vectors.set(token, row * decoder.width);
  });
  return { ids, pictures: { data: vectors, dims: [tokens.length, decoder.width] } };
}

/** One view for each row. */
export function splitLogits({ data, dims }: Tensor): Float32Array[] {
  const [rowCount, size] = dims as [number, number];
  return Array.from({ length: rowCount }, (_, row) =>
    (data as Float32Array).subarray(row * size, (row + 1) * size),
  );
}
