import { createReadStream, openAsBlob } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { type FoundFile, refuse } from "@/lib/formats/bundle";
import { listZip } from "@/lib/formats/containers/zip";
import { isClutter, isPictureName, isZipName, mayHoldTables, mayHoldVectors } from "@/lib/formats/file-names";
import { IMPORT_LIMITS, refuseOverCount, refuseOverSize } from "@/lib/formats/limits";
import type { Source } from "@/lib/formats/read-files";
import type { VectorFile } from "@/lib/formats/vectors/scan-rows";
import { groupBy } from "@/lib/group-by";
import type { ReportProgress } from "@/lib/job-status";
import { recogniseVectors } from "./recognise-vectors";

const DEEPEST_FOLDER = 30;
const STREAM_BYTES = 1 << 18;

export interface FoundSource extends Source {
  vectorFiles: (VectorFile & { file: FoundFile })[];
}

/** Lists the files of each path without reading them through, so that what is too large is refused at once. */
export async function findSources(
  base: string,
  paths: string[],
  { report, areTables }: { report?: ReportProgress; areTables: boolean },
): Promise<FoundSource[]> {
  const places = [...new Set(paths.map((path) => resolve(/* turbopackIgnore: true */ base, path)))];
  const namesakes = groupBy(places, (place) => basename(place));
  const sources: FoundSource[] = [];
  let [count, bytes] = [0, 0];
  for (const place of places) {
    // Messages name a file as briefly as still tells it from the others.
    const hasNamesake = namesakes.get(basename(place))!.length > 1;
    const name = hasNamesake ? place.split("/").slice(-2).join("/") : basename(place);
    const files: FoundFile[] = [];
    const vectorFiles: FoundSource["vectorFiles"] = [];
    const isFolder = await collect(place, name, 0, async (file) => {
      const isNamed = file.path === name;
      const vectors =
        !areTables && (isNamed || mayHoldVectors(file.path)) && (await recogniseVectors(file, report));
      if (vectors) return void vectorFiles.push({ ...vectors, file });
      if (!areTables && isNamed && /\.(vec|bin)(\.gz)?$/i.test(name))
        refuse(name, "these are not word vectors in the format of word2vec, GloVe or fastText's .vec.");
      if (mayHoldTables(file.path) || isPictureName(file.path)) bytes += file.size;
      refuseOverCount(name, ++count, "files");
      refuseOverSize(name, bytes, IMPORT_LIMITS.totalBytes, "in one import");
      files.push(file);
    });
    sources.push({ name, isFolder, files, vectorFiles });
  }
  return sources;
}

/** Returns whether the place is a folder or a zip. */
async function collect(
  place: string,
  path: string,
  depth: number,
  add: (file: FoundFile) => Promise<void>,
): Promise<boolean> {
  const unreadable = (error: NodeJS.ErrnoException): never => refuse(path, causeOf(error));
  const found = await stat(place).catch(unreadable);
  if (found.isDirectory()) {
    if (depth > DEEPEST_FOLDER) refuse(path, "these folders lie too deep. Does a link lead back up?");
    const names = (await readdir(place).catch(unreadable)).filter((name) => !isClutter(name));
    for (const name of names.sort()) await collect(join(place, name), `${path}/${name}`, depth + 1, add);
    return true;
  }
  if (!found.isFile()) refuse(path, "this is not a file or a folder.");
  if (depth > 0 || !isZipName(path)) {
    await add({
      path,
      size: found.size,
      read: () => readFile(place).catch(unreadable),
      async *stream() {
        try {
          yield* createReadStream(place, { highWaterMark: STREAM_BYTES }) as AsyncIterable<Buffer>;
        } catch (error) {
          unreadable(error as NodeJS.ErrnoException);
        }
      },
    });
    return false;
  }
  const entries = await listZip(path, await openAsBlob(place).catch(unreadable), IMPORT_LIMITS.totalBytes);
  for (const entry of entries.sort((a, b) => (a.path < b.path ? -1 : 1)))
    if (!isClutter(entry.path.slice(path.length))) await add(entry);
  return true;
}

function causeOf({ code, errno = 0 }: NodeJS.ErrnoException): string {
  return code === "ENOENT"
    ? "there is no such file or folder."
    : `this cannot be read (${getSystemErrorMap().get(errno)?.[1] ?? code}).`;
}
