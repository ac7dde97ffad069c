import { loadCorrectionHistory } from "@/lib/datasets/load-correction-history";
import { type Bundle, type CompoundRecord, refuse } from "@/lib/formats/bundle";
import { groupBy } from "@/lib/group-by";
import { type CorrectionHistory, FACT_FIELDS } from "@/lib/semantics/correction-history";
import { spellingKey } from "@/lib/semantics/spelling";
import { ROLES_IN_COMPOUND } from "@/lib/semantics/vocabulary";
import { listFirst, plural, quoted } from "@/lib/wording";
import { loadImageResolver } from "./resolve-merged-images";
import type { ImportSession } from "./import-session";

const MAX_EXAMPLES = 5;

/**
 * Returns a copy of `bundle` in which each spelling or value that a member has corrected is replaced by the current
 * one, so that a file from before a correction matches what it imported. Stores nothing.
 */
export async function applyCorrections(session: ImportSession, bundle: Bundle): Promise<Bundle> {
  const history = await loadCorrectionHistory(session.datasetId, session.tx);
  if (history.isEmpty) return bundle;
  const resolver = new SpellingResolver(history, session.notes);
  const hasScores = [bundle.ratingSets, bundle.meanSets, bundle.predictionSets].some(
    (sets) => sets.length > 0,
  );
  const compounds = bundle.compounds.map((record) => resolver.correctRecord(record, hasScores));
  resolver.reserveTerms(compounds);

  const resolveImage = await loadImageResolver(session, history);
  const withCompound = <Score extends { compound: string; at: string }>(score: Score): Score => ({
    ...score,
    compound: resolver.resolveCompound(score.compound, score.at),
  });
  return {
    ...bundle,
    compounds,
    concreteness: await correctConcreteness(session, resolver, bundle.concreteness),
    definitions: await correctDefinitions(session, resolver, bundle.definitions),
    images: bundle.images.map((image) => {
      const term = resolver.resolveTerm(image.term);
      return { ...image, term, name: resolveImage(image.term, term, image.name)! };
    }),
    ratingSets: bundle.ratingSets.map((set) => ({
      ...set,
      judgements: {
        *[Symbol.iterator]() {
          for (const record of set.judgements) {
            const { subject, at } = record;
            if ("compound" in subject) {
              const compound = resolver.resolveCompound(subject.compound, at);
              yield compound === subject.compound ? record : { ...record, subject: { ...subject, compound } };
            } else {
              const term = resolver.resolveTerm(subject.term);
              const image = resolveImage(subject.term, term, subject.image);
              const sweep = subject.sweep?.map((name) => resolveImage(subject.term, term, name)!);
              yield { ...record, subject: { ...subject, term, image, sweep } };
            }
          }
        },
      },
    })),
    meanSets: bundle.meanSets.map((set) => ({ ...set, means: set.means.map(withCompound) })),
    predictionSets: bundle.predictionSets.map((set) => ({
      ...set,
      predictions: set.predictions.map(withCompound),
    })),
    releases: bundle.releases?.map((release) => ({
      ...release,
      goldScores: release.goldScores.map(withCompound),
      manifest: {
        ...release.manifest,
        corrections: release.manifest.corrections.map((correction) => ({
          ...correction,
          compound: history.findCompound(correction.compound)?.current.compound ?? correction.compound,
        })),
      },
    })),
  };
}

/** Replaces former spellings, and keeps one note about them in the import's summary. */
class SpellingResolver {
  private readonly compounds = new Map<string, string>();
  private readonly terms = new Map<string, string>();
  private readonly examples = new Set<string>();
  private noteIndex: number | undefined;

  constructor(
    private readonly history: CorrectionHistory,
    private readonly notes: string[],
  ) {}

  /** A record with a split that the compound never had keeps it, and storing it then reports the conflict. */
  correctRecord(record: CompoundRecord, hasScores: boolean): CompoundRecord {
    const corrected = this.history.findCompound(record.compound);
    if (!corrected) return record;
    const { current, versions, previousValues } = corrected;
    const hasKnownSplit = [false, ...(hasScores ? [] : [true])].some((isSwapped) =>
      ROLES_IN_COMPOUND.every((role) =>
        versions.some(
          (version) =>
            version.hasSwappedRoles === isSwapped && spellingKey(version[role]) === spellingKey(record[role]),
        ),
      ),
    );
    const result = { ...record, ...(hasKnownSplit ? current : { compound: current.compound }) };
    this.addExample(record.compound, current.compound);
    for (const role of ROLES_IN_COMPOUND) this.addExample(record[role], result[role]);
    for (const field of FACT_FIELDS)
      if (previousValues.some((previous) => previous[field] === record[field])) result[field] = null;
    return result;
  }

  /** A former spelling is a term again if a compound that was never corrected brings it. */
  reserveTerms(compounds: CompoundRecord[]): void {
    for (const { compound, modifier, head } of compounds)
      for (const text of [compound, modifier, head]) this.terms.set(text, text);
  }

  resolveTerm(text: string): string {
    let term = this.terms.get(text);
    if (term === undefined) {
      this.terms.set(text, (term = this.history.findRespelling(text)?.current ?? text));
      this.addExample(text, term);
    }
    return term;
  }

  /** For the subject of a score. */
  resolveCompound(text: string, at: string): string {
    let compound = this.compounds.get(text);
    if (compound === undefined) {
      compound = this.history.findCompound(text)?.current.compound ?? text;
      if (this.history.findVersion(text)?.hasSwappedRoles)
        refuse(
          at,
          `${quoted(text)} was corrected to ${quoted(compound)} with its modifier and head swapped, so the aspect of this score is ambiguous. Use the corrected words.`,
        );
      this.compounds.set(text, compound);
      this.addExample(text, compound);
    }
    return compound;
  }

  private addExample(former: string, current: string): void {
    if (spellingKey(former) === spellingKey(current) || this.examples.size > MAX_EXAMPLES) return;
    this.examples.add(`${quoted(former)} as ${quoted(current)}`);
    // Judgements are resolved lazily, while they are stored, so the note is updated in place.
    this.noteIndex ??= this.notes.length;
    this.notes[this.noteIndex] =
      `Read words that were corrected in this dataset by their correction: ${listFirst([...this.examples], MAX_EXAMPLES)}.`;
  }
}

/** As in a merge of terms, the norm of a former spelling yields to that of the current one. */
async function correctConcreteness(
  { tx, datasetId, notes }: ImportSession,
  resolver: SpellingResolver,
  records: Bundle["concreteness"],
): Promise<Bundle["concreteness"]> {
  const isFormer = ({ term }: { term: string }): boolean => resolver.resolveTerm(term) !== term;
  if (!records.some(isFormer)) return records;
  const stored = await tx.term.findMany({ where: { datasetId, concreteness: { not: null } } });
  const values = new Map([
    ...records.filter((record) => !isFormer(record)).map(({ term, value }) => [term, value] as const),
    ...stored.map(({ text, concreteness }) => [text, concreteness!] as const),
  ]);
  const retained = records
    .filter(
      (record) =>
        !isFormer(record) || (values.get(resolver.resolveTerm(record.term)) ?? record.value) === record.value,
    )
    .map((record) => ({ ...record, term: resolver.resolveTerm(record.term) }));
  if (retained.length < records.length)
    notes.push(
      `Skipped ${plural(records.length - retained.length, "concreteness norm")} of a former spelling, where the corrected word has its own.`,
    );
  return retained;
}

/** A merge of terms appends definitions, so those of a former spelling are matched by text and not by position. */
async function correctDefinitions(
  { tx, datasetId }: ImportSession,
  resolver: SpellingResolver,
  records: Bundle["definitions"],
): Promise<Bundle["definitions"]> {
  if (records.every(({ term }) => resolver.resolveTerm(term) === term)) return records;
  const stored = await tx.$queryRaw<{ term: string; text: string; position: number }[]>`
    SELECT t.text AS term, d.text, d.position FROM "Definition" d JOIN "Term" t ON t.id = d."termId" WHERE t."datasetId" = ${datasetId}`;
  const storedByTerm = groupBy(stored, ({ term }) => term);
  return records.map((record) => {
    const term = resolver.resolveTerm(record.term);
    if (term === record.term) return record;
    const match = storedByTerm.get(term)?.find(({ text }) => text === record.text);
    return { ...record, term, position: match?.position ?? record.position };
  });
}
