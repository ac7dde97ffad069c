// The predictions that follow generation, and what each needs.
import { CLIP_SCORE, type ImageMetric, VQA_SCORE } from "@/lib/semantics/vocabulary";
import { hasScoredSweep, type HeldTerm, pictureOf } from "./materials";
import type { Settings } from "./settings";

export interface Material {
  /** The step that makes it. */
  step: string;
  lacking: string;
  isIn: (term: HeldTerm) => boolean;
}

export interface PlannedRun {
  /** Also its label, unless a different run has that. */
  name: string;
  method: string;
  parameters: Record<string, unknown>;
  materials?: Material[];
  /** For each parameter that names a run, the planned run that it stands for. */
  runs?: Record<string, string>;
}

const DEFINITIONS: Material = {
  step: "definitions",
  lacking: "There are no definitions.",
  isIn: ({ definitions }) => definitions.length > 0,
};
const PICTURES: Material = {
  step: "pictures",
  lacking: "There are no pictures. Uploaded ones serve too.",
  isIn: (term) => pictureOf(term) !== undefined,
};
const scoredSweeps = (metric: ImageMetric, step: string): Material => ({
  step,
  lacking: "There are no scored sweeps.",
  isIn: (term) => hasScoredSweep(term, metric),
});

export function plannedRuns(settings: Settings): PlannedRun[] {
  const run = (method: string, parameters: object, materials?: Material[]): PlannedRun => ({
    ...{ name: method, method, materials },
    parameters: { ...parameters },
  });
  const fused = { runs: { text: "definition-similarity", image: "vit" } };
  const single = [
    run("constituent-mention", {}, [DEFINITIONS]),
    run("definition-overlap", {}, [DEFINITIONS]),
    run("definition-similarity", { model: settings.textModel }, [DEFINITIONS]),
    run("bert", { model: settings.textModel }),
    run("vit", { model: settings.vitModel }, [PICTURES]),
    run("resnet", { model: settings.resnetModel }, [PICTURES]),
    run("dinov2", { model: settings.dinov2Model }, [PICTURES]),
    run("clip", { model: settings.clipModel }, [DEFINITIONS, PICTURES]),
    run("flava", { model: settings.flavaModel }, [DEFINITIONS, PICTURES]),
    { ...run("early-fusion", {}), ...fused },
    { ...run("late-fusion", {}), ...fused },
    run("denoising", { score: VQA_SCORE }, [scoredSweeps(VQA_SCORE, "vqa")]),
    {
      ...run("denoising", { score: CLIP_SCORE }, [scoredSweeps(CLIP_SCORE, "clip-score")]),
      name: "denoising-clip",
    },
    run("llm-rating", { model: settings.chatModel }),
  ];
  // Generation makes fuller definitions than a gloss, and runs of its own from the pictures.
  const recommended = run("recommended", { model: settings.textModel, skip: "gloss,pictures" });
  return [...single, recommended];
}
