import pRetry, { AbortError } from "p-retry";
import type { RatingCalls } from "./wire";

const ANSWER_WITHIN_MS = 20_000;

/** The server understood and said no, so sending the same again would not help. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface CallOptions {
  /** Hears of each try: false when it failed and will be repeated. */
  onConnection?: (isConnected: boolean) => void;
  signal?: AbortSignal;
}

/** The annotator's calls over HTTP. Each is repeated until the server answers, however long that takes. */
export function httpCalls(studyUrl: string, { onConnection, signal }: CallOptions = {}): RatingCalls {
  async function send(name: string, input: unknown): Promise<unknown> {
    const response = await fetch(`${studyUrl}/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(input),
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    });
    // A proxy's error page or a Wi-Fi login page is not JSON, and counts as no connection.
    const result = (await response.json()) as { message?: string };
    if (response.ok) return result;
    if (response.status >= 500 || response.status === 408 || response.status === 429)
      throw new Error(result.message);
    throw new Refusal(response.status, result.message ?? response.statusText);
  }

  const call =
    (name: keyof RatingCalls) =>
    <Result>(input: unknown): Promise<Result> =>
      pRetry(
        async () => {
          try {
            const result = await send(name, input);
            onConnection?.(true);
            return result as Result;
          } catch (error) {
            onConnection?.(error instanceof Refusal);
            // Wrapped, because p-retry gives up on the TypeErrors that it does not know as network failures.
            throw error instanceof Refusal
              ? new AbortError(error)
              : new Error(`Could not ${name}`, { cause: error });
          }
        },
        { retries: Infinity, minTimeout: 250, maxTimeout: 3000, randomize: true, signal },
      );

  return {
    arrive: call("arrive"),
    decline: call("decline"),
    join: call("join"),
    comprehension: call("comprehension"),
    background: call("background"),
    save: call("save"),
    finish: call("finish"),
    withdraw: call("withdraw"),
  };
}
