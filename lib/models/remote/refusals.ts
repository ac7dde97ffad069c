import type { IncomingHttpHeaders } from "node:http";
import type { ServerAccess } from "../back-ends";

/** Why a call brought no result. */
export interface Setback {
  /** Completes "The server NAME …". */
  reason: string;
  status?: number;
  /** No other input would fare better. */
  isFatal?: boolean;
  /** The same input would be rejected again. */
  isPermanent?: boolean;
  /** How many tries in all it is worth. */
  tries?: number;
  /** How long the server asks us to wait. */
  waitMs?: number;
}

const OUT_OF_CREDIT = /insufficient_quota|billing_hard_limit|billing_not_active/;
/** OpenRouter forbids flagged inputs, and OpenAI the log-probabilities of some models. */
const ABOUT_ONE_REQUEST = /moderation|flagged|logprobs/i;
/** A 4xx response that rejects the input's content or length. */
const INPUT_REJECTION = /moderation|flagged|content.?(policy|filter)|safety|context|too (long|large)/i;
const UNKNOWN_MODEL =
  /model_not_found|\bmodel (\S{1,300} )?(is )?(not found|does not exist)|(invalid|unknown) model\b/i;

/** What an answer other than a success means. `complaint` is the server's own account, free of the key. */
export function readRefusal(
  { model, apiKey }: ServerAccess,
  { status, headers, text }: { status: number; headers: IncomingHttpHeaders; text: string },
  complaint: string,
): Setback {
  const fatal = (reason: string): Setback => ({ reason, status, isFatal: true });
  const quoted = complaint ? `: ${complaint}` : ".";
  const reason = `answered with status ${status}${quoted}`;
  const waitMs = readRetryAfter(headers);

  if (status >= 300 && status < 400)
    return fatal("redirects to another address, which is not followed. Register the final address.");
  // Not quoted: some servers give away the ends of the key here.
  if (status === 401) return fatal(apiKey ? "does not accept its key. Enter another." : "asks for a key.");
  if (status === 402 || OUT_OF_CREDIT.test(text)) return fatal(`has no credit or quota left${quoted}`);
  if (status === 403 && !ABOUT_ONE_REQUEST.test(complaint)) return fatal(`refuses access${quoted}`);
  if (status < 500 && UNKNOWN_MODEL.test(text))
    return fatal(`does not know the model "${model}". It answered${quoted}`);
  if ([404, 405, 501].includes(status))
    return fatal(`does not offer this call (status ${status}). Check its address and protocol.`);
  if (status === 429)
    return { ...fatal(`is limiting requests. Try again later. It ${reason}`), tries: 6, waitMs };
  if (status === 502 || status === 503)
    return { ...fatal(`is out of service. It ${reason}`), tries: 6, waitMs };
  if (status === 413 || (status < 500 && status !== 408 && INPUT_REJECTION.test(text)))
    return { reason, status, isPermanent: true };
  return { reason, status, tries: status >= 500 || status === 408 ? 3 : 1, waitMs };
}

/** Retry-After holds seconds or a date. */
function readRetryAfter({ "retry-after": value = "" }: IncomingHttpHeaders): number {
  const waitMs = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return waitMs > 0 ? waitMs : 0;
}

/** The sentences in an error, as OpenAI, vLLM, Ollama and FastAPI servers nest them. */
export function findComplaint(body: unknown, depth = 0): string {
  if (typeof body === "string") return body;
  if (typeof body !== "object" || body === null || depth > 4) return "";
  const parts: unknown[] = Array.isArray(body)
    ? body
    : ["error", "message", "detail", "errors", "msg"].map((key) => (body as Record<string, unknown>)[key]);
  return parts
    .map((part) => findComplaint(part, depth + 1))
    .filter(Boolean)
    .join(" ");
}
