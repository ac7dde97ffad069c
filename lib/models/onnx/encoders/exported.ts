// Encoders that bring their own ONNX graph, as Optimum exports it for feature extraction.
import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { Tensor } from "onnxruntime-node";
import type { ModelFiles } from "../../model-files";
import { type Feed, openSession } from "../session";
import type { ExecutionTarget } from "../target";
import { exportedGraphOf, refuseModel } from "./model-config";

const LAST_LAYER = ["last_hidden_state", "token_embeddings"];

/** The returned function gives the last layer, and passes on those of `inputs` that the graph takes. */
export async function openExported(
  files: ModelFiles,
  inputs: string[],
  target: ExecutionTarget,
): Promise<(feeds: Record<string, Feed>) => Promise<Tensor>> {
  const { model, revision, folder, paths } = files;
  const path = exportedGraphOf(files)!;
  let bytes = 0;
  for (const part of paths.filter((name) => name.startsWith(path)))
    bytes += (await stat(join(folder, part))).size;
  const session = await openSession({ model, revision, graph: { path: join(folder, path), bytes, target } });

  const taken = session.inputs.map(({ name }) => name);
  const output = LAST_LAYER.find((name) => session.outputNames.includes(name));
  if (!output || taken.some((name) => !inputs.includes(name)))
    refuseModel(
      model,
      `its graph goes from ${taken.join(", ")} to ${session.outputNames.join(", ")}, and this method needs one from ${inputs[0]} to ${LAST_LAYER[0]}. Export it with --task feature-extraction`,
    );
  return async (feeds) => {
    const given = Object.fromEntries(taken.map((name) => [name, feeds[name]!]));
    const layer = (await session.run(given, [output]))[output]!;
    return layer.type === "float32"
      ? layer
      : refuseModel(model, `it answers in ${layer.type}. Export it in fp32`);
  };
}
