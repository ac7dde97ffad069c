import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { z } from "zod";
import { LabError, messageOf } from "@/lib/errors";
import { config } from "@/lib/platform/config";

const LONGEST_WAIT_MS = 10_000;

export interface Caller {
  token: string;
  /** While an annotator waits: one short try. */
  isHurried?: boolean;
}

export interface Call<Reply> {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  path: string;
  body?: object;
  reply: z.ZodType<Reply>;
  /** Whether it is harmless if Prolific gets it twice. Only a GET is, unless this says so. */
  isRepeatable?: boolean;
}

export class ProlificError extends LabError {
  /** Prolific said no, so nothing was done. After any other failure, it may have been. */
  readonly isRefusal: boolean;

  constructor(
    message: string,
    readonly status: number | null = null,
    readonly retryAfterMs = 0,
  ) {
    const isRefusal = status !== null && status >= 400 && status < 500 && status !== 408;
    super(isRefusal && status !== 429 ? "conflict" : "unavailable", message);
    this.isRefusal = isRefusal;
  }
}

/** For `catch`: null where Prolific has no such thing. */
export function nullIfMissing(error: unknown): null {
  if (error instanceof ProlificError && error.status === 404) return null;
  throw error;
}

/** Waits and tries again after a 429, and after an outage if the call is repeatable. */
export function request<Reply>(caller: Caller, call: Call<Reply>): Promise<Reply> {
  const { isRepeatable = call.method === "GET" } = call;
  return pRetry(() => send(caller, call), {
    retries: caller.isHurried ? 0 : 2,
    minTimeout: 250,
    factor: 3,
    randomize: true,
    async shouldRetry({ error }) {
      if (!(error instanceof ProlificError) || error.retryAfterMs > LONGEST_WAIT_MS) return false;
      if (error.status !== 429) return isRepeatable && !error.isRefusal;
      await sleep(error.retryAfterMs);
      return true;
    },
  });
}

async function send<Reply>(
  { token, isHurried }: Caller,
  { method, path, body, reply }: Call<Reply>,
): Promise<Reply> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(`${config().prolificUrl}/api/v1/${path}`, {
      method,
      headers: { Authorization: `Token ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      // Following one would send an order to pay a second time.
      redirect: "error",
      signal: AbortSignal.timeout(isHurried ? 3000 : 15_000),
    });
    text = await response.text();
  } catch (error) {
    throw new ProlificError(`No answer came from Prolific: ${messageOf(error)}`);
  }
  const { status, headers } = response;
  if (!response.ok) {
    const retryAfterMs = (Number(headers.get("retry-after")) || 0) * 1000;
    throw new ProlificError(describeFailure(status, text.replaceAll(token, "…")), status, retryAfterMs);
  }
  const { success, data } = reply.safeParse(parseJson(text));
  if (!success) throw new ProlificError("Prolific answered in a form that this version does not know.");
  return data;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const failureSchema = z.object({ error: z.object({ detail: z.unknown() }) });

function describeFailure(status: number, text: string): string {
  if (status === 401) return "Prolific does not accept this API token.";
  if (status === 429) return "Prolific is limiting requests. Try again in a while.";
  const detail = flatten(failureSchema.safeParse(parseJson(text)).data?.error.detail).slice(0, 500);
  return `Prolific answered with status ${status}${detail ? `: ${detail}` : "."}`;
}

/** A detail is a sentence, a list of them, or such lists by field. */
function flatten(detail: unknown): string {
  if (Array.isArray(detail)) return detail.map(flatten).join(" ");
  if (typeof detail !== "object" || detail === null) return typeof detail === "string" ? detail : "";
  return Object.entries(detail)
    .map(([field, problems]) => `${field}: ${flatten(problems)}`)
    .join(" ");
}
