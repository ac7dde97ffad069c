import { messageOf } from "@/lib/errors";
import { IMPORT_LIMITS } from "@/lib/formats/limits";
import { loadSharp } from "@/lib/platform/pictures";
import type { Outcome, Picture } from "../back-ends";
import type { Pixels } from "./resample";

/** JPEG's own limit. Scaling a thin picture first widens it, so its length alone decides the memory. */
const LONGEST_SIDE = 65_535;

/** Upright and on white. A colour profile is ignored, as it was when the models were trained. */
export async function decodePicture(picture: Picture): Promise<Outcome<Pixels>> {
  const sharp = await loadSharp();
  try {
    const options = { ignoreIcc: true, limitInputPixels: IMPORT_LIMITS.imagePixels };
    const { data, info } = await sharp(picture, options)
      .autoOrient()
      .toColourspace("srgb")
      .raw()
      .toBuffer({ resolveWithObject: true });
    if (Math.max(info.width, info.height) > LONGEST_SIDE)
      return { failed: `The picture is over ${LONGEST_SIDE.toLocaleString("en")} pixels long.` };
    return { data: info.channels === 4 ? onWhite(data) : data, width: info.width, height: info.height };
  } catch (error) {
    return { failed: `The picture cannot be read: ${messageOf(error).split("\n")[0]}` };
  }
}

/** Rounds as Pillow does. sharp's `flatten` rounds down, and that one level moves ResNet's vector by a tenth. */
function onWhite(rgba: Uint8Array): Uint8ClampedArray {
  const rgb = new Uint8ClampedArray((rgba.length / 4) * 3);
  for (let from = 0, to = 0; from < rgba.length; from += 4) {
    const opacity = rgba[from + 3]! / 255;
    for (let channel = 0; channel < 3; channel++) rgb[to++] = 255 - (255 - rgba[from + channel]!) * opacity;
  }
  return rgb;
}
