import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { Tensor } from "onnxruntime-node";
import { isLabError, LabError, messageOf } from "@/lib/errors";
import type { ModelFiles } from "../../model-files";
import { loadRuntime } from "../runtime";
import { openSession, type Session } from "../session";
import type { ExecutionTarget } from "../target";
import { fromHalves, toHalves } from "./half-precision";

export interface Values {
  data: Float32Array;
  dims: number[];
}

/** One graph of a pipeline. It takes and gives float32, whatever types its exporter chose. */
export interface Network extends Pick<Session, "inputs" | "outputNames"> {
  /** Inputs that the graph lacks are left out. The graph's first output is the default. */
  run(inputs: Record<string, Values | undefined>, outputs?: string[]): Promise<Values[]>;
}

export async function openNetwork(
  { model, revision, folder, paths }: ModelFiles,
  part: string,
  target: ExecutionTarget,
): Promise<Network> {
  const own = paths.filter((path) => path.startsWith(`${part}/`));
  const sizes = await Promise.all(own.map(async (path) => (await stat(join(folder, path))).size));
  const graph = {
    path: join(folder, part, "model.onnx"),
    bytes: sizes.reduce((sum, size) => sum + size),
    target,
  };
  const session = await openSession({ model, revision, graph }).catch((error: unknown) => {
    if (!/NhwcConv|GroupNorm|BiasSplitGelu|BiasAdd/.test(messageOf(error))) throw error;
    throw new LabError(
      "unavailable",
      `The model ${model} was optimised for CUDA, which this worker cannot use. Run "compoundlab doctor", or choose a plain export.`,
    );
  });
  const runtime = await loadRuntime();

  return {
    inputs: session.inputs,
    outputNames: session.outputNames,
    async run(inputs, outputs = session.outputNames.slice(0, 1)) {
      const feeds = session.inputs.map((input): [string, Tensor] => {
        const values = inputs[input.name];
        if (!values || !input.isTensor)
          throw new LabError(
            "invalid",
            `The ${part} of ${model} asks for ${input.name}, which Stable Diffusion does not.`,
          );
        // The timestep is a scalar in newer exports, and a list of one in older ones.
        const dims = input.shape.length === 0 && values.data.length === 1 ? [] : values.dims;
        const data = convert(values.data, input.type);
        const tensor = new runtime.Tensor(input.type, data, dims);
        // Where Node has Float16Array, Tensor turns fp16 bits into one, which the native binding cannot read.
        return [input.name, Object.defineProperty(tensor, "data", { value: data })];
      });
      const results = await session.run(Object.fromEntries(feeds), outputs).catch((error: unknown) => {
        if (isLabError(error)) throw error;
        throw new LabError("unavailable", `The ${part} of ${model} failed: ${messageOf(error)}`);
      });
      return outputs.map((name) => ({ data: asFloats(results[name]!), dims: [...results[name]!.dims] }));
    },
  };
}

function convert(values: Float32Array, type: Tensor.Type): Tensor.DataType {
  if (type === "int64") return BigInt64Array.from(values, (value) => BigInt(Math.round(value)));
  if (type === "int32") return Int32Array.from(values, Math.round);
  if (type === "float16") return toHalves(values);
  return type === "float64" ? Float64Array.from(values) : values;
}

/** fp16 arrives as bits, or as numbers where Node has Float16Array. */
function asFloats({ data }: Tensor): Float32Array {
  if (data instanceof Float32Array) return data;
  return data instanceof Uint16Array ? fromHalves(data) : Float32Array.from(data as ArrayLike<number>);
}
