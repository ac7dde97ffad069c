import { setTimeout as sleep } from "node:timers/promises";
import type { ZodType } from "zod";
import { LabError } from "@/lib/errors";
import type { Failure, ServerAccess } from "../back-ends";
import { exchange, type Received } from "./exchange";
import { findComplaint, readRefusal, type Setback } from "./refusals";

const FIRST_WAIT_MS = 500;
/** A server that asks for a longer wait than this stops the job, which can be started again. */
const LONGEST_WAIT_MS = 120_000;
/** Shorter keys, such as "ollama", are placeholders that could stand in an honest reply. */
const SHORTEST_SECRET = 12;

/** After so many inputs in a row that timed out or met a server error, the rest would only cost time and money. */
const MOST_BREAKDOWNS = 10;

/** A job reads its own `ServerAccess`, so each counts from 0. */
const breakdowns = new WeakMap<ServerAccess, number>();

export interface ServerCall<Reply> {
  /** From the protocol's root: `chat/completions`, `images/generations`, `txt2img`. */
  path: string;
  /** Makes it a POST. */
  body?: object;
  reply: ZodType<Reply>;
  /** For one try, once connected. */
  timeoutMs: number;
  /** 8 MB unless given. */
  mostBytes?: number;
  /** For a call that not every server has: its absence is then a failure, and not an error. */
  isOptional?: boolean;
  /** While a person waits: one try only. */
  isHurried?: boolean;
}

export interface ServerFailure extends Failure {
  /** Absent where no whole answer came. */
  status?: number;
}

/**
 * One JSON call to a model server, repeated after a rate limit, an outage, a time-out or a reply cut short.
 * It throws a LabError where no other input would fare better. Neither that nor a failure holds the key.
 */
export async function callServer<Reply>(
  access: ServerAccess,
  call: ServerCall<Reply>,
): Promise<Reply | ServerFailure> {
  const { path, body, timeoutMs, mostBytes = 8e6 } = call;
  const url = new URL(path, rootOf(access));
  const sent = { headers: headersFor(access), body: body && JSON.stringify(body), timeoutMs, mostBytes };

  for (let tried = 1; ; tried++) {
    const result = interpret(access, call, await exchange(url, sent));
    if ("reply" in result) {
      breakdowns.delete(access);
      return result.reply;
    }
    const { reason, status, isFatal, isPermanent, tries = 1, waitMs = 0 } = result;
    if (tried < tries && waitMs <= LONGEST_WAIT_MS && !call.isHurried) {
      // The random part keeps calls that were refused together from coming back together.
      await sleep((waitMs || FIRST_WAIT_MS * 2 ** (tried - 1)) + Math.random() * 100);
      continue;
    }
    const message = `The server ${access.name} ${reason}`;
    const isMerelyAbsent = call.isOptional && [403, 404, 405, 501].includes(status ?? 0);
    if (isFatal && !isMerelyAbsent) throw new LabError("unavailable", message);
    const inARow = tries > 1 ? (breakdowns.get(access) ?? 0) + 1 : 0;
    breakdowns.set(access, inARow);
    if (inARow >= MOST_BREAKDOWNS)
      throw new LabError("unavailable", `${MOST_BREAKDOWNS} inputs in a row have failed. ${message}`);
    return { failed: message, status, ...(!isPermanent && { isTransient: true }) };
  }
}

/** An OpenAI-style address with a path is taken as it is, as OpenAI's own clients take it. */
function rootOf({ url, protocol }: ServerAccess): string {
  const base = url.replace(/\/+$/, "");
  if (protocol === "sdapi") return `${base}/sdapi/v1/`;
  return new URL(base).pathname === "/" ? `${base}/v1/` : `${base}/`;
}

export function headersFor({ protocol, apiKey }: ServerAccess): Record<string, string> {
  const headers = { Accept: "application/json", "Content-Type": "application/json" };
  if (!apiKey) return headers;
  // AUTOMATIC1111's --api-auth takes user:password.
  const isLogin = protocol === "sdapi" && apiKey.includes(":");
  return { ...headers, Authorization: isLogin ? `Basic ${btoa(apiKey)}` : `Bearer ${apiKey}` };
}

function interpret<Reply>(
  access: ServerAccess,
  call: ServerCall<Reply>,
  received: Received,
): { reply: Reply } | Setback {
  const cutShort = { reason: "broke off its reply.", tries: 3 };
  switch (received.ending) {
    case "unreachable":
      return { reason: `cannot be reached (${received.cause}). Is it running?`, isFatal: true, tries: 3 };
    case "timed-out":
      return { reason: `did not answer within ${call.timeoutMs / 1000} seconds.`, tries: 2 };
    case "too-large":
      return { reason: "sent a reply that is too large.", isPermanent: true };
    case "cut":
      return cutShort;
    case "answered":
      break;
  }

  const { status, headers } = received;
  const text = received.bytes.toString();
  const isSuccess = status >= 200 && status < 300;
  const isWebPage = /^\s*</.test(text);
  const isSecret = (access.apiKey?.length ?? 0) >= SHORTEST_SECRET;
  const body = parseJson(text, (value) => (isSecret ? withoutKey(value, access) : value));
  const parsed = isSuccess ? call.reply.safeParse(body) : undefined;
  if (parsed?.success) return { reply: parsed.data };

  const complaint = withoutKey(isWebPage ? "" : findComplaint(body ?? text), access)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, 400);
  if (!isSuccess) return readRefusal(access, { status, headers, text }, complaint);
  if (isWebPage)
    return { reason: "answered with a web page. Check its address.", status, isFatal: !call.isOptional };
  if (body === undefined) return cutShort;
  return { reason: complaint ? `answered: ${complaint}` : "answered in a form that is not known.", status };
}

function parseJson(text: string, clean: (value: string) => string): unknown {
  try {
    return JSON.parse(text, (_, value: unknown) => (typeof value === "string" ? clean(value) : value));
  } catch {
    return undefined;
  }
}

function withoutKey(text: string, { apiKey }: ServerAccess): string {
  if (!apiKey) return text;
  const spellings = [btoa(apiKey), encodeURIComponent(apiKey), JSON.stringify(apiKey).slice(1, -1), apiKey];
  return spellings.reduce((cleaned, spelling) => cleaned.replaceAll(spelling, "[key]"), text);
}
