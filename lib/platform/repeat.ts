import { setTimeout as sleep } from "node:timers/promises";
import { log } from "./log";

/** Runs a chore now and again after each pause, whether or not it fails. Returns the function that ends it. */
export function repeat(name: string, pauseMs: number, chore: () => Promise<unknown>): () => Promise<void> {
  const stop = new AbortController();
  const loop = (async () => {
    while (!stop.signal.aborted) {
      await chore().catch((err: unknown) => log.warn({ err }, `Could not ${name}`));
      await sleep(pauseMs, undefined, { signal: stop.signal }).catch(() => undefined);
    }
  })();
  return () => {
    stop.abort();
    return loop;
  };
}
