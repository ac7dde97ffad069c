import { copyClaims } from "@/lib/importing/history/copy-claims";
import type { Prisma, Transaction } from "@/lib/platform/database";
import type { Definition, Image, Term } from "@/lib/platform/generated/client";
import { plural } from "@/lib/wording";
import { inWords } from "./compound-uses";

/** The name that an image of `formerTerm` gets in a merge if the surviving term has another image named `name`. */
export function formatMergedImageName(name: string, formerTerm: string): string {
  return `${name} (${formerTerm})`;
}

/**
 * Moves the data of `source`, which no compound may use, to `target` and deletes `source`. Where a term can have only
 * one value, that of `target` prevails. Returns sentences for the correction's log entry, which name each such case.
 */
export async function mergeTerms(tx: Transaction, source: Term, target: Term): Promise<string[]> {
  const notes = [`Merged “${source.text}” into “${target.text}”.`];
  await copyClaims(tx, source.datasetId, "Term", source.id, target.id);
  const concreteness = await fillConcreteness(tx, source, target);
  if (source.concreteness !== null && concreteness !== source.concreteness)
    notes.push(`Its concreteness is ${concreteness}; that of “${source.text}” was ${source.concreteness}.`);

  await moveDefinitions(tx, source, target);
  const replacedCount = await moveImages(tx, source, target, {});
  if (replacedCount > 0)
    notes.push(
      `Its generated images replace ${plural(replacedCount, "image")} generated for “${source.text}”.`,
    );

  const supersededCount =
    (await tx.runVector.count({ where: { termId: source.id } })) - (await fillVectors(tx, source, target));
  if (supersededCount > 0)
    notes.push(`It keeps its own vector in ${plural(supersededCount, "run")} that had both.`);
  await tx.term.delete({ where: { id: source.id } });
  return notes;
}

/**
 * Gives `target` each kind of data that it lacks from `source`, which other compounds still use.
 * `movesSweeps` also moves the strength sweeps, which belong to the compound whose term `source` was.
 */
export async function copyTermData(
  tx: Transaction,
  source: Term,
  target: Term,
  { movesSweeps }: { movesSweeps: boolean },
): Promise<string[]> {
  await copyClaims(tx, source.datasetId, "Term", source.id, target.id);
  await fillConcreteness(tx, source, target);
  await fillVectors(tx, source, target);
  if (movesSweeps) await moveImages(tx, source, target, { origin: { not: "text" } });
  const definitionCount = await tx.$executeRaw`
    INSERT INTO "Definition" ("termId", position, text, source)
    SELECT ${target.id}, position, text, source FROM "Definition"
    WHERE "termId" = ${source.id} AND NOT EXISTS (SELECT FROM "Definition" WHERE "termId" = ${target.id})`;
  const imageCount = await fillImages(tx, source, target);

  const copied = [
    source.concreteness !== null && target.concreteness === null && "the concreteness",
    definitionCount > 0 && plural(definitionCount, "definition"),
    imageCount > 0 && plural(imageCount, "image"),
  ].filter((part) => part !== false);
  return copied.length === 0
    ? []
    : [`Copied ${inWords(copied)} of “${source.text}”, which is still in use, to “${target.text}”.`];
}

/** Returns the resulting concreteness of `target`. */
async function fillConcreteness(tx: Transaction, source: Term, target: Term): Promise<number | null> {
  await tx.term.updateMany({
    where: { id: target.id, concreteness: null },
    data: { concreteness: source.concreteness },
  });
  return (await tx.term.findUniqueOrThrow({ where: { id: target.id } })).concreteness;
}

/** Returns the number of vectors copied. */
function fillVectors(tx: Transaction, source: Term, target: Term): Promise<number> {
  return tx.$executeRaw`
    INSERT INTO "RunVector" ("runId", "termId", floats)
    SELECT "runId", ${target.id}, floats FROM "RunVector" WHERE "termId" = ${source.id} ON CONFLICT DO NOTHING`;
}

/** Returns the number of images copied. Their ratings stay with the originals. */
async function fillImages(tx: Transaction, source: Term, target: Term): Promise<number> {
  if ((await tx.image.count({ where: { termId: target.id, origin: "text" } })) > 0) return 0;
  const images = await tx.image.findMany({
    where: { termId: source.id, origin: "text", isCurrent: true, blobHash: { not: null } },
    orderBy: { id: "asc" },
  });
  for (const { id, recipe, ...image } of images) {
    const copy = await tx.image.create({
      data: { ...image, termId: target.id, recipe: recipe ?? undefined },
    });
    await copyClaims(tx, source.datasetId, "Image", id, copy.id, { isNewRow: true });
    await copyImageScores(tx, id, copy.id);
  }
  return images.length;
}

/** Appends the definitions whose text `target` lacks. */
async function moveDefinitions(tx: Transaction, source: Term, target: Term): Promise<void> {
  const load = (termId: number): Promise<Definition[]> =>
    tx.definition.findMany({ where: { termId }, orderBy: { position: "asc" } });
  const existing = await load(target.id);
  let position = (existing.at(-1)?.position ?? -1) + 1;
  for (const { id, text } of await load(source.id))
    if (!existing.some((definition) => definition.text === text))
      await tx.definition.update({ where: { id }, data: { termId: target.id, position: position++ } });
  await tx.retiredDefinition.updateMany({ where: { termId: source.id }, data: { termId: target.id } });
}

/** Returns the number of generated images that become replaced, since a term has one current set for each origin. */
async function moveImages(
  tx: Transaction,
  source: Term,
  target: Term,
  filter: Prisma.ImageWhereInput,
): Promise<number> {
  const existing = await tx.image.findMany({ where: { termId: target.id } });
  const isCurrentGenerated = ({ recipe, isCurrent }: Image): boolean => recipe !== null && isCurrent;
  const generatedOrigins = new Set(existing.filter(isCurrentGenerated).map(({ origin }) => origin));
  let replacedCount = 0;
  for (const image of await tx.image.findMany({
    where: { ...filter, termId: source.id },
    orderBy: { id: "asc" },
  })) {
    const data = { termId: target.id, name: image.name, isCurrent: image.isCurrent };
    const namesake = existing.find(({ name }) => name === image.name);
    const isDuplicate =
      image.blobHash !== null && namesake?.blobHash === image.blobHash && namesake.origin === image.origin;
    if (isDuplicate && !(await isInStudy(tx, image.id))) {
      await deleteDuplicateImage(tx, source.datasetId, image.id, namesake.id);
      continue;
    }
    if (isDuplicate && !(await isInStudy(tx, namesake.id))) {
      await deleteDuplicateImage(tx, source.datasetId, namesake.id, image.id);
      data.isCurrent = namesake.isCurrent;
    } else {
      while (existing.some(({ name }) => name === data.name))
        data.name = formatMergedImageName(data.name, source.text);
      if (isCurrentGenerated(image) && generatedOrigins.has(image.origin)) {
        data.isCurrent = false;
        replacedCount++;
      }
    }
    await tx.image.update({ where: { id: image.id }, data });
  }
  return replacedCount;
}

async function isInStudy(tx: Transaction, imageId: number): Promise<boolean> {
  return (await tx.item.count({ where: { OR: [{ imageId }, { sweep: { has: imageId } }] } })) > 0;
}

async function deleteDuplicateImage(
  tx: Transaction,
  datasetId: string,
  id: number,
  retainedId: number,
): Promise<void> {
  await copyClaims(tx, datasetId, "Image", id, retainedId);
  await copyImageScores(tx, id, retainedId);
  await tx.image.delete({ where: { id } });
}

async function copyImageScores(tx: Transaction, sourceId: number, targetId: number): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "ImageScore" ("imageId", metric, value, model, text)
    SELECT ${targetId}, metric, value, model, text FROM "ImageScore" WHERE "imageId" = ${sourceId} ON CONFLICT DO NOTHING`;
}
