import pRetry from "p-retry";
import { isAlive, killOutright } from "../processes";
import type { Part, TemporaryLab } from "../temporary-lab";
import type { Traffic } from "./traffic";

const HOLD_MS = 500;

export interface Kill {
  part: Part;
  processes: number;
  savesInFlight: number;
  /** Those in flight that failed and had to be sent again. */
  savesCutOff: number;
  secondsUntilHealthy: number;
}

/** Kills a part of the lab with -9 in the middle of a volley of saves, and returns once it has been replaced. */
export async function killDuringSaves(
  lab: TemporaryLab,
  part: Part,
  traffic: Traffic,
  signal: AbortSignal,
): Promise<Kill> {
  const pids = await lab.pidsOf(part);
  const main = pids[0]!;
  await traffic.volley(HOLD_MS, signal);
  const inFlight = [...traffic.inFlight].filter((save) => save.isFirstTry());
  const killed = killOutright(pids);
  const killedAt = performance.now();
  if (!killed.includes(main)) throw new Error(`The ${part} had died before it could be killed.`);

  await pRetry(
    async () => {
      if (isAlive(main) || (await lab.pidsOf(part))[0] === main)
        throw new Error(`The ${part} was not replaced.`);
      const health = await fetch(`${lab.url}/api/health`).catch(() => undefined);
      if (!health?.ok) throw new Error(`The lab did not recover from the loss of the ${part}.`);
    },
    { retries: Infinity, minTimeout: 50, factor: 1, maxRetryTime: 120_000 },
  );
  const secondsUntilHealthy = Math.round((performance.now() - killedAt) / 100) / 10;
  const cutOff = await Promise.all(inFlight.map(({ wasCutOff }) => wasCutOff));
  return {
    ...{ part, processes: killed.length, savesInFlight: inFlight.length },
    ...{ savesCutOff: cutOff.filter(Boolean).length, secondsUntilHealthy },
  };
}
