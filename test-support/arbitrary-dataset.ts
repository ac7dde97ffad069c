// Made-up datasets for round-trip properties, with the text and numbers that exports tend to spoil.
import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { listGolds } from "@/lib/evaluation/find-gold";
import { loadGoldScores } from "@/lib/evaluation/load-gold-scores";
import { type Bundle, emptyBundle, type RatingSet } from "@/lib/formats/bundle";
import { holdsText } from "@/lib/formats/kinds/column-names";
import { storeBundle } from "@/lib/importing/store-bundle";
import { db } from "@/lib/platform/database";
import { cleanText, spellingKey } from "@/lib/semantics/spelling";
import {
  CATEGORIES,
  COMPOUND_ASPECTS,
  type CompoundAspect,
  ROLES_IN_COMPOUND,
  VQA_SCORE,
} from "@/lib/semantics/vocabulary";

const at = "made up";
const STARTS = ["", "", "=", "+", "-", "@", "'", "'=", '"'];
const STEMS = [
  "pear",
  "null",
  "NA",
  "true",
  "constructor",
  "café",
  "Straße",
  "犬",
  "a,b",
  "a;b",
  'in"ch',
  "<b>&",
  "1e3",
  "007",
];

const word = fc.tuple(fc.constantFrom(...STARTS), fc.constantFrom(...STEMS)).map((parts) => parts.join(""));
const sentence = fc
  .tuple(word, fc.string({ unit: "grapheme", maxLength: 12 }))
  .map((parts) => cleanText(parts.join(" ").replaceAll("\ufffd", "")));
const orNull = <T>(value: fc.Arbitrary<T>): fc.Arbitrary<T | null> => fc.option(value, { freq: 3 });
// PostgreSQL's JSON has no negative zero.
const decimal = (min: number, max: number): fc.Arbitrary<number> =>
  fc.double({ min, max, noNaN: true }).map((value) => value + 0);
const scale = fc.constantFrom({ min: 0, max: 5 }, { min: 1, max: 7 }, { min: -3, max: 3 });

const compounds = fc.uniqueArray(
  fc
    .record({
      modifier: word,
      head: word,
      isHeadFirst: fc.boolean(),
      category: orNull(fc.constantFrom(...CATEGORIES)),
      frequency: orNull(fc.oneof(fc.nat(), fc.constantFrom(1.234, 0.5, 1e-7))),
      example: orNull(sentence),
    })
    .map(({ isHeadFirst, ...parts }) => ({
      ...parts,
      at,
      compound: isHeadFirst ? `${parts.head} de ${parts.modifier}` : `${parts.modifier} ${parts.head}`,
    })),
  { minLength: 4, maxLength: 9, selector: ({ compound }) => spellingKey(compound) },
);

export interface MadeUpDataset {
  language: string;
  bundle: Bundle;
}

// The importer takes a column named head that is half numerals for ratings.
const compoundsOfWords = compounds.filter((list) =>
  ROLES_IN_COMPOUND.every((role) => holdsText(list.map((parts) => parts[role]))),
);

export const arbitraryDataset: fc.Arbitrary<MadeUpDataset> = compoundsOfWords.chain((list) => {
  const terms = [...new Set(list.flatMap(({ compound, modifier, head }) => [compound, modifier, head]))];
  const cells = list.flatMap(({ compound }) => COMPOUND_ASPECTS.map((aspect) => ({ at, compound, aspect })));
  /** A value for each of some of the keys, and for one at least. */
  const sparse = <Key, Value>(keys: Key[], value: fc.Arbitrary<Value>): fc.Arbitrary<(Key & Value)[]> =>
    fc
      .tuple(value, ...keys.slice(1).map(() => orNull(value)))
      .map((values) => keys.flatMap((key, index) => (values[index] ? [{ ...key, ...values[index] }] : [])));
  const ofTerms = terms.map((term) => ({ at, term }));

  const ratingSet = (name: string): fc.Arbitrary<RatingSet> =>
    fc.tuple(scale, fc.constantFrom("imported" as const, "simulated" as const)).chain(([scale, source]) =>
      sparse(
        ["panel-id-1", "panel-id-2", "panel-id-3"].flatMap((rater) =>
          cells.map(({ compound, aspect }) => ({ at, subject: { compound }, aspect, rater })),
        ),
        fc.record({ value: fc.oneof(fc.integer(scale), fc.constant(scale.min + 0.125)) }),
      ).map((judgements) => ({ name, question: "compositionality", scale, source, judgements })),
    );
  const meanSet = fc.tuple(scale, fc.boolean()).chain(([scale, isSimulated]) =>
    sparse(
      cells,
      fc.record({
        mean: decimal(scale.min, scale.max),
        sd: orNull(decimal(0, 2)),
        n: orNull(fc.integer({ min: 1, max: 40 })),
      }),
    ).map((means) => ({ name: "@means", isNamed: true, scale, isSimulated, means })),
  );
  const run = (label: string): fc.Arbitrary<Bundle["predictionSets"][number]> =>
    sparse(cells, fc.record({ score: decimal(-1e6, 1e6) })).map((predictions) => ({
      label,
      source: at,
      predictions,
    }));

  return fc.record({
    language: fc.constantFrom("en", "fr", "pt-BR"),
    bundle: fc
      .record({
        concreteness: sparse(ofTerms, fc.record({ value: decimal(1, 5) })),
        definitions: sparse(
          ofTerms,
          fc.record({ position: fc.constant(0), text: sentence, source: sentence }),
        ),
        images: sparse(
          list.flatMap(({ compound: term }) => [
            { at, term, name: "plain.png", origin: "text" as const, strength: null, file: null },
            { at, term, name: "../sweep.png", origin: "head" as const, strength: 0.85, file: null },
          ]),
          fc.record({
            model: orNull(word),
            scores: fc.dictionary(fc.constant(VQA_SCORE), decimal(0, 1), {
              maxKeys: 1,
              noNullPrototype: true,
            }),
          }),
        ),
        ratingSets: fc.tuple(ratingSet("=pilot"), ratingSet('main, "2"')),
        meanSets: fc.array(meanSet, { maxLength: 1 }),
        predictionSets: fc.tuple(run("-zeta"), run("constructor"), run("ChatGPT")),
      })
      .map((parts) => ({ ...emptyBundle(), ...parts, compounds: list })),
  });
});

/** Returns the new dataset's id. */
export async function storeMadeUp({ language, bundle }: MadeUpDataset): Promise<string> {
  return (await storeBundle({ name: randomUUID(), language }, bundle)).dataset.id;
}

export interface GoldWithScores {
  name: string;
  isDefault: boolean;
  simulated: boolean;
  scale: object;
  scores: { compound: string; aspect: CompoundAspect }[];
}

/** Every gold, without the ids that differ between labs. */
export async function goldsOf(datasetId: string): Promise<GoldWithScores[]> {
  const texts = new Map((await listCompounds(datasetId)).map(({ id, compound }) => [id, compound]));
  const golds: GoldWithScores[] = [];
  for (const gold of await listGolds(datasetId)) {
    const scores = (await loadGoldScores(gold)).map(({ compoundId, ...score }) => ({
      compound: texts.get(compoundId)!,
      ...score,
    }));
    golds.push({
      name: gold.name,
      isDefault: gold.isDefault,
      simulated: gold.simulated,
      scale: gold.scale,
      scores,
    });
  }
  return golds;
}

/** Adds a frozen copy of the first gold, and one over the same studies that leaves a rater out. */
export async function addDerivedGolds(datasetId: string): Promise<void> {
  const [first] = await listGolds(datasetId);
  const { scale, studyIds } = first!;
  const common = {
    datasetId,
    isDefault: false,
    scaleMin: scale.min,
    scaleMax: scale.max,
    studies: { create: studyIds.map((studyId) => ({ studyId })) },
  };
  await db().gold.create({
    data: { ...common, name: "frozen", kind: "frozen", scores: { create: await loadGoldScores(first!) } },
  });
  const { id } = await db().participant.findFirstOrThrow({ where: { studyId: studyIds[0] } });
  await db().gold.create({ data: { ...common, name: "ruled", rule: { leftOut: [id], leastRho: null } } });
}
