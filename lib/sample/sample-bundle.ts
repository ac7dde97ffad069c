import { type Bundle, emptyBundle, type JudgementRecord } from "@/lib/formats/bundle";
import type { Scale } from "@/lib/semantics/vocabulary";
import { Random } from "@/lib/stats/random";
import { simulateRater } from "@/lib/stats/simulated-rater";
import { SAMPLE_COMPOUNDS } from "./sample-compounds";
import { CONSTITUENT_DEFINITIONS } from "./sample-constituents";

const RATERS = 15;
const SCALE: Scale = { min: 0, max: 5 };
const at = "the sample";

export function sampleBundle(): Bundle {
  const random = new Random(1);
  const judgements = Array.from({ length: RATERS }, (_, number) => {
    const rate = simulateRater(SCALE, random);
    const rater = `simulated rater ${number + 1}`;
    return SAMPLE_COMPOUNDS.flatMap(([compound, , modifierScore, headScore]): JudgementRecord[] => [
      { at, subject: { compound }, aspect: "modifier", rater, value: rate(modifierScore) },
      { at, subject: { compound }, aspect: "head", rater, value: rate(headScore) },
    ]);
  }).flat();
  const definitions = [
    ...SAMPLE_COMPOUNDS.map(([compound, , , , text]) => [compound, text] as const),
    ...Object.entries(CONSTITUENT_DEFINITIONS),
  ];

  return {
    ...emptyBundle(),
    compounds: SAMPLE_COMPOUNDS.map(([compound, category]) => {
      const [modifier, head] = compound.split(" ") as [string, string];
      return { at, compound, modifier, head, category, frequency: null, example: null };
    }),
    definitions: definitions.map(([term, text]) => ({
      at,
      term,
      position: 0,
      text,
      source: "model-written for the sample",
    })),
    ratingSets: [
      {
        name: "Simulated raters",
        question: "compositionality",
        scale: SCALE,
        source: "simulated",
        judgements,
      },
    ],
  };
}
