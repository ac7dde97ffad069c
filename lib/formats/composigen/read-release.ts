import { type FoundFile, loadFile, refuse } from "../bundle";
import { delimitedGrid } from "../containers/delimited";
import { judgements } from "../kinds/judgements";
import { imageRatings } from "../kinds/image-ratings";
import type { Release } from "../layouts";
import { IMPORT_LIMITS, refuseOverSize } from "../limits";
import { countKnownNames } from "../match-columns";
import { recognise } from "../recognise";
import { LabError } from "@/lib/errors";
import { parseJson, readText } from "../text";
import { ALL_JSON, DATA_FILES, IMAGE_RATINGS, RAW_JUDGEMENTS, RELEASE_NAME, VQA_SCORES } from "./layout";
import { readAllJson } from "./read-all-json";
import { addVqaScores } from "./read-picture-facts";

export const composiGenRelease: Release = {
  marker: ALL_JSON,
  matches: (files) => DATA_FILES.filter((path) => files.has(path)).length > 1,

  async read(folder, files, reading) {
    // A gold made from some of the batches would look complete and be wrong.
    const missing = DATA_FILES.filter((path) => !files.has(path));
    if (missing.length > 0) refuse(folder, `this ComposiGen release lacks ${missing.join(", ")}.`);
    const fileAt = (path: string): FoundFile => files.get(path)!;
    const size = DATA_FILES.reduce((sum, path) => sum + fileAt(path).size, 0);
    refuseOverSize(folder, size, IMPORT_LIMITS.textBytes, "of tables in one import");
    const textAt = async (path: string): Promise<string> =>
      readText({ ...(await loadFile(fileAt(path))), path });

    // Its means are rebuilt from the raw judgements.
    const release = { ...readAllJson(ALL_JSON, parseJson(await textAt(ALL_JSON), ALL_JSON)), meanSets: [] };
    for (const path of VQA_SCORES) addVqaScores(path, parseJson(await textAt(path), path), release);
    for (const image of release.images) image.file = files.get(image.name) ?? null;
    reading.add(release);

    for (const [kind, paths, name] of [
      [judgements, RAW_JUDGEMENTS, RELEASE_NAME],
      [imageRatings, [IMAGE_RATINGS], `${RELEASE_NAME} images`],
    ] as const) {
      const tables = [];
      for (const path of paths) {
        const grid = delimitedGrid(path, await textAt(path), countKnownNames);
        const { table, problem } = recognise(grid, { as: kind.name, name }, reading.catalogue);
        if (problem) throw new LabError("invalid", problem);
        tables.push(table);
      }
      kind.read(tables, reading);
    }
  },
};
