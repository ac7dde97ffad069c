import type { Network, Values } from "./network";

/** The U-Net's inputs for one latent. Each has a first dimension of 1. */
export type UnetInputs = Record<string, Values | undefined> & { timestep: Values };

interface PendingCall {
  inputs: UnetInputs;
  resolve: (output: Float32Array) => void;
  reject: (error: unknown) => void;
}

/** Some exports fix the batch size at 1. */
export function supportsBatches(unet: Network): boolean {
  return hasDynamicBatch(unet, "sample");
}

function hasDynamicBatch({ inputs }: Network, name: string): boolean {
  return inputs.some((input) => input.name === name && input.isTensor && typeof input.shape[0] === "string");
}

/** Combines concurrent calls into runs of at most `maxBatchSize` latents. */
export function createUnetBatcher(
  unet: Network,
  maxBatchSize: number,
): (inputs: UnetInputs) => Promise<Float32Array> {
  const hasTimestepPerLatent = hasDynamicBatch(unet, "timestep");
  const getTimestep = ({ inputs }: PendingCall): number => inputs.timestep.data[0]!;
  let pending: PendingCall[] = [];

  async function runNextBatch(): Promise<void> {
    // With one timestep for a run, the noisiest latents go first, so that they catch up with the others.
    const maxTimestep = Math.max(...pending.map(getTimestep));
    const batch = pending
      .filter((call) => hasTimestepPerLatent || getTimestep(call) === maxTimestep)
      .slice(0, maxBatchSize);
    const first = batch[0]!.inputs;
    try {
      const inputs = Object.fromEntries(
        Object.keys(first).map((name) => [
          name,
          first[name] && concatenateBatch(batch.map((call) => call.inputs[name]!)),
        ]),
      );
      const { data } = (
        await unet.run(hasTimestepPerLatent ? inputs : { ...inputs, timestep: first.timestep })
      )[0]!;
      const length = data.length / batch.length;
      batch.forEach(({ resolve }, index) => resolve(data.subarray(index * length, (index + 1) * length)));
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
    pending = pending.filter((call) => !batch.includes(call));
    if (pending.length > 0) scheduleBatch();
  }

  /** Waits for the current microtasks, in which every caller that has its result asks for its next step. */
  function scheduleBatch(): void {
    setImmediate(() => void runNextBatch());
  }

  return (inputs) =>
    new Promise((resolve, reject) => {
      if (pending.push({ inputs, resolve, reject }) === 1) scheduleBatch();
    });
}

function concatenateBatch(parts: Values[]): Values {
  const { data: first, dims } = parts[0]!;
  const data = new Float32Array(parts.length * first.length);
  parts.forEach((part, index) => data.set(part.data, index * first.length));
  return { data, dims: [parts.length, ...dims.slice(1)] };
}
