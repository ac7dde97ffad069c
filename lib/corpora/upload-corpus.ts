// The browser's way in. Files come in slices, since Node ends a request after five minutes.
import { randomUUID } from "node:crypto";
import { mkdir, open, readdir, readFile, realpath, rm, stat, statfs, writeFile } from "node:fs/promises";
import { relative } from "node:path";
import { z } from "zod";
import { LabError } from "@/lib/errors";
import { MEGABYTE } from "@/lib/formats/limits";
import { parseInput } from "@/lib/parse-input";
import { homePath } from "@/lib/platform/config";
import { db } from "@/lib/platform/database";
import { formatBytes, quoted } from "@/lib/wording";
import { type AddedCorpus, newCorpusSchema, requireFreeName, storeCorpus } from "./add-corpus";
import { corpusFolder } from "./corpus";
import { CORPUS_LIMITS, isCorpusFile } from "./limits";
import { planShards } from "./plan-shards";

const KEPT_FOR_MS = 24 * 60 * 60_000;
/** The database may lie on the same disk. */
const SPARE_BYTES = 500 * MEGABYTE;

const fileSchema = z.object({
  name: z
    .string()
    .refine(
      (name) => isCorpusFile(name) && /^[^/\\\p{Cc}]+$/u.test(name) && Buffer.byteLength(name) <= 255,
      "is not the name of a corpus's file",
    ),
  size: z.number().int().min(1),
});

const uploadSchema = newCorpusSchema.extend({
  files: z.array(fileSchema).min(1, "choose a file that is not empty").max(CORPUS_LIMITS.files),
});

type Upload = z.output<typeof uploadSchema>;

const manifestPath = (id: string): string => corpusFolder(id, "upload.json");
/** A folder each, since files from different folders may share a name. */
const filePath = (id: string, place: number, ...name: string[]): string =>
  corpusFolder(id, "files", String(place), ...name);

/** Refuses what can be refused before any byte is sent. */
export async function beginUpload(request: unknown): Promise<{ id: string }> {
  const upload = parseInput(uploadSchema, request);
  await requireFreeName(db(), upload.name);
  const bytes = upload.files.reduce((sum, { size }) => sum + size, 0);
  if (bytes > CORPUS_LIMITS.uploadBytes)
    throw new LabError(
      "too-large",
      `This is over the limit of ${formatBytes(CORPUS_LIMITS.uploadBytes)} for an upload. Register the files with "compoundlab corpus add".`,
    );
  // It may be a volume of its own.
  await mkdir(homePath("corpora"), { recursive: true });
  const { bavail, bsize } = await statfs(homePath("corpora"));
  if (bytes + SPARE_BYTES > bavail * bsize)
    throw new LabError("too-large", `The lab's disk has only ${formatBytes(bavail * bsize)} free.`);

  const id = randomUUID();
  await mkdir(corpusFolder(id), { recursive: true });
  await writeFile(manifestPath(id), JSON.stringify(upload));
  return { id };
}

/** Streams a slice of a file to disk. Sending one again does no harm. */
export async function receiveSlice(
  id: string,
  place: number,
  offset: number,
  body: AsyncIterable<Uint8Array> | null,
): Promise<void> {
  const announced = (await readManifest(id)).files[place];
  if (!announced) throw new LabError("not-found", "The upload has no such file.");
  await mkdir(filePath(id, place), { recursive: true });
  const file = await open(filePath(id, place, announced.name), "a");
  try {
    if (!Number.isInteger(offset) || offset < 0 || offset > (await file.stat()).size)
      throw new LabError(
        "invalid",
        `A slice of ${quoted(announced.name)} is missing. Start the upload again.`,
      );
    await file.truncate(offset);
    let size = offset;
    for await (const chunk of body ?? []) {
      if ((size += chunk.length) > announced.size)
        throw new LabError("too-large", `${quoted(announced.name)} is longer than was announced.`);
      await file.appendFile(chunk);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Adds the corpus, or deletes its files if they are refused. */
export async function finishUpload(id: string): Promise<AddedCorpus> {
  const upload = await readManifest(id);
  // Whoever takes the manifest away is the only one to go on.
  await rm(manifestPath(id)).catch(noUpload);
  try {
    const paths = upload.files.map(({ name }, place) => filePath(id, place, name));
    for (const [place, { name, size }] of upload.files.entries())
      if ((await stat(paths[place]!).catch(() => undefined))?.size !== size)
        throw new LabError("invalid", `${quoted(name)} did not arrive whole. Start the upload again.`);
    // Relative, so that the lab's folder can move.
    const folder = await realpath(corpusFolder(id));
    const shards = (await planShards(paths)).map((shard) => ({
      ...shard,
      path: relative(folder, shard.path),
    }));
    return await storeCorpus({ id, isUploaded: true }, upload, shards);
  } catch (error) {
    if (!(await db().corpus.findUnique({ where: { id } })))
      await rm(corpusFolder(id), { recursive: true, force: true });
    throw error;
  }
}

export async function removeAbandonedUploads(): Promise<void> {
  for (const id of await readdir(homePath("corpora")).catch(() => [])) {
    const manifest = await stat(manifestPath(id)).catch(() => undefined);
    if (manifest && Date.now() - manifest.mtimeMs > KEPT_FOR_MS)
      await rm(corpusFolder(id), { recursive: true, force: true });
  }
}

async function readManifest(id: string): Promise<Upload> {
  if (!z.uuid().safeParse(id).success) noUpload();
  return JSON.parse(await readFile(manifestPath(id), "utf8").catch(noUpload)) as Upload;
}

function noUpload(): never {
  throw new LabError(
    "not-found",
    "This upload is no longer open. Choose the files again. If the lab has several web servers, they must share the corpora folder in COMPOUNDLAB_HOME.",
  );
}
