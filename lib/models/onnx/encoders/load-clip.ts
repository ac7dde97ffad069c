import type { DualEncoder, OnDownload } from "../../back-ends";
import { fetchModel, type ModelFiles } from "../../model-files";
import type { Size } from "../../pixels/resample";
import { type BuiltGraph, Graph } from "../graph";
import { embedding, layerNorm, linear } from "../graph-layers";
import { loadOnBestDevice } from "../load-on-device";
import { openSession } from "../session";
import type { ExecutionTarget } from "../target";
import { openWeights } from "../weights";
import { BLOCKS, describeTower } from "./blocks";
import { type ModelConfig, readConfig } from "./model-config";
import { inRunsByLength, packedTexts, packTexts } from "./packed-texts";
import { inPictureRuns, PICTURES_A_CALL, type RunSize } from "./picture-runs";
import { rowsOf } from "./pool";
import { readPreprocessing } from "./preprocessing";
import { loadTokenizer } from "./tokenizer";
import { transformer } from "./transformer";
import { embedPatches, planPictureRuns } from "./vision-tower";

const TEXT_POSITIONS = "text_model.embeddings.position_embedding";

export async function loadClip(model: string, onDownload: OnDownload): Promise<DualEncoder> {
  const files = await fetchModel(model, "clip", onDownload, (small) => readConfig(small, ["clip"]));
  return loadOnBestDevice(files, (target) => openClip(files, target));
}

async function openClip(
  files: ModelFiles,
  target: ExecutionTarget,
): Promise<Omit<DualEncoder, "revision" | "device">> {
  const config = await readConfig(files, ["clip"]);
  const preprocessing = await readPreprocessing(files, "clip");
  const weights = await openWeights(files);
  const textGraph = new Graph(weights, target);
  const tokenize = await loadTokenizer(files, textGraph.shapeOf(`${TEXT_POSITIONS}.weight`)[0]!);
  const text = await openSession({ ...files, graph: buildText(textGraph, config) });
  const { graph, runSize } = await buildVision(new Graph(weights, target), config, preprocessing);
  const vision = await openSession({ ...files, graph });
  return {
    batchSize: PICTURES_A_CALL[target.device],
    embedTexts: (texts) =>
      inRunsByLength(texts.map(tokenize), target, async (batch) =>
        rowsOf((await text.run(packTexts(batch))).vectors!),
      ),
    embedPictures: (pictures) =>
      inPictureRuns(pictures, preprocessing, runSize, async (pixels) =>
        rowsOf((await vision.run({ pixels })).vectors!),
      ),
  };
}

function buildText(graph: Graph, config: ModelConfig): BuiltGraph {
  const tower = describeTower(BLOCKS.clip, "text_model.", { num_attention_heads: 8, ...config.text_config });
  const texts = packedTexts(graph, true);
  const rows = graph.op("Add", [
    embedding(graph, texts.ids, "text_model.embeddings.token_embedding"),
    embedding(graph, texts.places, TEXT_POSITIONS),
  ]);
  const closing = transformer(graph, rows, tower, texts, true);
  const normalised = layerNorm(graph, closing, "text_model.final_layer_norm", tower.epsilon);
  graph.output("vectors", linear(graph, normalised, "text_projection"));
  return graph.build();
}

async function buildVision(
  graph: Graph,
  config: ModelConfig,
  size: Size,
): Promise<{ graph: BuiltGraph; runSize: RunSize }> {
  const whole = describeTower(BLOCKS.clip, "vision_model.", config.vision_config ?? {});
  const tokens = embedPatches(graph, size, "vision_model.embeddings.", {
    projection: "patch_embedding",
    classToken: "class_embedding",
    positions: "position_embedding.weight",
  });
  const { rows, sequences, tower, runSize } = await planPictureRuns(graph, tokens, whole);
  // The checkpoints spell it so.
  const input = layerNorm(graph, rows, "vision_model.pre_layrnorm", tower.epsilon);
  const classToken = transformer(graph, input, tower, sequences, true);
  const normalised = layerNorm(graph, classToken, "vision_model.post_layernorm", tower.epsilon);
  graph.output("vectors", linear(graph, normalised, "visual_projection"));
  return { graph: graph.build(), runSize };
}
