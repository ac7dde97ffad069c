import { LabError } from "@/lib/errors";
import type { ModelFiles } from "../../model-files";
import type { ExecutionTarget } from "../target";
import { loadClipTokenizer } from "./clip-tokenizer";
import { openNetwork, type Values } from "./network";

export interface EncodedPrompt {
  /** One vector a token. */
  states: Values;
  /** SDXL's vector for the whole prompt. */
  pooled?: Values;
  isCut: boolean;
}

export type EncodePrompt = (prompt: string) => Promise<EncodedPrompt>;

export async function loadPromptEncoder(
  files: ModelFiles,
  isXl: boolean,
  target: ExecutionTarget,
): Promise<EncodePrompt> {
  if (!isXl) return loadOne(files, target, "", () => ["last_hidden_state"]);

  /** SDXL reads the last layer but one. */
  function penultimate(outputs: readonly string[]): string {
    const name = outputs.filter((output) => output.startsWith("hidden_states.")).at(-2);
    if (name) return name;
    throw new LabError(
      "invalid",
      `The text encoders of ${files.model} were exported without their hidden states. Export it with Optimum.`,
    );
  }
  const first = await loadOne(files, target, "", (outputs) => [penultimate(outputs)]);
  const second = await loadOne(files, target, "_2", (outputs) => [penultimate(outputs), "text_embeds"]);
  return async (prompt) => {
    const [left, right] = [await first(prompt), await second(prompt)];
    return {
      states: sideBySide(left.states, right.states),
      pooled: right.pooled,
      isCut: left.isCut || right.isCut,
    };
  };
}

async function loadOne(
  files: ModelFiles,
  target: ExecutionTarget,
  suffix: string,
  choose: (outputs: readonly string[]) => string[],
): Promise<EncodePrompt> {
  const tokenize = await loadClipTokenizer(files, `tokenizer${suffix}`);
  const network = await openNetwork(files, `text_encoder${suffix}`, target);
  const outputs = choose(network.outputNames);
  return async (prompt) => {
    const { ids, isCut } = tokenize(prompt);
    const input_ids = { data: Float32Array.from(ids), dims: [1, ids.length] };
    // Stable Diffusion attends to the padding too.
    const attention_mask = { ...input_ids, data: input_ids.data.map(() => 1) };
    const [states, pooled] = await network.run({ input_ids, attention_mask }, outputs);
    return { states: states!, pooled, isCut };
  };
}

function sideBySide(left: Values, right: Values): Values {
  const [tokens, leftWidth, rightWidth] = [left.dims[1]!, left.dims[2]!, right.dims[2]!];
  const width = leftWidth + rightWidth;
  const data = new Float32Array(tokens * width);
  for (let token = 0; token < tokens; token++) {
    data.set(left.data.subarray(token * leftWidth, (token + 1) * leftWidth), token * width);
    data.set(right.data.subarray(token * rightWidth, (token + 1) * rightWidth), token * width + leftWidth);
  }
  return { data, dims: [1, tokens, width] };
}
