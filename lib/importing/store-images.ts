import { type FoundFile, type ImageRecord, refuse } from "@/lib/formats/bundle";
import { IMPORT_LIMITS, refuseOverSize } from "@/lib/formats/limits";
import { groupBy } from "@/lib/group-by";
import { inBatches } from "@/lib/in-batches";
import type { ReportProgress } from "@/lib/job-status";
import { putBlob } from "@/lib/platform/blobs";
import { insertRows } from "@/lib/platform/insert-rows";
import { isPicture } from "@/lib/platform/pictures";
import { sha256 } from "@/lib/platform/tokens";
import { formatCount, quoted } from "@/lib/wording";
import type { ImportSession } from "./import-session";
import type { Lexicon } from "./lexicon";

export interface StoredImage {
  id: number;
  termId: number;
  name: string;
  origin: string;
  blobHash: string | null;
}

// `insertRows` writes this as SQL's NULL, for which Prisma's types want a marker of their own.
const NO_JSON = null as never;

/** Decoding and flushing happen off the main thread, and one picture at a time would mostly wait. */
const PICTURES_AT_ONCE = 4;

const keyOf = ({ termId, name }: { termId: number; name: string }): string => `${termId} ${name}`;

/** Returns each file's SHA-256. It holds only a few pictures at a time, and so does storing them. */
export async function checkImageFiles(
  images: ImageRecord[],
  report: ReportProgress,
): Promise<Map<FoundFile, string>> {
  const files = new Set(images.flatMap(({ file }) => file ?? []));
  for (const { path, size } of files) refuseOverSize(path, size, IMPORT_LIMITS.imageBytes, "for one picture");
  const hashes = new Map<FoundFile, string>();
  await forEachPicture([...files], async (file) => {
    report("Checking pictures", 0.1 + (0.1 * hashes.size) / files.size);
    const bytes = await file.read();
    if (!(await isPicture(bytes, IMPORT_LIMITS.imagePixels))) {
      refuse(
        file.path,
        `this is not a whole JPEG, PNG or WebP picture of at most ${formatCount(IMPORT_LIMITS.imagePixels)} pixels.`,
      );
    }
    hashes.set(file, sha256(bytes));
  });
  return hashes;
}

/** Fails as the first of them in order does, and only once none is under way. */
async function forEachPicture<T>(pictures: T[], action: (picture: T) => Promise<void>): Promise<void> {
  for (const batch of inBatches(pictures, PICTURES_AT_ONCE))
    for (const outcome of await Promise.allSettled(batch.map(action)))
      if (outcome.status === "rejected") throw outcome.reason;
}

export function loadImages({ tx, datasetId }: ImportSession): Promise<StoredImage[]> {
  return tx.$queryRaw`SELECT i.id, i."termId", i.name, i.origin::text, i."blobHash" FROM "Image" i JOIN "Term" t ON t.id = i."termId" WHERE t."datasetId" = ${datasetId}`;
}

/** A picture imported by itself has less of its path than the same one in its folder. */
export function findByPath<Image extends { name: string }>(images: Image[], name: string): Image | undefined {
  const alike = images.filter((image) => image.name.endsWith(`/${name}`) || name.endsWith(`/${image.name}`));
  return images.find((image) => image.name === name) ?? (alike.length === 1 ? alike[0] : undefined);
}

export async function storeImages(
  session: ImportSession,
  lexicon: Lexicon,
  images: ImageRecord[],
  hashes: Map<FoundFile, string>,
): Promise<void> {
  if (images.length === 0) return;
  const before = await loadImages(session);
  const ofTerm = groupBy(before, ({ termId }) => termId);
  const records = images.map((image) => {
    const termId = lexicon.termId(image.term, image.at);
    const hash = image.file && hashes.get(image.file);
    const known = findByPath(ofTerm.get(termId) ?? [], image.name);
    // Two folders may each hold a `pear.jpg`, so a likeness of names gives way to other contents.
    const isSame = known && (!hash || !known.blobHash || known.blobHash === hash);
    return { ...image, termId, name: isSame ? known.name : image.name, statedName: image.name };
  });

  const { added, restated } = session.newRecords({
    records,
    stored: before.map((image) => [keyOf(image), image.origin]),
    keyOf,
    valueOf: (record) => record.origin,
    describe: (record) => `the origin of ${quoted(record.name)}`,
  });
  await refuseRivalPaintings(session, records, added);
  await insertRows(
    session.tx,
    "Image",
    added.map(({ termId, name, origin, strength, model, recipe, isReplaced }) => ({
      ...{ termId, name, origin, strength, model },
      recipe: recipe ?? NO_JSON,
      isCurrent: !isReplaced,
    })),
  );

  const stored = await loadImages(session);
  const ids = new Map(stored.map((image) => [keyOf(image), image.id]));
  const withIds = records.map((record) => ({ ...record, imageId: ids.get(keyOf(record))! }));
  session.claimRecords("image", { added, restated }, (record) => {
    const { statedName: name, strength, model, recipe } = record;
    return [ids.get(keyOf(record))!, "", { name, strength, model, recipe }];
  });
  await storeScores(session, withIds);
  await storeFiles(session, withIds, stored, hashes);
}

/** A term has one current painting of each origin. A second would mix two sweeps into one. */
async function refuseRivalPaintings(
  { tx, datasetId }: ImportSession,
  records: (ImageRecord & { termId: number })[],
  added: typeof records,
): Promise<void> {
  const isCurrentPainting = ({ recipe, isReplaced }: ImageRecord): boolean => !!recipe && !isReplaced;
  const arriving = added.filter(isCurrentPainting);
  if (arriving.length === 0) return;
  const held = await tx.$queryRaw<Pick<StoredImage, "termId" | "name" | "origin">[]>`
    SELECT i."termId", i.name, i.origin::text FROM "Image" i JOIN "Term" t ON t.id = i."termId"
    WHERE t."datasetId" = ${datasetId} AND i."isCurrent" AND i.recipe IS NOT NULL`;
  const own = new Set(records.filter(isCurrentPainting).map(keyOf));
  const placeOf = ({ termId, origin }: Pick<StoredImage, "termId" | "origin">): string =>
    `${termId} ${origin}`;
  const taken = new Set(held.filter((image) => !own.has(keyOf(image))).map(placeOf));
  const rival = arriving.find((image) => taken.has(placeOf(image)));
  if (rival)
    refuse(
      rival.at,
      `the dataset has other painted pictures of ${quoted(rival.term)}. Import the release as a new dataset.`,
    );
}

type StoredRecord = ImageRecord & { imageId: number };

async function storeScores(session: ImportSession, images: StoredRecord[]): Promise<void> {
  const { tx, datasetId } = session;
  const scoreKey = ({ imageId, metric }: { imageId: number; metric: string }): string =>
    `${imageId} ${metric}`;
  const stored = await tx.imageScore.findMany({ where: { image: { term: { datasetId } } } });
  const { added, restated } = session.newRecords({
    kind: "imageScores",
    records: images.flatMap(({ at, imageId, name, scores, scoredWith }) =>
      Object.entries(scores).map(([metric, value]) => ({
        ...{ at, imageId, name, metric, value },
        ...(scoredWith?.[metric] ?? { model: null, text: null }),
      })),
    ),
    stored: stored.map((score) => [scoreKey(score), score.value]),
    keyOf: scoreKey,
    valueOf: (score) => score.value,
    describe: (score) => `the ${score.metric} score of ${quoted(score.name.split("/").at(-1)!)}`,
  });
  session.claimRecords("imageScore", { added, restated }, ({ imageId, metric, value, model, text }) => [
    imageId,
    JSON.stringify([metric, value]),
    { model, text },
  ]);
  await insertRows(
    tx,
    "ImageScore",
    added.map(({ imageId, metric, value, model, text }) => ({ imageId, metric, value, model, text })),
  );
}

async function storeFiles(
  session: ImportSession,
  images: StoredRecord[],
  stored: StoredImage[],
  hashes: Map<FoundFile, string>,
): Promise<void> {
  const { added, restated } = session.newRecords({
    kind: "imageFiles",
    records: images.flatMap(({ imageId, file }) =>
      file ? [{ at: file.path, imageId, file, hash: hashes.get(file)! }] : [],
    ),
    stored: stored.flatMap(({ id, blobHash }) => (blobHash ? [[String(id), blobHash] as const] : [])),
    keyOf: (file) => String(file.imageId),
    valueOf: (file) => file.hash,
    describe: () => "the picture's SHA-256",
    advice: { inDataset: "give the new picture another name" },
  });
  if (session.isDryRun) return;
  session.claimRecords("imageFile", { added, restated }, ({ imageId, hash }) => [imageId, hash]);
  let done = 0;
  await forEachPicture(added, async ({ at, hash, file }) => {
    session.report("Pictures", 0.2 + (0.1 * done++) / added.length);
    const bytes = await file.read();
    if (sha256(bytes) !== hash) refuse(at, "the file changed during the import.");
    // If the import fails later, this leaves a file that nothing points to. The reverse would be data loss.
    await putBlob(hash, bytes);
  });
  await session.tx.$executeRaw`
    UPDATE "Image" SET "blobHash" = file.hash
    FROM unnest(${added.map(({ imageId }) => imageId)}::int[], ${added.map(({ hash }) => hash)}::text[]) file (id, hash)
    WHERE "Image".id = file.id`;
}
