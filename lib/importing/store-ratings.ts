import { LabError } from "@/lib/errors";
import { createStudyGold } from "@/lib/evaluation/create-study-gold";
import { type JudgementRecord, type RatingSet, refuse } from "@/lib/formats/bundle";
import { groupBy } from "@/lib/group-by";
import { describeOption } from "@/lib/option-names";
import { Prisma } from "@/lib/platform/database";
import type { Study } from "@/lib/platform/generated/client";
import { insertRows } from "@/lib/platform/insert-rows";
import { pseudonymOf } from "@/lib/review/standing";
import { looseKey } from "@/lib/semantics/spelling";
import { plural, quoted } from "@/lib/wording";
import { announceGold, requireFreeGoldName } from "./imported-golds";
import type { ImportSession } from "./import-session";
import type { Lexicon } from "./lexicon";
import { matchRespondents } from "./match-respondents";
import { mergeStaged, stageJudgements } from "./stage-judgements";
import { findByPath, loadImages } from "./store-images";

interface Subject {
  compoundId: number | null;
  imageId: number | null;
}

type NewItem = Subject & { sweep?: number[]; shown: Record<string, string> };
type Rater = { id: number; participantId: number; externalId: string | null };

const USUAL_NAMES = {
  compositionality: "Imported judgements",
  alignment: "Imported image ratings",
  pick: "Imported picks",
};
const COUNTED_AS = { compositionality: "judgements", alignment: "imageRatings", pick: "picks" } as const;
const UNNAMED_PICTURE = "rated picture";

const subjectKey = ({ compoundId, imageId }: Subject): string => `${compoundId} ${imageId}`;

/** Raw judgements from elsewhere become a closed study, so that one rule makes gold of them all. */
export async function storeRatingSet(
  session: ImportSession,
  lexicon: Lexicon,
  incoming: RatingSet,
): Promise<void> {
  const set = await matchRespondents(session, lexicon, incoming);
  const staged = await stageJudgements(session, set);
  const alike = [...groupBy(staged.raters, looseKey).values()].filter((names) => names.length > 1);
  if (alike[0])
    session.notes.push(
      `Kept raters apart whose names differ only in case or a full stop, such as ${alike[0].map(quoted).join(" and ")} (${plural(alike.length, "name")} in all).`,
    );
  const existing = await findStudy(session, set, staged.raters);
  const study = existing ?? (await createStudy(session, set));
  await claimStudy(session, set, study, !existing);
  const items =
    set.question !== "compositionality"
      ? await pictureItems(session, lexicon, staged.subjects)
      : staged.subjects.map((record) => compoundItem(lexicon, record));
  session.claims.addReferences(
    "compound",
    items.flatMap(({ compoundId }) => compoundId ?? []),
  );
  const itemIds = await addItems(session, study.id, items);
  const assignmentIds = await addRaters(session, study, staged.raters);

  const { added, unchanged } = await mergeStaged(session, set, staged, itemIds, assignmentIds);
  session.count(COUNTED_AS[set.question], added, unchanged);
  if (existing && added > 0)
    session.changes.push(
      `Adds ${plural(added, "judgement")} to the study ${quoted(study.name)}, and so to the means that follow from it.`,
    );
}

/** Unnamed judgements go where all their raters are known, so that a release's files can come one by one. */
async function findStudy(
  session: ImportSession,
  set: RatingSet,
  raters: string[],
): Promise<Study | undefined> {
  const { source, question, scale } = set;
  const studies = await session.tx.study.findMany({
    where: { datasetId: session.datasetId },
    orderBy: { createdAt: "asc" },
  });
  const fits = (study: Study): boolean => {
    const protocol = study.protocol as unknown as Pick<RatingSet, "question" | "scale">;
    return (
      study.source === source &&
      study.linkToken === null &&
      protocol.question === question &&
      protocol.scale.min === scale.min &&
      protocol.scale.max === scale.max
    );
  };
  const name = set.name ?? USUAL_NAMES[question];
  for (const study of set.name === null ? studies.filter(fits) : []) {
    const known = new Set((await loadRaters(session, study.id)).map(({ externalId }) => externalId));
    if (raters.every((rater) => known.has(rater))) return study;
  }
  const named = studies.find((study) => study.name === name);
  if (!named || fits(named)) return named;
  const kind =
    named.source === source && named.linkToken === null ? "with another question or scale" : "of its own";
  throw new LabError(
    "conflict",
    `The dataset already has a study ${kind} named ${quoted(name)}. Give these judgements another name (${describeOption("name")}), or import them into a new dataset.`,
  );
}

async function createStudy(
  session: ImportSession,
  { name, source, question, scale }: RatingSet,
): Promise<Study> {
  const { tx, datasetId } = session;
  const study = await tx.study.create({
    data: {
      datasetId,
      name: name ?? USUAL_NAMES[question],
      source,
      status: "closed",
      protocol: { question, scale: { ...scale } },
    },
  });
  session.changes.push(`Adds the study ${quoted(study.name)}, on a scale of ${scale.min} to ${scale.max}.`);
  if (question === "compositionality") {
    await requireFreeGoldName(session, study.name);
    await createStudyGold(tx, study, scale);
    await announceGold(session, study.name, { isOfPeoplesJudgements: source !== "simulated" });
  }
  return study;
}

/** Claims the study and the gold that is created with it. A release has claimed its own already. */
async function claimStudy(
  { tx, claims }: ImportSession,
  { name: statedName, question, source }: RatingSet,
  study: Study,
  isOwned: boolean,
): Promise<void> {
  if (claims.hasContainer(study.id)) return;
  const name = statedName ?? USUAL_NAMES[question];
  claims.addContainer("study", study.id, isOwned, { name, collection: null });
  const gold = await tx.gold.findFirst({
    where: {
      kind: "live",
      rule: { equals: Prisma.AnyNull },
      studies: { some: { studyId: study.id }, every: { studyId: study.id } },
    },
    orderBy: { createdAt: "asc" },
  });
  const defaultRule = source === "simulated" ? "never" : "overMeans";
  if (gold) claims.addContainer("gold", gold.id, isOwned, { name, defaultRule });
}

function compoundItem(lexicon: Lexicon, { subject, at, shown }: JudgementRecord): NewItem {
  const { id, compound, modifier, head } = lexicon.compound(
    "compound" in subject ? subject.compound : subject.term,
    at,
  );
  return { compoundId: id, imageId: null, shown: shown ?? { compound, modifier, head } };
}

/** Ratings are often published without their pictures, so a picture that is unknown is added without a file. */
async function pictureItems(
  session: ImportSession,
  lexicon: Lexicon,
  records: JudgementRecord[],
): Promise<NewItem[]> {
  const ofTerm = groupBy(await loadImages(session), ({ termId }) => termId);
  const items: NewItem[] = [];
  const termIds: number[] = [];
  const addedImageIds: number[] = [];
  for (const { subject, at, shown } of records) {
    const { term, image: name } = "term" in subject ? subject : { term: subject.compound, image: null };
    const termId = lexicon.termId(term, at);
    termIds.push(termId);
    const images = ofTerm.get(termId) ?? [];
    const fromText = images.filter((image) => image.origin === "text");
    const standIn = fromText.find((image) => image.name === UNNAMED_PICTURE);
    if (name === null && !standIn && fromText.length > 1)
      refuse(
        at,
        `${quoted(term)} has ${fromText.length} pictures. Say which was rated, in a column named image.`,
      );
    let image = name === null ? (standIn ?? fromText[0]) : findByPath(images, name);
    if (!image) {
      image = await session.tx.image.create({
        data: { termId, name: name ?? UNNAMED_PICTURE, origin: "text" },
      });
      ofTerm.set(termId, [...images, image]);
      addedImageIds.push(image.id);
    }
    const sweep = "term" in subject && subject.sweep?.map((step) => findByPath(images, step)!.id);
    items.push({
      compoundId: null,
      imageId: image.id,
      ...(sweep ? { sweep, shown: { term, from: image.origin, ...shown } } : { shown: shown ?? { term } }),
    });
  }
  session.claims.add("image", { owned: addedImageIds.map((id) => [id, ""]) });
  session.claims.addReferences(
    "image",
    items.flatMap(({ imageId, sweep }) => sweep ?? imageId!),
  );
  session.claims.addReferences("ratedTerm", termIds);
  if (addedImageIds.length > 0)
    session.notes.push(
      `The dataset lacks ${plural(addedImageIds.length, "rated picture")}, so their ratings are kept without a file.`,
    );
  return items;
}

async function addItems({ tx }: ImportSession, studyId: string, items: NewItem[]): Promise<number[]> {
  const load = async (): Promise<Map<string, number>> => {
    const stored = await tx.$queryRaw<
      (Subject & { id: number })[]
    >`SELECT id, "compoundId", "imageId" FROM "Item" WHERE "studyId" = ${studyId}`;
    return new Map(stored.map((item) => [subjectKey(item), item.id]));
  };
  const known = await load();
  const wanted = new Map(items.map((item) => [subjectKey(item), item]));
  await insertRows(
    tx,
    "Item",
    [...wanted].filter(([key]) => !known.has(key)).map(([, item]) => ({ studyId, ...item })),
  );
  const ids = await load();
  return items.map((item) => ids.get(subjectKey(item))!);
}

function loadRaters({ tx }: ImportSession, studyId: string): Promise<Rater[]> {
  return tx.$queryRaw`
    SELECT id, "participantId", (SELECT "externalId" FROM "Participant" WHERE id = "participantId")
    FROM "Assignment" WHERE "studyId" = ${studyId}`;
}

/** An imported rater has one finished, accepted assignment. Returns their ids in the raters' order. */
async function addRaters(
  session: ImportSession,
  { id: studyId, source }: Study,
  raters: string[],
): Promise<number[]> {
  const known = await loadRaters(session, studyId);
  const names = new Set(known.map(({ externalId }) => externalId));
  // This study's own export names its raters by pseudonym, and must not add them all a second time.
  const byPseudonym = new Map(
    known.map(({ id, participantId }) => [pseudonymOf(participantId, source === "simulated"), id]),
  );
  if (raters.every((rater) => byPseudonym.has(rater)) && !raters.every((rater) => names.has(rater)))
    return raters.map((rater) => byPseudonym.get(rater)!);

  await session.tx.$executeRaw`
    WITH added AS (
      INSERT INTO "Participant" ("studyId", "externalId") SELECT ${studyId}, unnest(${raters.filter((rater) => !names.has(rater))}::text[])
      RETURNING id
    )
    INSERT INTO "Assignment" ("studyId", "participantId", "finishedAt", verdict) SELECT ${studyId}, id, now(), 'accepted' FROM added`;
  const ids = new Map((await loadRaters(session, studyId)).map(({ id, externalId }) => [externalId, id]));
  return raters.map((rater) => ids.get(rater)!);
}
