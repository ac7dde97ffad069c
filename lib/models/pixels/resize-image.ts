import { isFailure, type Outcome, type Picture } from "../back-ends";
import { decodePicture } from "./decode";
import { type Filter, type Pixels, resample, type Size } from "./resample";

export interface ResizeOptions {
  /** A number is the length of the shortest edge. */
  size: Size | number;
  filter: Filter;
  crop: Size;
}

/** Decodes an image file, resizes it and crops its centre. */
export async function resizeImage(
  image: Picture,
  { size, filter, crop }: ResizeOptions,
): Promise<Outcome<Pixels>> {
  const pixels = await decodePicture(image);
  if (isFailure(pixels)) return pixels;
  return resample(pixels, typeof size === "number" ? withShortestEdge(pixels, size) : size, filter, crop);
}

function withShortestEdge({ width, height }: Size, edge: number): Size {
  const shortest = Math.min(width, height);
  return { width: Math.floor((edge * width) / shortest), height: Math.floor((edge * height) / shortest) };
}
