import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { InferenceSession, Tensor } from "onnxruntime-node";
import pLimit from "p-limit";
import { LabError, messageOf } from "@/lib/errors";
import { config } from "@/lib/platform/config";
import { sha256 } from "@/lib/platform/tokens";
import type { BuiltGraph } from "./graph";
import { getGpuBudget, memoryBudget } from "./memory-budget";
import { loadRuntime } from "./runtime";
import type { ExecutionTarget } from "./target";

/** A tensor from an earlier run, or plain data whose array type gives its element type. */
export type Feed = Tensor | { data: Float32Array | BigInt64Array | Int32Array | Uint8Array; dims: number[] };

export interface Session {
  readonly inputs: readonly InferenceSession.ValueMetadata[];
  readonly outputNames: readonly string[];
  /** Blocks the event loop while the model runs. */
  run(feeds: Record<string, Feed>, outputs?: string[]): Promise<Record<string, Tensor>>;
  /** A run's milliseconds, without the wait for other jobs' runs. */
  time(feeds: Record<string, Feed>): Promise<number>;
  /** Frees the memory now, for a model that no later job will want. */
  release(): Promise<void>;
}

export interface SessionRequest {
  /** The model's name, for messages. */
  model: string;
  /** With the graph or its path, this decides whether a loaded session can serve again. */
  revision: string;
  /** A graph of ours, or an ONNX file. `bytes` is the size of a file's weights, where they lie beside it. */
  graph: BuiltGraph | { path: string; bytes?: number; target: ExecutionTarget };
  options?: InferenceSession.SessionOptions;
}

type Device = ExecutionTarget["device"];

interface Loaded {
  session: InferenceSession;
  device: Device;
  bytes: number;
}

/** The least recently used comes first. */
const loaded = new Map<string, Loaded>();
/** So that no session is released between being looked up and being run. */
const inTurn = pLimit(1);

/**
 * Opens a graph on its target device. It stays loaded for later jobs until others need that device's
 * memory. The result remains usable even then, and loads the model again.
 */
export async function openSession(request: SessionRequest): Promise<Session> {
  const { Tensor } = await loadRuntime();
  const { revision, graph, options } = request;
  const key = JSON.stringify([
    revision,
    "path" in graph ? graph.path : sha256(graph.onnx),
    graph.target,
    options,
  ]);
  const { session } = await inTurn(() => keepLoaded(key, request));
  const timedRun = (
    feeds: Record<string, Feed>,
    outputs?: string[],
  ): Promise<{ results: Record<string, Tensor>; milliseconds: number }> =>
    inTurn(async () => {
      const tensors = Object.entries(feeds).map(([name, feed]): [string, Tensor] => [
        name,
        "type" in feed ? feed : new Tensor(feed.data as Float32Array, feed.dims),
      ]);
      const current = (await keepLoaded(key, request)).session;
      const started = performance.now();
      const results = await current.run(Object.fromEntries(tensors), outputs ?? current.outputNames);
      return { results, milliseconds: performance.now() - started };
    });
  return {
    inputs: session.inputMetadata,
    outputNames: session.outputNames,
    async run(feeds, outputs) {
      const { results } = await timedRun(feeds, outputs);
      if (graph.target.precision === "fp16") Object.values(results).forEach(assertFinite);
      return results;
    },
    time: async (feeds) => (await timedRun(feeds)).milliseconds,
    release: () => inTurn(() => unload(key)),
  };
}

function assertFinite({ data }: Tensor): void {
  if (!(data instanceof Float32Array)) return;
  for (let index = 0; index < data.length; index++)
    if (!Number.isFinite(data[index])) throw createOverflowError();
}

export function createOverflowError(): LabError {
  return new LabError(
    "unavailable",
    "The model's output is not finite, as happens after an overflow in fp16. Set COMPOUNDLAB_GPU_PRECISION=fp32 on the worker.",
  );
}

export function releaseSessions(): Promise<void> {
  return inTurn(async () => {
    for (const key of loaded.keys()) await unload(key);
  });
}

/** The bytes of each model in memory, from the least recently used. */
export function loadedSizes(): number[] {
  return [...loaded.values()].map(({ bytes }) => bytes);
}

async function keepLoaded(key: string, request: SessionRequest): Promise<Loaded> {
  let entry = loaded.get(key);
  if (!entry) {
    const { graph } = request;
    const { device } = graph.target;
    const bytes = "path" in graph ? (graph.bytes ?? statSync(graph.path).size) : graph.bytes;
    const budget = device === "cuda" ? (await getGpuBudget()).weightBytes : memoryBudget();
    await releaseDownTo(device, budget - bytes);
    entry = { bytes, device, session: await createSession(request) };
  }
  loaded.delete(key);
  loaded.set(key, entry);
  return entry;
}

/** Releases the least recently used sessions on `device` until its weights take at most `maxBytes`. */
async function releaseDownTo(device: Device, maxBytes: number): Promise<void> {
  const entries = [...loaded].filter(([, entry]) => entry.device === device);
  let totalBytes = entries.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  for (const [key, { bytes }] of entries) {
    if (totalBytes <= maxBytes) return;
    await unload(key);
    totalBytes -= bytes;
  }
}

async function unload(key: string): Promise<void> {
  const entry = loaded.get(key);
  loaded.delete(key);
  await entry?.session.release();
}

async function createSession({ model, graph, options }: SessionRequest): Promise<InferenceSession> {
  const { device } = graph.target;
  // onnxruntime-node cannot pass the provider option `use_tf32`, which defaults to on. cuBLAS and cuDNN read this
  // variable once, so the precision is a setting of the process.
  if (device === "cuda" && config().gpuPrecision === "fp32") process.env.NVIDIA_TF32_OVERRIDE = "0";
  const { InferenceSession } = await loadRuntime();
  const settings: InferenceSession.SessionOptions = {
    executionProviders: [device],
    logSeverityLevel: 3,
    // Left to itself, onnxruntime counts the machine's cores and not those that a container may use.
    intraOpNumThreads: availableParallelism(),
    // Planning memory for each shape of input gains our graphs no speed, and takes it a second time.
    enableMemPattern: "path" in graph,
    ...options,
    extra: {
      ...options?.extra,
      session: {
        // Threads that wait by spinning after a run would take the cores from decoding the next pictures.
        force_spinning_stop: "1",
        ...("onnx" in graph && { model_external_initializers_file_folder_path: graph.weightsRoot }),
        ...(options?.extra?.session as object | undefined),
      },
    },
  };
  try {
    return await ("path" in graph
      ? InferenceSession.create(graph.path, settings)
      : InferenceSession.create(graph.onnx, settings));
  } catch (error) {
    throw new LabError("unavailable", `Could not load the model ${model}: ${messageOf(error)}`);
  }
}
