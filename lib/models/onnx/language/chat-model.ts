import pLimit from "p-limit";
import { LabError } from "@/lib/errors";
import { sha256 } from "@/lib/platform/tokens";
import { formatCount } from "@/lib/wording";
import { type ChatModel, isFailure, type OnDownload, type Outcome, type Question } from "../../back-ends";
import { fetchModel, type ModelFiles } from "../../model-files";
import { Graph } from "../graph";
import { loadOnBestDevice } from "../load-on-device";
import type { ExecutionTarget } from "../target";
import { openWeights } from "../weights";
import { loadChatTokenizer, readChatTemplate } from "./chat-tokenizer";
import { type ChatConfig, readChatConfig } from "./config";
import { openDecoder } from "./open-decoder";
import type { Job, Token } from "./token-tree";
import { openVisionTower } from "./vision-tower";
import { spellAnswers, tokensToFollow, weighAnswers } from "./weigh-answers";

/** A step costs nearly as much for one reply as for eight, so a call should outlast its slowest few by far. */
const TEXTS_A_BATCH = { cpu: 64, cuda: 256 };
const PICTURES_A_BATCH = { cpu: 8, cuda: 32 };
/** Far above any real text's average, so that a huge text is refused without being tokenised. */
const MOST_CHARACTERS_A_TOKEN = 16;

/**
 * A Llama-family chat model, or Idefics3 (SmolVLM), which also sees pictures. `model` is a hub name or a
 * folder. As the `kind` "vision-chat", a model that reads only text is refused before its weights are fetched.
 */
export async function loadChatModel(
  model: string,
  onDownload: OnDownload,
  kind: "chat" | "vision-chat" = "chat",
): Promise<ChatModel> {
  const files = await fetchModel(model, kind, onDownload, (files) => readConfig(files, kind));
  const config = await readConfig(files, kind);
  // Asked for as a plain chat model, it came without its preprocessor's settings.
  const visionFiles = config.vision && (await fetchModel(model, "vision-chat", onDownload));
  return loadOnBestDevice(files, (target) => openChatModel(files, visionFiles, config, target));
}

async function openChatModel(
  files: ModelFiles,
  visionFiles: ModelFiles | null,
  config: ChatConfig,
  target: ExecutionTarget,
): Promise<Omit<ChatModel, "revision" | "device">> {
  const { model } = files;
  const tokenizer = await loadChatTokenizer(files, config);
  const weights = await openWeights(files);
  const { tree, generateReplies } = await openDecoder(files, new Graph(weights, target), config, tokenizer);
  const see = visionFiles && (await openVisionTower(visionFiles, new Graph(weights, target), config.vision!));
  const { contextTokens } = config.decoder;
  const tooLong = {
    failed: `The prompt and its reply are longer than the ${formatCount(contextTokens)} tokens that ${model} takes here.`,
  };
  const inTurn = pLimit(1);

  /** `seen` gives equal pictures the same vectors, which the tree then computes once. */
  async function toPrompt(
    { text, picture }: Question,
    seen: Map<string, Outcome<Token[]>>,
  ): Promise<Outcome<Token[]>> {
    if (text.length > contextTokens * MOST_CHARACTERS_A_TOKEN) return tooLong;
    const ids = tokenizer.encodeQuestion(text, picture !== undefined);
    if (!picture) return ids;
    if (!see) throw readsOnlyText(model);
    const hash = sha256(picture);
    const vectors = seen.get(hash) ?? (await see(picture));
    seen.set(hash, vectors);
    return isFailure(vectors)
      ? vectors
      : ids.flatMap((id) => (id === config.vision!.image_token_id ? vectors : id));
  }

  function runAll<Request extends Question & Pick<Job, "mostTokens">, Result>(
    requests: Request[],
    run: (jobs: (Request & Job)[]) => Promise<Result[]>,
  ): Promise<Outcome<Result>[]> {
    return inTurn(async () => {
      const outcomes = new Array<Outcome<Result>>(requests.length);
      const jobs: (Request & Job & { index: number })[] = [];
      const seen = new Map<string, Outcome<Token[]>>();
      for (const [index, request] of requests.entries()) {
        const prompt = await toPrompt(request, seen);
        if (isFailure(prompt)) outcomes[index] = prompt;
        else if (prompt.length + request.mostTokens > contextTokens) outcomes[index] = tooLong;
        else jobs.push({ ...request, prompt, index });
      }
      (await run(jobs)).forEach((result, row) => (outcomes[jobs[row]!.index] = result));
      return outcomes;
    });
  }

  return {
    batchSize: (see ? PICTURES_A_BATCH : TEXTS_A_BATCH)[target.device],
    reply: (requests) => runAll(requests, generateReplies),
    weighAnswers(questions, answers) {
      const spellings = spellAnswers(answers, tokenizer);
      const mostTokens = tokensToFollow(spellings);
      return runAll(
        questions.map((question) => ({ ...question, mostTokens })),
        (jobs) => weighAnswers(tree, tokenizer, jobs, spellings, answers.length),
      );
    },
  };
}

/** Refuses what it can from the JSON files, which are fetched first. */
async function readConfig(files: ModelFiles, kind: "chat" | "vision-chat"): Promise<ChatConfig> {
  const config = await readChatConfig(files);
  if (kind === "vision-chat" && !config.vision) throw readsOnlyText(files.model);
  if (!files.paths.includes("chat_template.jinja")) await readChatTemplate(files);
  return config;
}

function readsOnlyText(model: string): LabError {
  return new LabError(
    "invalid",
    `${model} reads only text, not pictures. Choose a vision model, such as SmolVLM.`,
  );
}
