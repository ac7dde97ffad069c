import { parse, relative } from "node:path";
import { LabError } from "@/lib/errors";
import {
  type Attribute,
  describeAttribute,
  describeExternalData,
  describeValue,
  type Dimensions,
  ELEMENT_TYPES,
  type ElementType,
  encodeModel,
} from "./graph-format";
import { CPU_TARGET, type ExecutionTarget } from "./target";
import type { StoredTensor, Weights } from "./weights";

/** The name of a tensor in the graph. The empty name leaves out an optional input. */
export type Value = string;
export type Attributes = Record<string, Attribute>;

export interface BuiltGraph {
  onnx: Uint8Array;
  /** The folder from which the graph names its weight files. */
  weightsRoot: string;
  /** What the weights take in memory. */
  bytes: number;
  target: ExecutionTarget;
}

/** A value with its element type, which a subgraph must declare for its inputs and outputs. */
export interface TypedValue {
  value: Value;
  type: ElementType;
}

type GraphParts = { name: string } & Record<
  "node" | "initializer" | "input" | "output" | "valueInfo",
  object[]
>;

function createParts(name: string): GraphParts {
  return { name, node: [], initializer: [], input: [], output: [], valueInfo: [] };
}

const STORED_TYPES: Record<string, ElementType> = { F32: "float32", F16: "float16", BF16: "bfloat16" };

/** Writes an ONNX graph (opset 23) whose weights stay in the model's own files. */
export class Graph {
  /** The element type of weights and activations. Graph inputs and outputs are float32 at any precision. */
  readonly floatType: "float32" | "float16";
  readonly floatBytes: number;
  private readonly root = createParts("graph");
  /** The root, or the body of the loop that is being written. */
  private parts = this.root;
  private readonly usedWeights = new Map<string, Value>();
  private weightsRoot = "";
  private weightBytes = 0;
  private count = 0;

  constructor(
    readonly weights: Weights,
    readonly target: ExecutionTarget = CPU_TARGET,
  ) {
    this.floatType = target.precision === "fp16" ? "float16" : "float32";
    this.floatBytes = target.precision === "fp16" ? 2 : 4;
  }

  /** A float32 input is converted to `floatType`. */
  input(name: string, type: ElementType, dimensions: Dimensions): Value {
    this.rawInput(name, type, dimensions);
    return type === "float32" ? this.fromFloat32(name) : name;
  }

  /** An input that keeps its type at any precision. */
  rawInput(name: string, type: ElementType, dimensions?: Dimensions): Value {
    this.parts.input.push(describeValue(name, type, dimensions));
    return name;
  }

  /** A float32 output is converted from `floatType`. */
  output(name: string, value: Value, type: ElementType = "float32"): void {
    const input = [type === "float32" ? this.toFloat32(value) : value];
    this.parts.node.push({ opType: "Identity", input, output: [name] });
    this.parts.output.push(describeValue(name, type));
  }

  fromFloat32(value: Value): Value {
    return this.floatType === "float32" ? value : this.cast(value, this.floatType);
  }

  toFloat32(value: Value): Value {
    return this.floatType === "float32" ? value : this.cast(value, "float32");
  }

  /**
   * An ONNX Loop of at most `maxIterations`, which ends early when `condition` is false. `writeBody` gets the current
   * values of `initialState` and returns the next, in the same order. Returns each iteration's `result`, stacked.
   */
  loop(
    maxIterations: Value,
    initialState: TypedValue[],
    writeBody: (iteration: Value, state: Value[]) => { condition: Value; state: Value[]; result: TypedValue },
  ): Value {
    const [outer, body] = [this.parts, createParts(`body:${this.count++}`)];
    const createName = (): string => `${body.name}:${this.count++}`;
    this.parts = body;
    const iteration = this.rawInput(createName(), "int64", []);
    this.rawInput(createName(), "bool", []);
    const { condition, state, result } = writeBody(
      iteration,
      initialState.map(({ type }) => this.rawInput(createName(), type)),
    );
    const nextState = initialState.map(({ type }, index) => ({ value: state[index]!, type }));
    for (const { value, type } of [{ value: condition, type: "bool" } as const, ...nextState, result])
      body.output.push(describeValue(value, type));
    this.parts = outer;
    const inputs = [
      maxIterations,
      this.constant("bool", Uint8Array.of(1), []),
      ...initialState.map(({ value }) => value),
    ];
    return this.opWithOutputs(initialState.length + 1, "Loop", inputs, { body: { graph: body } }).at(-1)!;
  }

  /** For floats whose shape onnxruntime cannot work out. Sizes of one name must be equal in every run. */
  declareShape(value: Value, dimensions: Dimensions): void {
    this.parts.valueInfo.push(describeValue(value, this.floatType, dimensions));
  }

  /** One of onnxruntime's own operators is named like "com.microsoft.QuickGelu". */
  op(type: string, inputs: Value[], attributes: Attributes = {}): Value {
    return this.opWithOutputs(1, type, inputs, attributes)[0]!;
  }

  opWithOutputs(count: number, type: string, inputs: Value[], attributes: Attributes = {}): Value[] {
    const dot = type.lastIndexOf(".");
    const [domain, opType] = [type.slice(0, Math.max(dot, 0)), type.slice(dot + 1)];
    const output = Array.from({ length: count }, () => `${opType}:${this.count++}`);
    const attribute = Object.entries(attributes).map(([name, value]) => describeAttribute(name, value));
    this.parts.node.push({ name: output[0], domain, opType, input: inputs, output, attribute });
    return output;
  }

  /** In float32 at any precision. A number is a scalar, and a list has one dimension unless `dims` says otherwise. */
  floats(values: number | ArrayLike<number>, dims?: number[]): Value {
    if (typeof values === "number") return this.floats([values], []);
    return this.constant("float32", Float32Array.from(values), dims);
  }

  /** As `floats`, in 64-bit integers. */
  ints(values: number | ArrayLike<number>, dims?: number[]): Value {
    if (typeof values === "number") return this.ints([values], []);
    return this.constant("int64", BigInt64Array.from(Array.from(values, BigInt)), dims);
  }

  cast(value: Value, type: ElementType): Value {
    return this.op("Cast", [value], { to: ELEMENT_TYPES[type] });
  }

  /** A 0 keeps the size that was there, and a -1 takes what is left. */
  reshape(value: Value, shape: number[]): Value {
    return this.op("Reshape", [value, this.ints(shape)]);
  }

  slice(value: Value, axis: number, start: number, end: number = 2 ** 31): Value {
    return this.op("Slice", [value, this.ints([start]), this.ints([end]), this.ints([axis])]);
  }

  has(weight: string): boolean {
    return this.weights.tensors.has(weight);
  }

  shapeOf(weight: string): number[] {
    return this.stored(weight).shape;
  }

  /** In `floatType`, however it is stored. A loop body shares the weights of the root graph. */
  weight(name: string): Value {
    const used = this.usedWeights.get(name);
    if (used) return used;
    const { file, offset, bytes, type, shape, storedAxes } = this.stored(name);
    const stored = STORED_TYPES[type];
    if (!stored)
      throw new LabError(
        "invalid",
        `The model ${this.weights.model} stores ${name} as ${type}. Give one with 16-bit or 32-bit weights.`,
      );
    // onnxruntime reads only below one folder, and shards that are links may lead anywhere.
    this.weightsRoot = parse(file).root;
    const place = describeExternalData(relative(this.weightsRoot, file), offset, bytes);
    const dims = storedAxes?.map((axis) => shape[axis]) ?? shape;
    const current = this.parts;
    this.parts = this.root;
    this.parts.initializer.push({ name, dims, dataType: ELEMENT_TYPES[stored], ...place });
    this.weightBytes += (bytes / (stored === "float32" ? 4 : 2)) * this.floatBytes;
    let value = stored === this.floatType ? name : this.cast(name, this.floatType);
    if (storedAxes)
      value = this.op("Transpose", [value], { perm: shape.map((_, axis) => storedAxes.indexOf(axis)) });
    this.parts = current;
    this.usedWeights.set(name, value);
    return value;
  }

  /** For constants that onnxruntime derives from the weights, as far as they outnumber those. */
  countDerivedFloats(count: number): void {
    this.weightBytes += this.floatBytes * count;
  }

  build(): BuiltGraph {
    const { root, weightsRoot, weightBytes, target } = this;
    return { onnx: encodeModel(root), weightsRoot, bytes: weightBytes, target };
  }

  private stored(name: string): StoredTensor {
    const tensor = this.weights.tensors.get(name);
    if (tensor) return tensor;
    throw new LabError(
      "invalid",
      `The weights of the model ${this.weights.model} lack ${name}. Is a file missing, or config.json another model's?`,
    );
  }

  private constant(
    type: ElementType,
    values: Float32Array | BigInt64Array | Uint8Array,
    dims = [values.length],
  ): Value {
    const name = `constant:${this.count++}`;
    const rawData = new Uint8Array(values.buffer);
    this.parts.initializer.push({ name, dims, dataType: ELEMENT_TYPES[type], rawData });
    return name;
  }
}
