import { LabError } from "@/lib/errors";
import { formatBytes } from "@/lib/wording";
import type { Reply } from "../../back-ends";
import type { ModelFiles } from "../../model-files";
import type { Graph } from "../graph";
import { getGpuBudget, machineMemory } from "../memory-budget";
import { openSession, type Session } from "../session";
import type { ChatTokenizer } from "./chat-tokenizer";
import { CACHE_TOKENS, type ChatConfig } from "./config";
import { CpuDecoder } from "./cpu-decoder";
import { writeDecoder } from "./decoder-graph";
import { generate, type SamplingJob } from "./generate";
import { generateOnGpu } from "./generate-on-gpu";
import { GpuDecoder } from "./gpu-decoder";
import { writeGpuDecoder } from "./gpu-decoder-graph";
import { TokenTree } from "./token-tree";

/** The loop holds the prompts' cache and those of two steps, and onnxruntime's arena is never fully used. */
const CACHE_COPY_COUNT = 4;

export interface Decoder {
  tree: TokenTree;
  generateReplies: (jobs: SamplingJob[]) => Promise<Reply[]>;
}

/** Writes the decoder for the target of the empty `graph`, and loads it. */
export async function openDecoder(
  files: ModelFiles,
  graph: Graph,
  config: ChatConfig,
  tokenizer: ChatTokenizer,
): Promise<Decoder> {
  if (graph.target.device === "cpu") {
    writeDecoder(graph, config);
    const tree = new TokenTree(new CpuDecoder(await loadGraph(files, graph), config));
    return { tree, generateReplies: (jobs) => generate(tree, tokenizer, jobs) };
  }
  const { layers, groups, headWidth } = config.decoder;
  const bytesPerToken = 2 * layers * groups * headWidth * graph.floatBytes;
  const cacheTokenCount = (await getGpuBudget()).workspaceBytes / (CACHE_COPY_COUNT * bytesPerToken);
  writeGpuDecoder(graph, config, (id) => tokenizer.endsReply(id));
  const decoder = new GpuDecoder(await loadGraph(files, graph), config, CACHE_TOKENS);
  return {
    tree: new TokenTree(decoder),
    generateReplies: (jobs) => generateOnGpu(decoder, tokenizer, jobs, cacheTokenCount),
  };
}

function loadGraph({ model, revision }: ModelFiles, graph: Graph): Promise<Session> {
  const built = graph.build();
  // The system would otherwise kill the worker. Weights for a GPU are converted in host memory too.
  if (built.bytes > machineMemory())
    throw new LabError(
      "unavailable",
      `${model} needs ${formatBytes(built.bytes)} of memory, which is more than this machine has. Choose a smaller model, or one on a server.`,
    );
  return openSession({ model, revision, graph: built });
}
