import pLimit from "p-limit";
import { LabError } from "@/lib/errors";
import { toJpegWithin } from "@/lib/platform/pictures";
import { type ChatModel, isFailure, type Outcome, type Question, type ServerAccess } from "../back-ends";
import { ChatParameters, type Wanted } from "./chat-parameters";
import { type Completion, completionSchema, probabilityOf } from "./completion";
import { callServer } from "./request";
import { findServedModel } from "./served-model";

/** As many as llama.cpp works on at once by default. */
const CALLS_AT_ONCE = 4;
/** Enough for a server that runs on a processor and has others waiting. */
const ANSWER_WITHIN_MS = 300_000;
const HURRIED_ANSWER_WITHIN_MS = 40_000;
/** Enough to read an answer from where there are no log-probabilities. */
const TOKENS_FOR_AN_ANSWER = 16;
const LONGEST_PICTURE_EDGE = 1024;

/** A model behind OpenAI's chat completions. Open it anew for each job: that is when its revision is read. */
export async function openChatServer(access: ServerAccess, { isHurried = false } = {}): Promise<ChatModel> {
  const served = await findServedModel(access, isHurried);
  const timeoutMs = isHurried ? HURRIED_ANSWER_WITHIN_MS : ANSWER_WITHIN_MS;
  const parameters = new ChatParameters();
  const limit = pLimit(CALLS_AT_ONCE);
  let lastSignature: Completion["model"];

  async function complete(content: unknown, wanted: Wanted): Promise<Outcome<Completion>> {
    const [sent, hadRoomToThink] = [parameters.write(wanted), parameters.thinks];
    const body = { model: served.id, messages: [{ role: "user", content }], ...sent };
    const result = await callServer(access, {
      path: "chat/completions",
      body,
      reply: completionSchema,
      timeoutMs,
      isHurried,
    });
    if (isFailure(result))
      return parameters.learnFrom(result, sent)
        ? complete(content, wanted)
        : { failed: result.failed, isTransient: result.isTransient };

    if (result.model !== lastSignature) {
      // Another model's replies must not be stored under this revision.
      if ((await findServedModel(access, isHurried)).revision !== served.revision)
        throw new LabError(
          "conflict",
          `The server ${access.name} has changed its model. Start the job again.`,
        );
      lastSignature = result.model;
    }
    if (result.refusal) return { failed: `The model declined: ${result.refusal.slice(0, 300)}` };
    if (result.hasThought && result.isTruncated && !hadRoomToThink) {
      parameters.thinks = true;
      return complete(content, wanted);
    }
    return result;
  }

  async function ask({ text, picture, ...wanted }: Question & Wanted): Promise<Outcome<Completion>> {
    if (!picture) return complete(text, wanted);
    // One format for all, since llama.cpp reads no WebP.
    const jpeg = await toJpegWithin(picture, LONGEST_PICTURE_EDGE).catch(() => null);
    if (!jpeg) return { failed: "The picture cannot be read." };
    const url = `data:image/jpeg;base64,${jpeg.toString("base64")}`;
    return complete(
      [
        { type: "image_url", image_url: { url } },
        { type: "text", text },
      ],
      wanted,
    );
  }

  async function askAll<Result>(
    requests: (Question & Wanted)[],
    read: (completion: Completion) => Result,
  ): Promise<Outcome<Result>[]> {
    if (served.seesPictures === false && requests.some(({ picture }) => picture))
      throw new LabError("invalid", `The model of the server ${access.name} reads only text, not pictures.`);
    // After an error no further call is started, since each may cost money.
    const stop = new AbortController();
    return limit.map(requests, async (request) => {
      stop.signal.throwIfAborted();
      const outcome = await ask(request).catch((error: unknown) => {
        stop.abort(error);
        throw error;
      });
      return isFailure(outcome) ? outcome : read(outcome);
    });
  }

  return {
    revision: served.revision,
    servedName: served.name,
    refused: parameters.refused,
    device: "remote",
    batchSize: 2 * CALLS_AT_ONCE,
    reply: (requests) => askAll(requests, ({ text, isTruncated }) => ({ text, isTruncated })),
    weighAnswers(questions, answers) {
      const wanted = { mostTokens: TOKENS_FOR_AN_ANSWER, temperature: 0, seed: 0, wantsProbabilities: true };
      return askAll(
        questions.map((question) => ({ ...question, ...wanted })),
        ({ text, positions }) => ({
          text,
          probabilities: positions && answers.map((answer) => probabilityOf(answer, positions)),
        }),
      );
    },
  };
}
