import type { JointEncoder, OnDownload } from "../../back-ends";
import { fetchModel, type ModelFiles } from "../../model-files";
import type { Size } from "../../pixels/resample";
import { Graph } from "../graph";
import { linear } from "../graph-layers";
import { loadOnBestDevice } from "../load-on-device";
import { openSession } from "../session";
import type { ExecutionTarget } from "../target";
import { openWeights } from "../weights";
import { BLOCKS, describeTower } from "./blocks";
import { type ModelConfig, readConfig } from "./model-config";
import { packedTexts, packTexts } from "./packed-texts";
import { inPictureRuns, PICTURES_A_CALL } from "./picture-runs";
import { rowsOf } from "./pool";
import { readPreprocessing } from "./preprocessing";
import { evenSequences } from "./sequences";
import { embedTokens } from "./text-tower";
import { loadTokenizer } from "./tokenizer";
import { prefixOf, transformer } from "./transformer";
import { embedPatches, VIT_PATCHES } from "./vision-tower";

/** The mean over all tokens of what the first multimodal block puts out, as in ComposiGen. */
export async function loadFlava(model: string, onDownload: OnDownload): Promise<JointEncoder> {
  const files = await fetchModel(model, "flava", onDownload, (small) => readConfig(small, ["flava"]));
  return loadOnBestDevice(files, (target) => openFlava(files, target));
}

async function openFlava(
  files: ModelFiles,
  target: ExecutionTarget,
): Promise<Omit<JointEncoder, "revision" | "device">> {
  const preprocessing = await readPreprocessing(files, "flava");
  const graph = new Graph(await openWeights(files), target);
  const { mostTokens } = buildForOnePair(graph, await readConfig(files, ["flava"]), preprocessing);
  const tokenize = await loadTokenizer(files, mostTokens);
  const session = await openSession({ ...files, graph: graph.build() });
  return {
    batchSize: PICTURES_A_CALL[target.device],
    embedPairs(pairs) {
      const pictures = pairs.map(({ picture }) => picture);
      return inPictureRuns(pictures, preprocessing, { usual: 1 }, async (pixels, index) =>
        rowsOf((await session.run({ pixels, ...packTexts([tokenize(pairs[index]!.text)]) })).vectors!),
      );
    },
  };
}

function buildForOnePair(graph: Graph, config: ModelConfig, size: Size): { mostTokens: number } {
  const prefix = prefixOf(graph, "image_to_mm_projection.weight");
  const image = describeTower(BLOCKS.vit, `${prefix}image_model.`, config.image_config ?? {});
  const text = describeTower(BLOCKS.vit, `${prefix}text_model.`, config.text_config ?? {});
  const joint = describeTower(BLOCKS.vit, `${prefix}multimodal_model.`, config.multimodal_config ?? {});

  const patches = embedPatches(graph, size, image.prefix, VIT_PATCHES);
  const picture = evenSequences(graph, patches.length, patches.width);
  const texts = packedTexts(graph);
  const tokens = embedTokens(graph, texts, text);
  // Going through the batch drops a spare row.
  const words = graph.op("Flatten", [texts.toBatch(transformer(graph, tokens.rows, text, texts, false))], {
    axis: 2,
  });
  // Each tower's last block is taken without the layer norm that follows it.
  const parts = [
    linear(
      graph,
      transformer(graph, picture.toRows(patches.batch), image, picture, false),
      `${prefix}image_to_mm_projection`,
    ),
    linear(graph, words, `${prefix}text_to_mm_projection`),
  ];
  const width = graph.shapeOf(`${prefix}image_to_mm_projection.weight`)[0]!;
  const classToken = `${joint.prefix}cls_token`;
  if (graph.has(classToken)) parts.unshift(graph.reshape(graph.weight(classToken), [1, width]));

  const together = graph.op("Concat", parts, { axis: 0 });
  const rows = transformer(graph, together, { ...joint, depth: 1 }, evenSequences(graph, -1, width), false);
  graph.output("vectors", graph.op("ReduceMean", [rows, graph.ints([0])]));
  return tokens;
}
