import { describe, expect, test } from "vitest";
import { z } from "zod";
import { messageOf } from "@/lib/errors";
import { ChatStandIn, type Fault } from "@/test-support/chat-stand-in";
import { useChatStandIn } from "@/test-support/use-chat-stand-in";
import type { ServerAccess } from "../back-ends";
import { callServer, type ServerCall } from "./request";

const KEY = "secret/key+0123456789";

function ask(access: ServerAccess, more: Partial<ServerCall<unknown>> = {}): Promise<unknown> {
  return callServer(access, {
    path: "chat/completions",
    body: { model: access.model, messages: [{ role: "user", content: "Hello" }] },
    reply: z
      .object({ choices: z.tuple([z.object({ message: z.object({ content: z.string() }) })]) })
      .transform(({ choices }) => choices[0].message.content),
    timeoutMs: 30_000,
    ...more,
  });
}

async function withFaults(...faults: Fault[]): Promise<ChatStandIn> {
  return Object.assign(await useChatStandIn(() => "Hi"), { faults, apiKey: KEY });
}

describe("a passing fault", () => {
  test.each<Fault["answer"]>([429, 500, 503, "cut"])("%s is followed by another try", async (answer) => {
    const server = await withFaults({ answer, times: 1 });
    expect(await ask(server.access())).toBe("Hi");
    expect(server.calls).toHaveLength(2);
  });

  test("Retry-After is waited out", async () => {
    const server = await withFaults({ answer: 429, times: 1, headers: { "Retry-After": "1.2" } });
    const start = performance.now();
    expect(await ask(server.access())).toBe("Hi");
    expect(performance.now() - start).toBeGreaterThan(1150);
  });
});

test("a server that breaks down on ten inputs in a row stops the job, and one that declines them does not", async () => {
  const server = await withFaults({ answer: 400, times: 12 }, { answer: 500, times: 9 });
  const access = server.access();
  const askOnce = (): Promise<unknown> => ask(access, { isHurried: true });
  for (let input = 0; input < 21; input++) expect(await askOnce()).toHaveProperty("failed");
  expect(await askOnce()).toBe("Hi");
  server.faults = [{ answer: 500 }];
  for (let input = 0; input < 9; input++) expect(await askOnce()).toHaveProperty("failed");
  await expect(askOnce()).rejects.toThrow("10 inputs in a row have failed");
});

describe("one input fails", () => {
  test.each<[Fault, RegExp, number]>([
    [{ answer: 400, error: { message: "Too long." } }, /status 400: Too long\./, 1],
    [{ answer: 500 }, /status 500/, 3],
    [{ answer: 200, error: { message: "Upstream broke." } }, /answered: Upstream broke/, 1],
  ])("on %j", async (fault, reason, calls) => {
    const server = await withFaults(fault);
    expect(await ask(server.access())).toMatchObject({ failed: expect.stringMatching(reason) as string });
    expect(server.calls).toHaveLength(calls);
  });

  test("on a server that hangs, and on a reply past the limit", async () => {
    const hanging = await withFaults({ answer: "hang" });
    expect(await ask(hanging.access(), { timeoutMs: 50 })).toEqual({
      failed: "The server stand-in did not answer within 0.05 seconds.",
      isTransient: true,
    });
    expect(await ask((await withFaults()).access(), { mostBytes: 20 })).toEqual({
      failed: "The server stand-in sent a reply that is too large.",
    });
  });
});

describe("the job stops at once", () => {
  test.each<[Fault, RegExp]>([
    [{ answer: 429, error: { code: "insufficient_quota" } }, /no credit or quota left/],
    [{ answer: 429, headers: { "Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT" } }, /limiting requests/],
    [{ answer: 404, error: { message: 'model "llama3.2" not found' } }, /does not know the model/],
    [{ answer: 404 }, /Check its address/],
  ])("on %j", async (fault, reason) => {
    const server = await withFaults(fault);
    await expect(ask(server.access())).rejects.toThrow(reason);
    expect(server.calls).toHaveLength(1);
  });

  test("on a refused key, and on a server that has gone", async () => {
    const server = await new ChatStandIn(() => "Hi").start();
    server.apiKey = KEY;
    await expect(ask({ ...server.access(), apiKey: "wrong" })).rejects.toThrow(/does not accept its key/);
    await server.stop();
    await expect(ask(server.access(), { isHurried: true })).rejects.toThrow(
      /cannot be reached \(ECONNREFUSED\)/,
    );
  });
});

describe("the key", () => {
  test("does not follow a redirect", async () => {
    const elsewhere = await withFaults();
    const server = await withFaults({
      answer: 307,
      headers: { Location: `${elsewhere.url}/chat/completions` },
    });
    await expect(ask(server.access())).rejects.toThrow(/redirects/);
    expect(elsewhere.calls).toEqual([]);
  });

  test.each([200, 400, 402, 403])("is taken out of an echo with status %i", async (answer) => {
    const message = `${"x".repeat(385)} ${KEY} ${encodeURIComponent(KEY)}`;
    const server = await withFaults({ answer, error: { message } });
    const told = await ask(server.access()).then(JSON.stringify, messageOf);
    expect(told).toContain("[key]");
    expect(told).not.toContain("secret");
  });

  test("is taken out of a reply", async () => {
    const server = await withFaults();
    server.reply = () => `You sent ${KEY}.`;
    expect(await ask(server.access())).toBe("You sent [key].");
  });
});
