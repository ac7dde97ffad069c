// onnxruntime-node copies every input to the GPU and every output back, so a key-value cache cannot stay on the
// device between runs. This graph therefore reads the prompts and samples the replies in one run, in an ONNX Loop.
import type { Graph, TypedValue, Value } from "../graph";
import { embedding, linear } from "../graph-layers";
import type { ChatConfig, DecoderConfig } from "./config";
import { embedInputTokens, getHeadName, writeLayers, writeLogits } from "./decoder-layers";
import { writeSampling } from "./sampling-graph";

interface Rotation {
  cos: Value;
  sin: Value;
}

/**
 * The prefill computes a whole token tree, and gives `logits` for `logitRows`. The loop continues each sequence in
 * `promptRows` from its `lastIds`, and gives `sampledIds` as steps × sequences. See `GpuDecoder` for the inputs.
 */
export function writeGpuDecoder(
  graph: Graph,
  config: ChatConfig,
  isStopToken: (id: number) => boolean,
): void {
  const rotation = createRotationTables(graph, config.decoder);
  const cache = writePrefill(graph, config, rotation);
  graph.output("sampledIds", writeSamplingLoop(graph, config.decoder, rotation, cache, isStopToken), "int32");
}

function createRotationTables(graph: Graph, { contextTokens, frequencies }: DecoderConfig): Rotation {
  const dims = [contextTokens, frequencies.length];
  const angles = Array.from({ length: contextTokens }, (_, position) =>
    frequencies.map((frequency) => position * frequency),
  ).flat();
  const createTable = (compute: (angle: number) => number): Value =>
    graph.fromFloat32(graph.floats(angles.map(compute), dims));
  return { cos: createTable(Math.cos), sin: createTable(Math.sin) };
}

/** Returns each layer's keys and values as sequences × groups × length × headWidth. */
function writePrefill(graph: Graph, config: ChatConfig, rotation: Rotation): Value[] {
  const { decoder } = config;
  const positions = graph.input("positions", "int64", [1, "tokens"]);
  const promptRows = graph.input("promptRows", "int32", ["sequences", "length"]);
  // In depth-first order a token's descendants are an interval, so the host need not write tokens × tokens values.
  const preorder = graph.input("preorder", "int32", ["tokens"]);
  const subtreeEnds = graph.input("subtreeEnds", "int32", ["tokens"]);
  const queryOrder = graph.reshape(preorder, [1, 1, -1, 1]);
  const isAncestor = graph.op("And", [
    graph.op("GreaterOrEqual", [queryOrder, preorder]),
    graph.op("Less", [queryOrder, subtreeEnds]),
  ]);
  const bias = toAttentionBias(graph, isAncestor);

  const cache: Value[] = [];
  const rows = writeLayers(graph, embedInputTokens(graph, config), decoder, (input, name) => {
    const [queries, keys, values] = projectHeads(graph, input, name, [1, -1], positions, rotation, decoder);
    for (const part of [keys, values]) {
      const byHead = graph.reshape(part, [-1, decoder.groups, decoder.headWidth]);
      cache.push(graph.op("Transpose", [graph.op("Gather", [byHead, promptRows])], { perm: [0, 2, 1, 3] }));
    }
    const attended = graph.op("Attention", [queries, keys, values, bias], getHeadCounts(decoder));
    return projectOutput(graph, attended, name);
  });
  const selected = graph.op("Gather", [rows, graph.input("logitRows", "int32", ["logitRows"])]);
  graph.output("logits", writeLogits(graph, selected, decoder));
  return cache;
}

function writeSamplingLoop(
  graph: Graph,
  config: DecoderConfig,
  rotation: Rotation,
  promptCache: Value[],
  isStopToken: (id: number) => boolean,
): Value {
  const vocabularySize = graph.shapeOf(`${getHeadName(graph, config)}.weight`)[0]!;
  const column = ["sequences", 1];
  const draws = graph.rawInput("draws", "float32", ["steps", ...column]);
  const inverseTemperatures = graph.rawInput("inverseTemperatures", "float32", column);
  const minActiveCount = graph.rawInput("minActiveCount", "float32", []);
  const isPrompt = graph.cast(graph.input("promptMask", "int32", ["sequences", 1, 1, "length"]), "bool");
  const promptBias = toAttentionBias(graph, isPrompt);
  const newTokenBias = graph.op("Mul", [
    graph.slice(promptBias, 3, 0, 1),
    graph.fromFloat32(graph.floats(0)),
  ]);
  const initialState: TypedValue[] = [
    { value: graph.input("lastIds", "int32", ["sequences"]), type: "int32" },
    { value: graph.input("lastPositions", "int64", column), type: "int64" },
    { value: graph.rawInput("remainingCounts", "float32", column), type: "float32" },
    ...[promptBias, ...promptCache].map((value) => ({ value, type: graph.floatType })),
  ];

  return graph.loop(graph.input("stepCount", "int64", []), initialState, (step, state) => {
    const [ids, positions, remainingCounts, pastBias, ...past] = state as [
      Value,
      Value,
      Value,
      Value,
      ...Value[],
    ];
    const bias = graph.op("Concat", [pastBias, newTokenBias], { axis: 3 });
    const present: Value[] = [];
    const embedded = embedding(graph, ids, `${config.prefix}.embed_tokens`);
    const rows = writeLayers(graph, embedded, config, (input, name, layer) => {
      const heads = projectHeads(graph, input, name, [-1, 1], positions, rotation, config);
      const inputs = [...heads, bias, ...past.slice(2 * layer, 2 * layer + 2)];
      const [attended, ...cache] = graph.opWithOutputs(3, "Attention", inputs, getHeadCounts(config));
      present.push(...cache);
      return projectOutput(graph, attended!, name);
    });
    const logits = graph.toFloat32(writeLogits(graph, rows, config));
    const draw = graph.op("Gather", [draws, step]);
    const sampled = writeSampling(graph, logits, vocabularySize, inverseTemperatures, draw);

    // The last entry is for `INVALID_TOKEN`, as a negative index counts from the end.
    const continues = Array.from({ length: vocabularySize + 1 }, (_, id) =>
      Number(id < vocabularySize && !isStopToken(id)),
    );
    const nextCounts = graph.op("Mul", [
      graph.op("Relu", [graph.op("Sub", [remainingCounts, graph.floats(1)])]),
      graph.op("Gather", [graph.floats(continues), sampled]),
    ]);
    const isActive = graph.op("Sign", [nextCounts]);
    const activeCount = graph.op("ReduceSum", [isActive], { keepdims: 0 });
    return {
      condition: graph.op("GreaterOrEqual", [activeCount, minActiveCount]),
      // A finished sequence stays in the batch. Its position stops, so that it cannot pass the end of `rotation`.
      state: [
        graph.reshape(sampled, [-1]),
        graph.op("Add", [positions, graph.cast(isActive, "int64")]),
        nextCounts,
        bias,
        ...present,
      ],
      result: { value: sampled, type: "int32" },
    };
  });
}

/** Queries, keys and values as `batchShape` × width, the first two with rotary positions. */
function projectHeads(
  graph: Graph,
  rows: Value,
  name: string,
  batchShape: number[],
  positions: Value,
  { cos, sin }: Rotation,
  { heads, groups, headWidth }: DecoderConfig,
): [Value, Value, Value] {
  const project = (part: string, headCount: number): Value =>
    graph.reshape(linear(graph, rows, `${name}.${part}_proj`), [...batchShape, headCount * headWidth]);
  const projectRotated = (part: string, headCount: number): Value =>
    graph.op("RotaryEmbedding", [project(part, headCount), cos, sin, positions], { num_heads: headCount });
  return [projectRotated("q", heads), projectRotated("k", groups), project("v", groups)];
}

function projectOutput(graph: Graph, attended: Value, name: string): Value {
  return linear(graph, graph.op("Flatten", [attended], { axis: 2 }), `${name}.o_proj`);
}

function getHeadCounts({ heads, groups }: DecoderConfig): Record<string, number> {
  return { q_num_heads: heads, kv_num_heads: groups };
}

/** The bias is finite, because a fused kernel would compute NaN for a block of keys that are all -Infinity. */
function toAttentionBias(graph: Graph, isVisible: Value): Value {
  const maskedScore = graph.floatType === "float16" ? -65_504 : -1e30;
  return graph.fromFloat32(graph.op("Where", [isVisible, graph.floats(0), graph.floats(maskedScore)]));
}
