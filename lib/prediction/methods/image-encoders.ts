import { z } from "zod";
import { modelDeparture } from "@/lib/generation/departures";
import { embedPictures } from "@/lib/generation/embed";
import { modelField, WHERE_MODELS_ARE } from "@/lib/generation/model-field";
import { IMAGE_ENCODERS } from "@/lib/generation/settings";
import { loadPictured, provenanceOf, requirePictures, scoreOutcomes } from "../embedding-method";
import { defineMethod, type Method } from "../method";
import { COMPOSITION_PARAMETERS } from "../vector-space";

function imageMethod(name: keyof typeof IMAGE_ENCODERS, architecture: string): Method {
  return defineMethod({
    name,
    summary: `The cosine between ${architecture}'s vectors for the compound's and the constituent's picture.`,
    parameters: z.strictObject({
      model: modelField("image", "Model", WHERE_MODELS_ARE, IMAGE_ENCODERS[name]),
      pooling: z
        .enum(name === "resnet" ? ["mean"] : ["cls", "mean"])
        .default(name === "resnet" ? "mean" : "cls")
        .meta({ title: "Pooling", description: "The class token, or the mean over the picture." }),
      ...COMPOSITION_PARAMETERS,
    }),
    check: requirePictures,
    readsSteps: () => ["pictures"],
    readInputs: async (dataset) =>
      (await loadPictured(dataset)).map(({ termId, blobHash }) => ({ termId, blobHash })),

    async run({ models, report }, { model, pooling, ...composing }, pictures) {
      const encoder = await models.image(model, { pooling });
      const vectors = await embedPictures(
        encoder,
        pooling,
        pictures.map(({ blobHash }) => blobHash),
        (share) => report("Embedding pictures", share),
      );
      const departures = name === "vit" ? await modelDeparture(model, "TorchVision's vit_h_14") : undefined;
      return {
        ...scoreOutcomes(pictures, vectors, composing, "picture"),
        provenance: { ...provenanceOf(encoder), departures },
      };
    },
  });
}

export const IMAGE_METHODS = [
  imageMethod("vit", "ViT"),
  imageMethod("resnet", "ResNet"),
  imageMethod("dinov2", "DINOv2"),
];
