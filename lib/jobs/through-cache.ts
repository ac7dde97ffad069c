import { inBatches } from "@/lib/in-batches";
import { isFailure, type Outcome } from "@/lib/models/back-ends";
import { db } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/tokens";

export const KEYS_PER_QUERY = 2000;

export interface Codec<Value> {
  toBytes: (value: Value) => Uint8Array<ArrayBuffer>;
  fromBytes: (bytes: Uint8Array) => Value;
}

export const VECTOR_CODEC: Codec<Float32Array> = {
  toBytes: (vector) => new Uint8Array(vector.slice().buffer),
  // Copied, since a view of floats must start at a multiple of four.
  fromBytes: (bytes) => new Float32Array(new Uint8Array(bytes).buffer),
};

export function jsonCodec<Value>(): Codec<Value> {
  return {
    toBytes: (value) => Buffer.from(JSON.stringify(value)),
    fromBytes: (bytes) => JSON.parse(Buffer.from(bytes).toString()) as Value,
  };
}

export interface CachedWork<Input, Value> {
  /** Everything besides an input that its result depends on, such as the model's revision. */
  scope: unknown[];
  /** Plain data, of which the key is made. */
  inputs: Input[];
  batchSize: number;
  codec: Codec<Value>;
  /** `allNew` holds every batch's inputs in order, for a back end that streams its results. */
  compute: (batch: Input[], allNew: Input[]) => Promise<Outcome<Value>[]>;
  /** Hears the share done of what was not cached. */
  onProgress?: (share: number) => void;
}

/**
 * One outcome for each input. Only new inputs are computed, each once, and every batch is stored before
 * the next begins, so that a killed job loses one batch at most. Failures are not stored.
 */
export async function throughCache<Input, Value>(
  work: CachedWork<Input, Value>,
): Promise<{ outcomes: Outcome<Value>[]; computed: number }> {
  const { inputs, batchSize, codec, compute, onProgress } = work;
  const scope = JSON.stringify(work.scope);
  const keys = inputs.map((input) => sha256(scope + JSON.stringify(input)));
  const known = new Map<string, Outcome<Value>>();
  for (const some of inBatches(keys, KEYS_PER_QUERY))
    for (const { key, value } of await db().cachedResult.findMany({ where: { key: { in: some } } }))
      known.set(key, codec.fromBytes(value));

  const missing = [...new Map(keys.map((key, index) => [key, inputs[index]!]))].filter(
    ([key]) => !known.has(key),
  );
  const allNew = missing.map(([, input]) => input);
  let done = 0;
  for (const batch of inBatches(missing, batchSize)) {
    onProgress?.(done / missing.length);
    const outcomes = await compute(
      batch.map(([, input]) => input),
      allNew,
    );
    const data = batch.flatMap(([key], index) => {
      const outcome = outcomes[index]!;
      known.set(key, outcome);
      return isFailure(outcome) ? [] : { key, value: codec.toBytes(outcome) };
    });
    await db().cachedResult.createMany({ data, skipDuplicates: true });
    done += batch.length;
  }
  return { outcomes: keys.map((key) => known.get(key)!), computed: missing.length };
}

/** No stored result depends on the cache. Returns how many entries it had. */
export async function clearCache(): Promise<number> {
  const count = await db().cachedResult.count();
  // Unlike deleting, this hands the space back.
  await db().$executeRaw`TRUNCATE "CachedResult"`;
  return count;
}
