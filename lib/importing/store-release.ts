import { LabError } from "@/lib/errors";
import { refuse } from "@/lib/formats/bundle";
import { citationOf, type Manifest } from "@/lib/formats/release/manifest";
import { type ReleaseRecord, sourceOnImport } from "@/lib/formats/release/read-release";
import { lockName } from "@/lib/platform/database";
import { insertRows } from "@/lib/platform/insert-rows";
import { readProvenance } from "@/lib/prediction/provenance";
import { isOwnStudy } from "@/lib/studies/find-study";
import { quoted } from "@/lib/wording";
import type { ImportSession } from "./import-session";
import type { Lexicon } from "./lexicon";

type ReleasedGold = Manifest["golds"][number];

const differs = (thing: string, name: string): LabError =>
  new LabError(
    "conflict",
    `The dataset already has a different ${thing} named ${quoted(name)}. Import the release as a new dataset.`,
  );

/** A release's studies, golds and credits. It runs before the judgements are stored, which then find their studies. */
export async function storeRelease(
  session: ImportSession,
  lexicon: Lexicon,
  release: ReleaseRecord,
): Promise<void> {
  const { tx, datasetId } = session;
  const { manifest, at } = release;
  const dataset = await tx.dataset.findUniqueOrThrow({ where: { id: datasetId } });
  if (dataset.language !== manifest.language)
    refuse(at, `the release's language is ${manifest.language}, but the dataset's is ${dataset.language}.`);
  for (const { label, provenance } of manifest.runs) {
    try {
      readProvenance(provenance);
    } catch {
      refuse(at, `the provenance of the run ${quoted(label)} cannot be read.`);
    }
  }
  const credits = [
    ...new Set([`${citationOf(manifest)} Licence: ${manifest.licence}.`, ...manifest.credits]),
  ];
  const added = credits.filter((credit) => !dataset.credits.includes(credit));
  const restated = credits.filter((credit) => dataset.credits.includes(credit));
  session.claimRecords("credit", { added, restated }, (credit) => [0, credit]);
  await tx.dataset.update({ where: { id: datasetId }, data: { credits: [...dataset.credits, ...added] } });

  // Lists go by the time of creation, and these keep the release's order.
  let created = Date.now() - manifest.studies.length - manifest.golds.length;
  const studyIds = new Map<string, string>();
  for (const study of manifest.studies)
    studyIds.set(study.name, await storeStudy(session, study, new Date(created++)));

  await lockName(tx, `golds of ${datasetId}`);
  for (const gold of manifest.golds) {
    const ownStudies = gold.studies.map(
      (name) =>
        studyIds.get(name) ?? refuse(at, `the gold ${quoted(gold.name)} names a study that is not listed.`),
    );
    if (
      gold.simulated !==
      manifest.studies.some(({ name, source }) => source === "simulated" && gold.studies.includes(name))
    )
      refuse(at, `the gold ${quoted(gold.name)} and its studies disagree on whether it is simulated.`);
    const scores = release.goldScores.filter((score) => score.gold === gold.name);
    if (
      scores.some(({ scoring = "mean" }) => scoring !== gold.scoring) ||
      (gold.priorRuns.length > 0 && gold.scoring !== "assisted")
    )
      refuse(at, `the release disagrees with itself on how the gold ${quoted(gold.name)} is scored.`);
    const { id, isNew } = await storeGold(session, gold, ownStudies, new Date(created++));
    session.claims.addContainer("gold", id, isNew, {
      name: gold.name,
      defaultRule: gold.isDefault && gold.scoring !== "assisted" ? "ifNone" : "never",
    });
    if (kindOnImport(gold) === "live") continue;
    await storeScores(session, lexicon, { id, isNew, name: gold.name }, scores);
  }
  await storeCorrections(session, lexicon, release);
}

async function storeStudy(
  session: ImportSession,
  study: Manifest["studies"][number],
  createdAt: Date,
): Promise<string> {
  const { tx, datasetId } = session;
  const { name, question, scale, collection } = study;
  const source = sourceOnImport(study.source);
  const existing = await tx.study.findUnique({ where: { datasetId_name: { datasetId, name } } });
  if (existing && (isOwnStudy(existing) || existing.source !== source)) throw differs("study", name);
  const claimStudy = (id: string): string => {
    session.claims.addContainer("study", id, !existing, { name, collection });
    return id;
  };
  if (existing) return claimStudy(existing.id);
  session.changes.push(
    `Adds the ${source} study ${quoted(name)}, ${question === "pick" ? "of picks from sweeps" : `on a scale of ${scale.min} to ${scale.max}`}.`,
  );
  const protocol = { question, scale, collection };
  const data = { datasetId, name, source, status: "closed", protocol, createdAt } as const;
  return claimStudy((await tx.study.create({ data })).id);
}

/** A rule names raters by their ids in the other lab, so a gold that depends on one is kept by its scores. */
function kindOnImport({ kind, scoring, followsJudgements }: ReleasedGold): ReleasedGold["kind"] {
  return kind === "live" && !(followsJudgements && scoring === "mean") ? "frozen" : kind;
}

async function storeGold(
  session: ImportSession,
  gold: ReleasedGold,
  studyIds: string[],
  createdAt: Date,
): Promise<{ id: string; isNew: boolean }> {
  const { tx, datasetId } = session;
  const { name, scale, scoring, priorRuns } = gold;
  const identity = {
    datasetId,
    name,
    kind: kindOnImport(gold),
    scoring,
    scaleMin: scale.min,
    scaleMax: scale.max,
  };
  const existing = await tx.gold.findUnique({
    where: { datasetId_name: { datasetId, name } },
    include: { studies: true },
  });
  if (existing) {
    const isSame =
      (await tx.gold.count({ where: identity })) === 1 &&
      existing.rule === null &&
      existing.studies
        .map(({ studyId }) => studyId)
        .sort()
        .join() === studyIds.toSorted().join();
    if (!isSame) throw differs("gold", name);
    return { id: existing.id, isNew: false };
  }
  const isDefault =
    gold.isDefault &&
    scoring !== "assisted" &&
    (await tx.gold.count({ where: { datasetId, isDefault: true } })) === 0;
  session.changes.push(
    `Adds the gold ${quoted(name)}${gold.simulated ? ", of simulated raters" : ""}${scoring === "assisted" ? ", model-assisted and so for norms only" : ""}${isDefault ? ", as the default" : ""}.`,
  );
  if (identity.kind !== gold.kind)
    session.notes.push(
      `The gold ${quoted(name)} is not simply the mean of its studies' judgements, so it is kept frozen at the released scores.`,
    );
  const studies = { create: [...new Set(studyIds)].map((studyId) => ({ studyId })) };
  return {
    id: (await tx.gold.create({ data: { ...identity, priorRuns, isDefault, createdAt, studies } })).id,
    isNew: true,
  };
}

async function storeScores(
  session: ImportSession,
  lexicon: Lexicon,
  gold: { id: string; isNew: boolean; name: string },
  scores: ReleaseRecord["goldScores"],
): Promise<void> {
  const keyOf = ({ compoundId, aspect }: { compoundId: number; aspect: string }): string =>
    `${compoundId} ${aspect}`;
  const stored = await session.tx.storedScore.findMany({ where: { goldId: gold.id } });
  const { added, restated } = session.newRecords({
    kind: "means",
    records: scores.map((score) => ({ ...score, compoundId: lexicon.compound(score.compound, score.at).id })),
    stored: stored.map((score) => [keyOf(score), score.mean]),
    keyOf,
    valueOf: ({ mean }) => mean,
    describe: ({ aspect, compound }) => `the ${aspect} mean of ${quoted(compound)}`,
  });
  if (!gold.isNew && (added.length > 0 || stored.length > scores.length)) throw differs("gold", gold.name);
  session.claims.addReferences(
    "compound",
    [...added, ...restated].map(({ compoundId }) => compoundId),
  );
  session.claimRecords(
    "mean",
    { added, restated },
    ({ compoundId, aspect, sd, n }) => [compoundId, aspect, { sd, n }],
    gold.id,
  );
  await insertRows(
    session.tx,
    "StoredScore",
    added.map(({ compoundId, aspect, mean, sd, n, ratings, low = null, high = null, plainMean = null }) => ({
      goldId: gold.id,
      compoundId,
      aspect,
      mean,
      sd,
      n,
      ratings,
      ...{ low, high, plainMean },
    })),
  );
}

async function storeCorrections(
  session: ImportSession,
  lexicon: Lexicon,
  { manifest, at }: ReleaseRecord,
): Promise<void> {
  const { tx, datasetId } = session;
  const stored = await tx.correction.findMany({ where: { compound: { datasetId } } });
  const keyOf = (correction: { compoundId: number; at: Date }): string =>
    `${correction.compoundId} ${correction.at.getTime()}`;
  const known = new Set(stored.map(keyOf));
  const corrections = manifest.corrections.map(({ compound, text, previous, at: time }) => ({
    compoundId: lexicon.compound(compound, at).id,
    actor: manifest.authors,
    text,
    previous,
    at: new Date(time),
  }));
  const added = await tx.correction.createManyAndReturn({
    data: corrections.filter((correction) => !known.has(keyOf(correction))),
  });
  const stated = new Set(corrections.map(keyOf));
  const restated = stored.filter((correction) => stated.has(keyOf(correction)));
  session.claimRecords("correction", { added, restated }, ({ id }) => [id, ""]);
}
