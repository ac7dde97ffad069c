import { IMPORT_LIMITS } from "@/lib/formats/limits";
import { isPicture, loadSharp } from "@/lib/platform/pictures";
import type { Failure, Outcome, Picture } from "./back-ends";

/** Out of 255. A picture whose colours all lie this close together shows nothing. */
const LEAST_RANGE = 3;

/** The picture's shorter side, or why it cannot stand as a result. */
export async function inspectPainting(picture: Picture): Promise<Outcome<{ size: number }>> {
  if (!(await isPicture(picture, IMPORT_LIMITS.imagePixels)))
    return { failed: "What came back is not a whole PNG, JPEG or WebP picture." };
  const image = (await loadSharp())(picture);
  const [{ width, height }, { channels }] = await Promise.all([image.metadata(), image.stats()]);
  return findBlankFailure(channels.slice(0, 3)) ?? { size: Math.min(width, height) };
}

/** `ranges` holds the least and greatest level of each colour channel. */
export function findBlankFailure(ranges: { min: number; max: number }[]): Failure | undefined {
  return ranges.every(({ min, max }) => max - min < LEAST_RANGE)
    ? { failed: "The picture came back blank, as happens after a content filter or an overflow in fp16." }
    : undefined;
}

/** The middle square of a sweep's source as RGB bytes, upright and on white. `sizeFor` is given its shorter side. */
export async function readSource(
  source: Picture,
  sizeFor: (side: number) => number,
): Promise<{ pixels: Uint8Array; size: number } | Failure> {
  const sharp = await loadSharp();
  try {
    const image = sharp(source, { limitInputPixels: IMPORT_LIMITS.imagePixels });
    const { width, height } = await image.metadata();
    const size = sizeFor(Math.min(width, height));
    const square = image.autoOrient().flatten({ background: "white" }).resize(size, size);
    return { pixels: await square.toColourspace("srgb").raw().toBuffer(), size };
  } catch {
    return { failed: "The source picture cannot be read." };
  }
}

export async function encodeSquare(pixels: Uint8Array | Uint8ClampedArray, size: number): Promise<Buffer> {
  const sharp = await loadSharp();
  return sharp(pixels, { raw: { width: size, height: size, channels: 3 } })
    .png()
    .toBuffer();
}
