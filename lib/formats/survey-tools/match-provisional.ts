// Decides which respondents without a unique id are people who have been imported before.
import { groupBy } from "@/lib/group-by";
import { MIN_DISTINCTIVE_ANSWER_COUNT, type ProvisionalName } from "./respondents";
import { couldBeSameInstant, getClockOffset, parseTimestamp, type Timestamp } from "./timestamps";

export interface Respondent extends ProvisionalName {
  name: string;
  time: Timestamp | null;
  /** Ratings by item and aspect. */
  answers: Map<string, number>;
}

type Pair = [incoming: Respondent, stored: Respondent];
type KeyFunction = (respondent: Respondent) => string | null;
type PairTest = (incoming: Respondent, stored: Respondent) => boolean;

interface Comparison {
  /** The pairs whose answers show them to be one person. */
  pairs: Pair[];
  /** Set if the incoming table is a later download of the batch. Pairs the respondents whose answers have changed. */
  pairRemaining?: (incoming: Respondent[], stored: Respondent[]) => Pair[];
}

/** A batch with fewer answers in all could recur in another batch by chance. */
const MIN_DISTINCTIVE_BATCH_SIZE = 8;
/** An estimate of how often two raters give an item the same rating. */
const AGREEMENT_PROBABILITY = 1 / 3;
const MAX_CHANCE_MATCH_PROBABILITY = 0.1;

export function createRespondent(name: string, parsed: ProvisionalName): Respondent {
  const time = parsed.basis === "submitted" ? parseTimestamp(parsed.label) : null;
  return { ...parsed, name, time, answers: new Map() };
}

/** Ignores seconds and the order of day and month. */
const getTimeKey: KeyFunction = ({ time }) => (time?.days[0] ? `${time.days[0]} ${time.minuteOfDay}` : null);
const getLabelKey: KeyFunction = (respondent) =>
  `${respondent.basis} ${getTimeKey(respondent) ?? respondent.label}`;
const getRowKey: KeyFunction = ({ rowNumber }) => String(rowNumber);
/** The part of a time that is equal in all time zones. */
const getMinuteKey: KeyFunction = ({ time }) => time && String(time.minuteOfDay % 15);
const listItems = (respondents: Respondent[]): Set<string> =>
  new Set(respondents.flatMap(({ answers }) => [...answers.keys()]));

/** Pairs respondents whose keys are all equal and who pass `isMatch`, in order and each at most once. A null key has no match. */
function pairByKeys(
  incoming: Respondent[],
  stored: Respondent[],
  keyFunctions: KeyFunction[],
  isMatch: PairTest = () => true,
): Pair[] {
  const joinKeys: KeyFunction = (respondent) => {
    const keys = keyFunctions.map((getKey) => getKey(respondent));
    return keys.includes(null) ? null : keys.join("\n");
  };
  const storedByKey = groupBy(stored.toReversed(), joinKeys);
  storedByKey.delete(null);
  return incoming.flatMap((respondent): Pair[] => {
    const candidates = storedByKey.get(joinKeys(respondent)) ?? [];
    const index = candidates.findLastIndex((candidate) => isMatch(respondent, candidate));
    return index < 0 ? [] : [[respondent, candidates.splice(index, 1)[0]!]];
  });
}

function compareByLabel(incoming: Respondent[], batch: Respondent[], getAnswerKey: KeyFunction): Comparison {
  const pairRemaining = (a: Respondent[], b: Respondent[]): Pair[] => pairByKeys(a, b, [getLabelKey]);
  const pairs = pairByKeys(incoming, batch, [getLabelKey, getAnswerKey]);
  return pairs.length > 0 && pairs.length * 2 >= pairRemaining(incoming, batch).length
    ? { pairs, pairRemaining }
    : { pairs: pairs.filter(([{ time }]) => time) };
}

/** Finds a download in another time zone or date format: most respondents recur, with one offset between their times. */
function compareAcrossTimeZones(
  incoming: Respondent[],
  batch: Respondent[],
  getAnswerKey: KeyFunction,
): Comparison {
  const keyFunctions = [getMinuteKey, getAnswerKey];
  const isSameInstant: PairTest = (a, b) => couldBeSameInstant(a.time!, b.time!);
  const offsets = pairByKeys(incoming, batch, keyFunctions, isSameInstant).map(([a, b]) =>
    getClockOffset(a.time!, b.time!),
  );
  const [commonest] = [...groupBy(offsets, (offset) => offset)].sort(([, a], [, b]) => b.length - a.length);
  if (!commonest) return { pairs: [] };
  // Daylight saving time changes the offset by an hour for some respondents.
  const hasOffset: PairTest = (a, b) =>
    isSameInstant(a, b) &&
    [0, 60, 660].includes((getClockOffset(a.time!, b.time!) - commonest[0] + 720) % 720);
  const pairs = pairByKeys(incoming, batch, keyFunctions, hasOffset);
  return pairs.length * 2 > Math.min(batch.length, incoming.length)
    ? { pairs, pairRemaining: (a, b) => pairByKeys(a, b, [getMinuteKey], hasOffset) }
    : { pairs: pairs.filter(([respondent]) => hasDistinctiveAnswers([...respondent.answers.values()])) };
}

function hasDistinctiveAnswers(ratings: number[]): boolean {
  return ratings.length >= MIN_DISTINCTIVE_ANSWER_COUNT && new Set(ratings).size > 1;
}

function compareWithBatch(incoming: Respondent[], batch: Respondent[], sharedItems: Set<string>): Comparison {
  const listAnswers = ({ answers }: Respondent): [string, number][] =>
    [...answers].filter(([item]) => sharedItems.has(item));
  const answerKeys = new Map(
    [...incoming, ...batch].map((respondent) => [
      respondent,
      listAnswers(respondent).map(String).sort().join(";") || null,
    ]),
  );
  const getAnswerKey: KeyFunction = (respondent) => answerKeys.get(respondent) ?? null;

  const [first, firstStored] = [incoming[0], batch[0]!];
  if (first?.basis === firstStored.basis && first.basis !== "row") {
    const byLabel = compareByLabel(incoming, batch, getAnswerKey);
    if (first.time && firstStored.time) {
      const shifted = compareAcrossTimeZones(incoming, batch, getAnswerKey);
      return shifted.pairs.length > byLabel.pairs.length * 2 ? shifted : byLabel;
    }
    if (first.basis === "id" || byLabel.pairRemaining) return byLabel;
  }

  // The two sides have no identifier in common, and rows may have been sorted or deleted.
  const sameAnswers = pairByKeys(incoming, batch, [getAnswerKey]);
  if (sameAnswers.length === batch.length && batch.length * sharedItems.size >= MIN_DISTINCTIVE_BATCH_SIZE)
    return { pairs: sameAnswers };
  const sameRows = pairByKeys(incoming, batch, [getRowKey, getAnswerKey]);
  const improbable = sameAnswers.filter(
    ([respondent]) =>
      incoming.length * AGREEMENT_PROBABILITY ** listAnswers(respondent).length <
      MAX_CHANCE_MATCH_PROBABILITY,
  );
  if (improbable.length * 2 > batch.length && sameAnswers.length > sameRows.length)
    return { pairs: sameAnswers };
  if (sameRows.length * 2 > batch.length)
    return { pairs: sameRows, pairRemaining: (a, b) => pairByKeys(a, b, [getRowKey]) };
  return {
    pairs: sameAnswers.filter(([respondent]) =>
      hasDistinctiveAnswers(listAnswers(respondent).map(([, rating]) => rating)),
    ),
  };
}

/**
 * Maps the names of the `incoming` respondents, who are of one table, to those of the `stored` respondents that they are.
 * In a later download, a respondent whose answers have changed is still matched, so that the change is reported as a conflict.
 */
export function matchProvisionalRespondents(
  incoming: Respondent[],
  stored: Respondent[],
): Map<string, string> {
  const names = new Map<string, string>();
  const matched = new Set<Respondent>();
  const listUnmatched = (respondents: Respondent[]): Respondent[] =>
    respondents.filter((respondent) => !matched.has(respondent));
  function addPairs(pairs: Pair[]): void {
    for (const [respondent, match] of pairs) {
      names.set(respondent.name, match.name);
      matched.add(respondent).add(match);
    }
  }
  const incomingItems = listItems(incoming);
  // Batches named by file and line have the weakest identifiers and may overlap, so they come last, the longest first.
  const getPriority = (batch: Respondent[]): number => (batch[0]!.basis === "line" ? 1 / batch.length : 0);
  const batches = [...groupBy(stored, ({ batch }) => batch).values()];
  const redownloads: [Respondent[], NonNullable<Comparison["pairRemaining"]>][] = [];
  for (const batch of batches.sort((a, b) => getPriority(a) - getPriority(b))) {
    const sharedItems = new Set([...listItems(batch)].filter((item) => incomingItems.has(item)));
    if (sharedItems.size === 0) continue;
    const { pairs, pairRemaining } = compareWithBatch(listUnmatched(incoming), batch, sharedItems);
    addPairs(pairs);
    if (pairRemaining) redownloads.push([batch, pairRemaining]);
  }
  for (const [batch, pairRemaining] of redownloads)
    addPairs(pairRemaining(listUnmatched(incoming), listUnmatched(batch)));
  if (redownloads.length > 0)
    addPairs(pairByKeys(listUnmatched(incoming), listUnmatched(stored), [getTimeKey]));
  return names;
}
