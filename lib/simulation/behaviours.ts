import type { Scale } from "@/lib/semantics/vocabulary";
import type { Random } from "@/lib/stats/random";
import { simulateRater } from "@/lib/stats/simulated-rater";

/** How one simulated annotator deals with a questionnaire. */
export interface Behaviour {
  rate(trueScore: number): number;
  answerCheck(target: number): number;
  readsInstructions: boolean;
  /** Their time on a screen, as a share of what the study plans for. */
  pace: number;
  /** How many of the screens they answer before they leave. */
  stamina(screens: number): number;
}

const anyPoint = ({ min, max }: Scale, random: Random): number => min + random.below(max - min + 1);

function honest(scale: Scale, random: Random): Behaviour {
  return {
    rate: simulateRater(scale, random),
    answerCheck: (target) => target,
    readsInstructions: true,
    pace: 0.6 + 0.8 * random.uniform(),
    stamina: (screens) => screens,
  };
}

export const BEHAVIOURS = {
  honest,
  careless: (scale, random) => ({
    ...honest(scale, random),
    rate: () => anyPoint(scale, random),
    answerCheck: (target) => (target === scale.min ? scale.max : target - 1),
    readsInstructions: false,
    pace: 0.1,
  }),
  // The checks do not catch these, so they are what the review screen is for.
  straightLining(scale, random) {
    const point = anyPoint(scale, random);
    return { ...honest(scale, random), rate: () => point, pace: 0.2 };
  },
  vanishing: (scale, random) => ({ ...honest(scale, random), stamina: (screens) => random.below(screens) }),
} satisfies Record<string, (scale: Scale, random: Random) => Behaviour>;

export type Kind = keyof typeof BEHAVIOURS;
export const KINDS = Object.keys(BEHAVIOURS) as Kind[];
