import { setTimeout as sleep } from "node:timers/promises";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import type { Fault } from "@/test-support/chat-stand-in";
import { useChatStandIn } from "@/test-support/use-chat-stand-in";
import { openChatServer } from "./chat";
import { probabilityOf } from "./completion";

const request = (text: string, seed = 1) => ({ text, mostTokens: 30, temperature: 0.7, seed });
const numbered = (count: number) => Array.from({ length: count }, (_, seed) => request("Term", seed));
const near = (value: number): unknown => expect.closeTo(value, 9);

test("replies come in order, four at a time, and one bad input fails alone", async () => {
  const server = await useChatStandIn(async ({ seed }) => {
    await sleep(seed === 0 ? 400 : 200);
    return { text: ` Reply ${seed}\n`, isTruncated: seed === 2 };
  });
  server.faults = [{ answer: 400, on: ({ seed }) => seed === 5 }];
  const replies = await (await openChatServer(server.access())).reply(numbered(6));
  expect(replies).toEqual([
    ...[0, 1, 2, 3, 4].map((seed) => ({ text: `Reply ${seed}`, isTruncated: seed === 2 })),
    { failed: expect.stringContaining("status 400") as string, isTransient: true },
  ]);
  expect(server.mostAtOnce).toBe(4);
  expect(server.calls[0]!.body).toMatchObject({ model: "stand-in", max_tokens: 30, temperature: 0.7 });
});

test("an exhausted quota stops the calls that have not begun", async () => {
  const server = await useChatStandIn(() => "Reply");
  server.faults = [{ answer: 429, error: { code: "insufficient_quota" } }];
  await expect((await openChatServer(server.access())).reply(numbered(40))).rejects.toThrow(/quota/);
  await sleep(200);
  expect(server.calls).toHaveLength(4);
});

describe("weighing answers", () => {
  test("sends the picture, and adds up the spellings of each answer", async () => {
    const firstTokens = { Yes: 0.5, " yes": 0.1, "No.": 0.2, None: 0.1, Yesterday: 0.05 };
    const server = await useChatStandIn(() => ({ text: "Yes", firstTokens }));
    const create = { width: 2000, height: 1000, channels: 3, background: "red" } as const;
    const pictures = [await sharp({ create }).webp().toBuffer(), Buffer.from("not a picture")];
    const model = await openChatServer(server.access());
    const questions = pictures.map((picture) => ({ text: "Is it red?", picture }));
    expect(await model.weighAnswers(questions, ["yes", "no"])).toEqual([
      { text: "Yes", probabilities: [near(0.6), near(0.2)] },
      { failed: "The picture cannot be read." },
    ]);
    expect(await sharp(server.calls[0]!.picture).metadata()).toMatchObject({ format: "jpeg", width: 1024 });
  });

  test("looks past a first token that is only a space", () => {
    const position = (probabilities: [string, number][]) => {
      const top = probabilities.map(([token, probability]) => ({ token, logprob: Math.log(probability) }));
      return { ...top[0]!, top_logprobs: top };
    };
    const positions = [
      position([
        [" ", 0.8],
        ["4", 0.2],
      ]),
      position([
        ["3", 0.75],
        ["4", 0.25],
      ]),
      position([["4", 1]]),
    ];
    expect(["3", "4"].map((answer) => probabilityOf(answer, positions))).toEqual([near(0.6), near(0.4)]);
  });

  test("gives null, not zero, where there are no log-probabilities", async () => {
    const model = await openChatServer((await useChatStandIn(() => "4")).access());
    expect(await model.weighAnswers([{ text: "Rate" }], ["4"])).toEqual([{ text: "4", probabilities: null }]);
  });
});

test("parameters that a model refuses are learnt once", async () => {
  const refusal = (name: string, message: string, answer = 400): Fault => ({
    answer,
    on: ({ body }) => name in body,
    error: { message },
  });
  const server = await useChatStandIn(() => "Yes");
  server.faults = [
    refusal("max_tokens", "'max_tokens' is not supported with this model. Use 'max_completion_tokens'."),
    refusal("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
    refusal("logprobs", "Requests for logprobs are not allowed.", 403),
  ];
  const model = await openChatServer(server.access());
  const weigh = () => model.weighAnswers([{ text: "Is it?" }], ["yes"]);
  expect(await weigh()).toEqual([{ text: "Yes", probabilities: null }]);
  server.calls = [];
  await weigh();
  expect(server.calls.map(({ body }) => Object.keys(body).sort())).toEqual([
    ["max_completion_tokens", "messages", "model", "seed"],
  ]);
});

test("a reasoning model is given room to think, and its thoughts are left out", async () => {
  const server = await useChatStandIn(({ body }) =>
    body.max_tokens === 30
      ? { text: "<think>Let me", isTruncated: true }
      : "<think>Let me see.</think> A dog.",
  );
  const model = await openChatServer(server.access());
  expect(await model.reply([request("Define")])).toEqual([{ text: "A dog.", isTruncated: false }]);
});

describe("the revision", () => {
  test("follows the model and not the port", async () => {
    const [first, second] = [await useChatStandIn(() => ""), await useChatStandIn(() => "")];
    const revisionAt = async (url: string) =>
      (await openChatServer({ ...first.access(), url, model: "" })).revision;
    expect(await revisionAt(new URL(second.url).origin)).toBe(await revisionAt(first.url));
    second.models = ["another"];
    expect(await revisionAt(second.url)).not.toBe(await revisionAt(first.url));
    second.models = ["one", "two"];
    await expect(revisionAt(second.url)).rejects.toThrow(/several models, such as one, two/);
  });

  test("shows no folder, yet tells two folders apart", async () => {
    const server = await useChatStandIn(() => "");
    const open = (path: string) => (
      (server.models = [path]),
      openChatServer({ ...server.access(), model: "" })
    );
    const [first, second] = [await open("/srv/one/weights"), await open("/srv/two/weights")];
    expect([first.servedName, first.revision]).toEqual(["weights", expect.stringMatching(/^weights@\w+$/)]);
    expect(second.revision).not.toBe(first.revision);
  });

  test("is not lent to a model that was swapped in after opening", async () => {
    const server = await useChatStandIn(() => ((server.models = ["another"]), "Reply"));
    const model = await openChatServer({ ...server.access(), model: "" });
    await expect(model.reply([request("Define")])).rejects.toThrow(/has changed its model/);
  });
});
