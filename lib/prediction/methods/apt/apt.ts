import { loadPathCounts, type PathOptions, queuePathCounts } from "@/lib/corpora/apt/path-counts";
import { corpusDetails, getReading, type Reading, readsCorpus } from "@/lib/corpora/corpus-method";
import type { ListedCompound } from "@/lib/datasets/list-compounds";
import { LabError } from "@/lib/errors";
import { SEED } from "@/lib/evaluation/correlate";
import { aptCosine } from "@/lib/semantics/apt/apt";
import { NOUN } from "@/lib/semantics/apt/counts";
import { MOST_DIMENSIONS, toDenseVectors } from "@/lib/semantics/apt/dense-vectors";
import { MODIFYING_RELATIONS } from "@/lib/semantics/apt/relations";
import { scorePhrases } from "@/lib/semantics/apt/score-phrases";
import { AptSpace } from "@/lib/semantics/apt/space";
import { COMPOUND_ASPECTS, type CompoundAspect } from "@/lib/semantics/vocabulary";
import { storeComposedFeatures } from "../../composed-features";
import { defineMethod, type Missing } from "../../method";
import { termIdOf, type TermRole } from "../../vector-space";
import {
  type AptParameters,
  aptParameters,
  backsOff,
  givenWeights,
  TABLE_3,
  thresholdsFor,
} from "./parameters";
import { findTerms } from "./terms";
import { describeTuning, loadPhraseRatings } from "./tuning";

const corpusSteps = readsCorpus({ parse: true });
const NOTHING_COMPOSED = { missing: "Composition leaves no feature, as when the constituents share none." };
const DEPARTURES = [
  "A constituent's uses as a name are left out, unless it is too rare without them.",
  "Folds keep compounds with the same head together.",
  "Compose-first takes its column totals from counts, where the authors' code sums probabilities.",
];
const BACK_OFF = "Back-off: each word of a tree also counts as a feature without its path.";

export const apt = defineMethod({
  name: "apt",
  summary:
    "Anchored Packed Trees (Weeds et al. 2017): the cosine between a compound's dependency contexts in a parsed corpus and those composed from its constituents.",
  parameters: aptParameters,
  presets: { "table-3": TABLE_3 },
  gridColumns: ["alpha", "compose"],
  ...corpusSteps,

  async check(dataset, parameters) {
    const { order, cosineOrder } = parameters;
    if (cosineOrder > order)
      throw new LabError(
        "invalid",
        `The order in the cosine cannot be above the order of the trees, ${order}.`,
      );
    if (order === 1 && givenWeights(parameters).q !== 0)
      throw new LabError("invalid", "Offsetting needs an order of 2 or more. Raise it, or choose unaligned.");
    await corpusSteps.check(dataset, parameters);
    await loadPhraseRatings(dataset, parameters);
  },

  async prepare(tx, dataset, parameters) {
    const reading = await getReading(dataset, parameters, tx);
    return queuePathCounts(tx, reading.corpus, pathOptionsOf(reading, parameters));
  },

  readInputs: async (dataset, parameters) => ({
    corpus: await corpusSteps.readInputs(dataset, parameters),
    ratings: await loadPhraseRatings(dataset, parameters),
  }),

  async run({ dataset, compounds, report }, parameters, { ratings }) {
    report("Reading the counts", 0);
    const reading = await getReading(dataset, parameters);
    const { corpus, rules } = reading;
    const options = pathOptionsOf(reading, parameters);
    const { minCount, minFeatureCount } = thresholdsFor(corpus.tokens!, parameters);
    const { alpha, shift, merge, compose } = parameters;
    const space = new AptSpace(await loadPathCounts(corpus, options), { ...options, alpha, shift });
    const given = givenWeights(parameters);
    if (given.q !== 0 && space.relationOfClass(NOUN) === undefined)
      throw new LabError(
        "invalid",
        `No noun in this corpus modifies another by ${options.relations.join(", ")}. Give the modifier's relation in its labels, or choose unaligned.`,
      );

    const { anchors, trees, rarityOf } = findTerms(space, compounds, rules, minCount);
    const lackOf = (compound: ListedCompound, aspect: CompoundAspect): Missing | undefined => {
      const roles: TermRole[] = aspect === "phrase" ? ["compound", "modifier", "head"] : ["compound", aspect];
      const rarity = roles.map((role) => rarityOf(role, termIdOf(compound, role))).find(Boolean);
      const empty = roles.find((role) => !trees.has(termIdOf(compound, role)));
      return rarity ?? (empty && { missing: `The ${empty} has no context more often than by chance.` });
    };

    const means = new Map(ratings?.means);
    const attested = compounds.filter((compound) => !lackOf(compound, "phrase"));
    const { scored, tuning } = scorePhrases(
      space,
      attested.map(({ id, termId, modifierId, headId }) => ({
        compound: anchors.get(termId)!,
        modifier: anchors.get(modifierId)!,
        head: anchors.get(headId)!,
        family: headId,
        rating: means.get(id),
      })),
      { merge, compose, shift, given, seed: SEED },
      (share) => report("Composing", share),
    );
    const phrases = new Map(attested.map(({ id }, index) => [id, scored[index]!]));
    const vectors = toDenseVectors([...trees.values()]);
    const { caveat, fittedOn, details } = await describeTuning(dataset, parameters, ratings, tuning);

    return {
      aspects: COMPOUND_ASPECTS,
      score: (compound, aspect) =>
        lackOf(compound, aspect) ??
        (aspect === "phrase"
          ? (phrases.get(compound.id)!.score ?? NOTHING_COMPOSED)
          : aptCosine(trees.get(compound.termId)!, trees.get(termIdOf(compound, aspect))!)!),
      vectors: new Map([...trees.keys()].map((termId, index) => [termId, vectors[index]!])),
      provenance: {
        caveat,
        fittedOn,
        departures: options.backOff ? [BACK_OFF, ...DEPARTURES] : DEPARTURES,
        details: {
          ...corpusDetails(corpus),
          "minimum count": minCount,
          "minimum feature count": minFeatureCount,
          vectors:
            trees.size <= MOST_DIMENSIONS ? "Exact cosines" : `Hashed to ${MOST_DIMENSIONS} dimensions`,
          ...details,
        },
      },
      publish: (tx, runId) => storeComposedFeatures(tx, runId, phrases, merge),
    };
  },
});

function pathOptionsOf({ corpus, rules }: Reading, parameters: AptParameters): PathOptions {
  const { order, cosineOrder, relation } = parameters;
  const { minFeatureCount } = thresholdsFor(corpus.tokens!, parameters);
  const relations = relation === undefined ? MODIFYING_RELATIONS : [relation];
  const backOff = backsOff(corpus.tokens!, parameters);
  return { rules, order, cosineOrder, relations, minFeatureCount, backOff };
}
