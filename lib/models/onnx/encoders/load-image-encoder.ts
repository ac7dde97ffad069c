import type { Tensor } from "onnxruntime-node";
import type { ImageEncoder, OnDownload, Picture } from "../../back-ends";
import { fetchModel, type ModelFiles } from "../../model-files";
import type { Size } from "../../pixels/resample";
import { Graph, type Value } from "../graph";
import { layerNorm } from "../graph-layers";
import { loadOnBestDevice } from "../load-on-device";
import { type Feed, openSession } from "../session";
import type { ExecutionTarget } from "../target";
import { openWeights } from "../weights";
import { BLOCKS, describeTower } from "./blocks";
import { openExported } from "./exported";
import { exportedGraphOf, type ModelConfig, readConfig } from "./model-config";
import { inPictureRuns, PICTURES_A_CALL, type RunSize } from "./picture-runs";
import { meanOfRows, rowsOf } from "./pool";
import { readPreprocessing } from "./preprocessing";
import { resnet } from "./resnet";
import { prefixOf, transformer } from "./transformer";
import { embedPatches, pixelInput, planPictureRuns, VIT_PATCHES } from "./vision-tower";

const TYPES = ["vit", "dinov2", "resnet"];
/** For a model that is not cut into tokens here. More would gain no speed. */
const DEFAULT_RUN_SIZES = { cpu: { usual: 4 }, cuda: { usual: 32, usesResizePool: true } };

export interface ImageOptions {
  /** The class token, or the mean of the patches. ResNet has only the mean. */
  pooling: "cls" | "mean";
}

interface Runner {
  runSize: RunSize;
  run: (pixels: Feed) => Promise<Float32Array[]>;
}

export async function loadImageEncoder(
  model: string,
  options: ImageOptions,
  onDownload: OnDownload,
): Promise<ImageEncoder> {
  const files = await fetchModel(model, "image", onDownload, (small) => readConfig(small, TYPES));
  const config = await readConfig(files, TYPES);
  const preprocessing = await readPreprocessing(files, config.model_type);
  return loadOnBestDevice(files, async (target) => {
    const { runSize, run } = await (exportedGraphOf(files)
      ? openExportedImage(files, options, target)
      : openOwnGraph(files, config, preprocessing, options, target));
    return {
      batchSize: PICTURES_A_CALL[target.device],
      embedPictures: (pictures: Picture[]) => inPictureRuns(pictures, preprocessing, runSize, run),
    };
  });
}

async function openOwnGraph(
  files: ModelFiles,
  config: ModelConfig,
  size: Size,
  options: ImageOptions,
  target: ExecutionTarget,
): Promise<Runner> {
  const graph = new Graph(await openWeights(files), target);
  const { vectors, runSize } =
    config.model_type === "resnet"
      ? { vectors: resnet(graph, pixelInput(graph, size), config), runSize: DEFAULT_RUN_SIZES[target.device] }
      : await visionTransformer(graph, config, size, options);
  graph.output("vectors", vectors);
  const session = await openSession({ ...files, graph: graph.build() });
  return {
    runSize,
    run: async (pixels) => rowsOf((await session.run({ pixels })).vectors!),
  };
}

async function visionTransformer(
  graph: Graph,
  config: ModelConfig,
  size: Size,
  { pooling }: ImageOptions,
): Promise<{ vectors: Value; runSize: RunSize }> {
  const prefix = prefixOf(graph, VIT_PATCHES.classToken);
  const whole = describeTower(config.model_type === "vit" ? BLOCKS.vit : BLOCKS.dinov2, prefix, config);
  const tokens = embedPatches(graph, size, prefix, VIT_PATCHES);
  const { rows, sequences, tower, runSize } = await planPictureRuns(graph, tokens, whole);
  const last = transformer(graph, rows, tower, sequences, pooling === "cls");
  const normalised = layerNorm(graph, last, `${prefix}layernorm`, tower.epsilon);
  if (pooling === "cls") return { vectors: normalised, runSize };
  const patches = graph.slice(sequences.toBatch(normalised), 1, 1);
  return { vectors: graph.op("ReduceMean", [patches, graph.ints([1])], { keepdims: 0 }), runSize };
}

async function openExportedImage(
  files: ModelFiles,
  { pooling }: ImageOptions,
  target: ExecutionTarget,
): Promise<Runner> {
  const run = await openExported(files, ["pixel_values"], target);
  return {
    runSize: DEFAULT_RUN_SIZES[target.device],
    run: async (pixels) => poolLastLayer(await run({ pixel_values: pixels }), pooling),
  };
}

/** A transformer gives pictures × tokens × width, and a convolutional network pictures × maps × rows × columns. */
function poolLastLayer(layer: Tensor, pooling: ImageOptions["pooling"]): Float32Array[] {
  const length = layer.dims[1]!;
  return rowsOf(layer).map((values, picture) => {
    if (layer.dims.length === 4) {
      const area = values.length / length;
      const total = (map: number): number =>
        values.subarray(map * area, (map + 1) * area).reduce((a, b) => a + b);
      return Float32Array.from({ length }, (_, map) => total(map) / area);
    }
    const start = picture * length;
    return pooling === "cls"
      ? meanOfRows(layer, start, start + 1)
      : meanOfRows(layer, start + 1, start + length);
  });
}
