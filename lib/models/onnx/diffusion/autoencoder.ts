import { isFailure, type Outcome, type Picture } from "../../back-ends";
import type { ModelFiles } from "../../model-files";
import { encodeSquare, findBlankFailure, readSource } from "../../paintings";
import type { ExecutionTarget } from "../target";
import { openNetwork, type Values } from "./network";

export interface Autoencoder {
  encode(source: Picture, size: number): Promise<Outcome<Float32Array>>;
  decode(latent: Values): Promise<Outcome<Picture>>;
}

export async function loadAutoencoder(
  files: ModelFiles,
  latentScale: number,
  target: ExecutionTarget,
): Promise<Autoencoder> {
  const decoder = await openNetwork(files, "vae_decoder", target);
  return {
    async encode(source, size) {
      const square = await readSource(source, () => size);
      if (isFailure(square)) return square;
      const area = size * size;
      const planes = new Float32Array(3 * area);
      for (let channel = 0; channel < 3; channel++)
        for (let pixel = 0; pixel < area; pixel++)
          planes[channel * area + pixel] = square.pixels[3 * pixel + channel]! / 127.5 - 1;
      const encoder = await openNetwork(files, "vae_encoder", target);
      const { data, dims } = (await encoder.run({ sample: { data: planes, dims: [1, 3, size, size] } }))[0]!;
      // Older exports give a latent's four channels. Newer ones give their means, and then their variances.
      return data.subarray(0, 4 * dims[2]! * dims[3]!).map((value) => value * latentScale);
    },

    async decode(latent) {
      const latent_sample = { ...latent, data: latent.data.map((value) => value / latentScale) };
      const { data, dims } = (await decoder.run({ latent_sample }))[0]!;
      return encodePlanes(data, dims[2]!);
    },
  };
}

/** A PNG file of three square planes with values from -1 to 1. */
async function encodePlanes(planes: Float32Array, size: number): Promise<Outcome<Picture>> {
  const area = planes.length / 3;
  const pixels = new Uint8ClampedArray(planes.length);
  const ranges = [];
  for (let channel = 0; channel < 3; channel++) {
    let [min, max] = [255, 0];
    for (let pixel = 0; pixel < area; pixel++) {
      const value = planes[channel * area + pixel]!;
      if (!Number.isFinite(value))
        return {
          failed:
            "The model's output is not a number, as happens after an overflow in fp16. Use an fp32 export.",
        };
      pixels[3 * pixel + channel] = 127.5 * (value + 1);
      const level = pixels[3 * pixel + channel]!;
      if (level < min) min = level;
      if (level > max) max = level;
    }
    ranges.push({ min, max });
  }
  return findBlankFailure(ranges) ?? encodeSquare(pixels, size);
}
