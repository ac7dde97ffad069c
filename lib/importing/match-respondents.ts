import type { JudgementRecord, RatingSet } from "@/lib/formats/bundle";
import {
  createRespondent,
  matchProvisionalRespondents,
  type Respondent,
} from "@/lib/formats/survey-tools/match-provisional";
import { parseProvisionalName } from "@/lib/formats/survey-tools/respondents";
import { groupBy } from "@/lib/group-by";
import { plural } from "@/lib/wording";
import type { ImportSession } from "./import-session";
import type { Lexicon } from "./lexicon";

/**
 * Renames the respondents of `set` to the stored raters that they are, so that a second download
 * of a form adds only its new respondents. Tables of one import are matched with each other in the same way.
 */
export async function matchRespondents(
  session: ImportSession,
  lexicon: Lexicon,
  set: RatingSet,
): Promise<RatingSet> {
  if (!set.respondentIds) return set;
  const storedNames = await loadStoredNames(session, set);
  const names = new Map<string, string>();
  for (const [name, ids] of set.respondentIds) {
    const storedName = parseProvisionalName(name)
      ? undefined
      : [name, ...ids].find((id) => storedNames.has(id));
    if (storedName) names.set(name, storedName);
  }
  const identifiedCount = names.size;
  const stored = await loadStoredRespondents(session, set, [...storedNames].filter(parseProvisionalName));
  const hasStored = stored.length > 0;
  const needsAnswers = hasStored || [...set.respondentIds.keys()].some(parseProvisionalName);
  const incoming = needsAnswers
    ? listIncomingRespondents(lexicon, set).filter(({ name }) => !names.has(name))
    : [];
  const batches = [...groupBy(incoming, ({ batch }) => batch).values()];
  let addedCount = 0;
  // An earlier download is the shorter one.
  for (const batch of batches.sort((a, b) => a.length - b.length)) {
    // Against a unique id, equal answers are evidence only of a respondent whom an earlier release named by line.
    const candidates = batch[0]!.batch === "" ? stored.filter(({ basis }) => basis === "line") : stored;
    const matches = matchProvisionalRespondents(batch, candidates);
    for (const respondent of batch) {
      const match = matches.get(respondent.name);
      if (match) names.set(respondent.name, match);
      else {
        if (respondent.batch !== "") stored.push(respondent);
        addedCount++;
      }
    }
  }
  const matchedCount = names.size - identifiedCount;
  if (matchedCount > 0 || (hasStored && addedCount > 0))
    session.notes.push(
      `Compared respondents who have no unique id with those imported before: ${plural(matchedCount, "is", "are")} known and ${plural(addedCount, "is", "are")} new.`,
    );
  function* listJudgements(): Generator<JudgementRecord> {
    for (const record of set.judgements) yield { ...record, rater: names.get(record.rater) ?? record.rater };
  }
  return { ...set, judgements: { [Symbol.iterator]: listJudgements } };
}

/** Those who have a unique id form one batch, which only their answers can match with stored respondents who have none. */
function listIncomingRespondents(lexicon: Lexicon, set: RatingSet): Respondent[] {
  const respondents = new Map<string, Respondent>();
  for (const { at, rater: name, subject, aspect, value } of set.judgements) {
    if (!respondents.has(name)) {
      const rowNumber = respondents.size + 1;
      const parsed = parseProvisionalName(name) ?? { basis: "row", label: name, batch: "", rowNumber };
      respondents.set(name, createRespondent(name, parsed));
    }
    if ("compound" in subject)
      respondents.get(name)!.answers.set(`${lexicon.compound(subject.compound, at).id} ${aspect}`, value);
  }
  return [...respondents.values()];
}

/** From the study that `set` names, or else from all imported studies. */
async function loadStoredNames({ tx, datasetId }: ImportSession, set: RatingSet): Promise<Set<string>> {
  const participants = await tx.participant.findMany({
    where: { study: { datasetId, source: "imported", name: set.name ?? undefined } },
    select: { externalId: true },
  });
  return new Set(participants.flatMap(({ externalId }) => externalId ?? []));
}

/** The respondents called `names`, in the same studies as `loadStoredNames`. */
async function loadStoredRespondents(
  { tx, datasetId }: ImportSession,
  set: RatingSet,
  names: string[],
): Promise<Respondent[]> {
  const rows = await tx.$queryRaw<{ name: string; items: string[]; ratings: number[] }[]>`
    SELECT p."externalId" AS name, array_agg(i."compoundId" || ' ' || j.aspect) AS items, array_agg(j.value) AS ratings
    FROM "Study" s
    JOIN "Participant" p ON p."studyId" = s.id
    JOIN "Assignment" a ON a."participantId" = p.id
    JOIN "Judgement" j ON j."assignmentId" = a.id
    JOIN "Item" i ON i.id = j."itemId"
    WHERE s."datasetId" = ${datasetId} AND s.source = 'imported' AND s.name = coalesce(${set.name}::text, s.name)
      AND p."externalId" = ANY(${names}::text[]) AND j.value IS NOT NULL
    GROUP BY p.id ORDER BY p.id`;
  return rows.map(({ name, items, ratings }) => ({
    ...createRespondent(name, parseProvisionalName(name)!),
    answers: new Map(items.map((item, index) => [item, ratings[index]!])),
  }));
}
