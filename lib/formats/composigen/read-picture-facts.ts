import { z } from "zod";
import { BARE_VQA_SCORE, VQA_SCORE } from "@/lib/semantics/vocabulary";
import { plural } from "@/lib/wording";
import { type Bundle, refuse } from "../bundle";
import { isObject } from "../containers/json";
import { isPictureName } from "../file-names";
import { describePicture } from "../kinds/images";
import type { JsonLayout } from "../layouts";
import { checkJson } from "../text";
import { pathInRelease } from "./layout";

/** These pictures came from other prompts than the dataset's, and have the same file names. */
const SIDE_EXPERIMENT = "/multi_approach/";

const probability = z.number().min(0).max(1);
const vqaFileSchema = z.record(z.string(), z.object({ simple: probability, definition: probability }));

/** Adds the scores without a definition to the pictures that all.json lists. */
export function addVqaScores(file: string, json: unknown, release: Bundle): void {
  const images = new Map(release.images.map((image) => [image.name, image]));
  let unlisted = 0;
  for (const [path, { simple, definition }] of Object.entries(checkJson(file, json, vqaFileSchema))) {
    const image = images.get(pathInRelease(path));
    if (!image) {
      unlisted++;
      continue;
    }
    if (image.scores[VQA_SCORE] !== definition)
      refuse(
        `${file}, entry ${path}`,
        `the VQAScore is ${definition} here but ${image.scores[VQA_SCORE]} in all.json.`,
      );
    image.scores[BARE_VQA_SCORE] = simple;
  }
  if (unlisted > 0)
    release.notes.push(
      `Left out the VQAScores of ${plural(unlisted, "picture")} that all.json does not list.`,
    );
}

/** A file of VQAScores by itself, whose pictures go by their names. */
export const vqaScores: JsonLayout = {
  matches: (key, value) => isPictureName(key) && isObject(value) && "simple" in value,
  read(file, json, reading) {
    const before = reading.bundle.images.length;
    for (const [path, { simple, definition }] of Object.entries(checkJson(file, json, vqaFileSchema))) {
      const picture = describePicture(path, reading.catalogue);
      if (path.includes(SIDE_EXPERIMENT))
        reading.leaveOut("VQAScore", "of pictures that all.json does not list", pathInRelease(path));
      else if (!picture)
        reading.leaveOut("VQAScore", "of pictures whose term the dataset lacks", path.split("/").at(-1)!);
      else {
        const scores = { [VQA_SCORE]: definition, [BARE_VQA_SCORE]: simple };
        reading.bundle.images.push({
          ...picture,
          at: `${file}, entry ${path}`,
          name: pathInRelease(path),
          model: null,
          scores,
          file: null,
        });
      }
    }
    if (reading.bundle.images.length === before)
      refuse(
        file,
        "the file scores no picture of this dataset's words. Import the compounds first, or together with this file.",
      );
  },
};

/** Which constituent's picture each sweep started from. */
export const pictureSources: JsonLayout = {
  matches: (_, value) =>
    Array.isArray(value) &&
    typeof value[0] === "string" &&
    value[0].includes("Data/Images/ConstituentImages/"),
  read(file, _, reading) {
    reading.note(
      `${file}: says which picture each sweep started from. The names of the sweeps' pictures say that too, so there is nothing to add.`,
    );
  },
};
