import type { Tensor } from "onnxruntime-node";
import type { OnDownload, PieceEncoder } from "../../back-ends";
import { fetchModel, type ModelFiles } from "../../model-files";
import { Graph } from "../graph";
import { loadOnBestDevice } from "../load-on-device";
import { openSession } from "../session";
import type { ExecutionTarget } from "../target";
import { openWeights } from "../weights";
import { depthOf, describeTower } from "./blocks";
import { openExported } from "./exported";
import { exportedGraphOf, type ModelConfig, readConfig, refuseModel } from "./model-config";
import { inRunsByLength, int64Feed, packedTexts, packTexts, TOKENS_A_RUN } from "./packed-texts";
import { meanOfRows, rowsOf } from "./pool";
import { attentionBias, embedTokens, TEXT_ARCHITECTURES, WORD_EMBEDDINGS } from "./text-tower";
import { tileIfFaster } from "./tiling";
import { loadTokenizer } from "./tokenizer";
import { prefixOf, transformer } from "./transformer";

const BATCH_SIZES = { cpu: 256, cuda: 2048 };

export interface TextOptions {
  /** 0 is the embeddings. Absent, it is the last. */
  layer?: number;
  /** The mean includes the opening and closing tokens, as sentence encoders are trained. */
  pooling: "mean" | "cls";
}

interface Runner {
  mostTokens: number;
  run: (texts: number[][]) => Promise<TokenRows[]>;
  /** Pools on the device, which returns one row for each text instead of one for each token. */
  runPooled?: (texts: number[][]) => Promise<Float32Array[]>;
}

/** Where a text's tokens lie in a batch's rows. With `cls` pooling, only the first counts. */
interface TokenRows {
  rows: Tensor;
  start: number;
  length: number;
}

export async function loadTextEncoder(
  model: string,
  options: TextOptions,
  onDownload: OnDownload,
): Promise<PieceEncoder> {
  const files = await fetchModel(model, "text", onDownload, (small) => checkedConfig(small, options));
  return loadOnBestDevice(files, (target) => openTextEncoder(files, options, target));
}

async function openTextEncoder(
  files: ModelFiles,
  options: TextOptions,
  target: ExecutionTarget,
): Promise<Omit<PieceEncoder, "revision" | "device">> {
  const open = exportedGraphOf(files) ? openExportedText : openOwnGraph;
  const { mostTokens, run, runPooled } = await open(
    files,
    await checkedConfig(files, options),
    options,
    target,
  );
  const tokenize = await loadTokenizer(files, mostTokens);
  const poolOnHost = async (batch: number[][]): Promise<Float32Array[]> =>
    (await run(batch)).map(({ rows, start, length }) => meanOfRows(rows, start, start + length));
  return {
    batchSize: BATCH_SIZES[target.device],
    embedTexts: (texts) => inRunsByLength(texts.map(tokenize), target, runPooled ?? poolOnHost),
    async embedPieces(texts) {
      if (options.pooling === "cls") throw new Error("An encoder that pools by cls keeps no other token.");
      const upTo = (pieces: string[], count: number): number[] =>
        tokenize(pieces.slice(0, count).filter(Boolean).join(" "));
      const located = await inRunsByLength(
        texts.map((pieces) => upTo(pieces, pieces.length)),
        target,
        run,
      );
      return located.map(({ rows, start }, text) => {
        // The tokenizer gives no offsets, but no token spans a space. Each count leaves out the closing token.
        const ends = texts[text]!.map((_, piece, pieces) => start + upTo(pieces, piece + 1).length - 1);
        return ends.map((end, piece) => meanOfRows(rows, ends[piece - 1] ?? start + 1, end));
      });
    },
  };
}

async function checkedConfig(files: ModelFiles, { layer }: TextOptions): Promise<ModelConfig> {
  const config = await readConfig(files, Object.keys(TEXT_ARCHITECTURES));
  const depth = depthOf(config);
  if (exportedGraphOf(files)) {
    if (layer !== undefined && layer !== depth)
      refuseModel(
        files.model,
        `an ONNX model gives only its last layer. For layer ${layer}, name one in safetensors`,
      );
  } else if (config.is_decoder || (config.position_embedding_type ?? "absolute") !== "absolute") {
    refuseModel(files.model, "it is a decoder or has relative positions. Export it to ONNX with Optimum");
  } else if (layer !== undefined && !(Number.isInteger(layer) && layer >= 0 && layer <= depth)) {
    refuseModel(files.model, `it has no layer ${layer}. Choose from 0, the embeddings, to ${depth}`);
  }
  return config;
}

function firstPositionOf(config: ModelConfig): number {
  return TEXT_ARCHITECTURES[config.model_type]?.countsFromPadding ? (config.pad_token_id ?? 1) + 1 : 0;
}

async function openOwnGraph(
  files: ModelFiles,
  config: ModelConfig,
  { layer, pooling }: TextOptions,
  target: ExecutionTarget,
): Promise<Runner> {
  const graph = new Graph(await openWeights(files), target);
  const { block } = TEXT_ARCHITECTURES[config.model_type]!;
  const whole = describeTower(block, prefixOf(graph, `${WORD_EMBEDDINGS}.weight`), config);
  const tower = await tileIfFaster(graph, { ...whole, depth: layer ?? whole.depth }, TOKENS_A_RUN.cpu);
  const texts = packedTexts(graph);
  const { rows, mostTokens } = embedTokens(graph, texts, tower, firstPositionOf(config));
  const bias = attentionBias(graph, texts, tower, mostTokens);
  const lastLayer = transformer(graph, rows, tower, { ...texts, bias }, pooling === "cls");
  graph.output("rows", lastLayer);
  const poolsOnDevice = target.device === "cuda" && pooling === "mean";
  if (poolsOnDevice) graph.output("means", texts.computeMeans(lastLayer));
  const session = await openSession({ ...files, graph: graph.build() });
  return {
    mostTokens,
    runPooled: poolsOnDevice
      ? async (batch) => rowsOf((await session.run(packTexts(batch), ["means"])).means!)
      : undefined,
    async run(batch) {
      const rows = (await session.run(packTexts(batch), ["rows"])).rows!;
      let end = 0;
      return batch.map((ids) => {
        const length = pooling === "cls" ? 1 : ids.length;
        return { rows, start: (end += length) - length, length };
      });
    },
  };
}

async function openExportedText(
  files: ModelFiles,
  config: ModelConfig,
  { pooling }: TextOptions,
  target: ExecutionTarget,
): Promise<Runner> {
  const run = await openExported(files, ["input_ids", "attention_mask", "token_type_ids"], target);
  return {
    mostTokens: (config.max_position_embeddings ?? 512) - firstPositionOf(config),
    async run(batch) {
      const longest = Math.max(...batch.map(({ length }) => length));
      const padded = (fill: (id: number | undefined) => number): ReturnType<typeof int64Feed> =>
        int64Feed(
          batch.flatMap((ids) => Array.from({ length: longest }, (_, place) => fill(ids[place]))),
          [batch.length, longest],
        );
      const result = await run({
        input_ids: padded((id) => id ?? config.pad_token_id ?? 0),
        attention_mask: padded((id) => Number(id !== undefined)),
        token_type_ids: padded(() => 0),
      });
      return batch.map(({ length }, text) => ({
        rows: result,
        start: text * longest,
        length: pooling === "cls" ? 1 : length,
      }));
    },
  };
}
