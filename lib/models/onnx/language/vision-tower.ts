import { isFailure, type Outcome, type Picture } from "../../back-ends";
import type { ModelFiles } from "../../model-files";
import { BLOCKS, describeTower } from "../encoders/blocks";
import { inPictureRuns } from "../encoders/picture-runs";
import { readPreprocessing } from "../encoders/preprocessing";
import { evenSequences } from "../encoders/sequences";
import { transformer } from "../encoders/transformer";
import { cutIntoPatches } from "../encoders/vision-tower";
import type { Graph } from "../graph";
import { layerNorm, linear } from "../graph-layers";
import { openSession } from "../session";
import type { VisionConfig } from "./config";

const PREFIX = "model.vision_model.";

/** Gives the vectors that stand for a picture in a prompt. */
export type VisionTower = (picture: Picture) => Promise<Outcome<Float32Array[]>>;

/**
 * Idefics3's vision tower and connector. A picture is squeezed into one tile. Its processor would by
 * default add sixteen enlarged tiles, which help to read small print and take seventeen times as long.
 */
export async function openVisionTower(
  files: ModelFiles,
  graph: Graph,
  config: VisionConfig,
): Promise<VisionTower> {
  const { vision_config: tower, scale_factor: merged } = config;
  const preprocessing = await readPreprocessing(files, "idefics3", { size: tower.image_size });
  const side = tower.image_size / tower.patch_size;
  const tokens = (side / merged) ** 2;

  const { patches, width } = cutIntoPatches(graph, preprocessing, `${PREFIX}embeddings.patch_embedding`);
  const placed = graph.op("Add", [patches, graph.weight(`${PREFIX}embeddings.position_embedding.weight`)]);
  const sequences = evenSequences(graph, side ** 2, width);
  const rows = transformer(
    graph,
    sequences.toRows(placed),
    describeTower(BLOCKS.clip, PREFIX, tower),
    sequences,
    false,
  );
  const normalised = layerNorm(graph, rows, `${PREFIX}post_layernorm`, tower.layer_norm_eps);
  // Each square of `merged` × `merged` patches becomes one token.
  const strips = graph.reshape(normalised, [side / merged, merged, side / merged, merged * width]);
  const squares = graph.reshape(graph.op("Transpose", [strips], { perm: [0, 2, 1, 3] }), [tokens, -1]);
  graph.output("vectors", linear(graph, squares, "model.connector.modality_projection.proj"));
  const session = await openSession({ model: files.model, revision: files.revision, graph: graph.build() });

  return async (picture) => {
    const [outcome] = await inPictureRuns([picture], preprocessing, { usual: 1 }, async (pixels) => [
      (await session.run({ pixels })).vectors!.data as Float32Array,
    ]);
    if (isFailure(outcome)) return outcome;
    const length = outcome!.length / tokens;
    return Array.from({ length: tokens }, (_, token) =>
      outcome!.subarray(token * length, (token + 1) * length),
    );
  };
}
