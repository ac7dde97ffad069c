import type { Command } from "commander";
import type { QueueName } from "@/lib/job-status";
import { warnOfKeyMismatch } from "@/lib/platform/credentials/warn-of-key-mismatch";
import { keepBucketFilled } from "@/lib/platform/fill-bucket";
import { openLab } from "@/lib/platform/open-lab";
import { checkQueue } from "@/lib/platform/queue";
import { serveWorkerHealth } from "@/workers/health-server";
import { startWorker } from "@/workers/start-worker";
import { queuesOption } from "../queues-option";
import { stopRequested } from "../stop-requested";
import { wholeNumber } from "../whole-number";

export function addWorkerCommand(program: Command): void {
  program
    .command("worker")
    .description("run one more worker")
    .addOption(queuesOption())
    .option("--health-port <port>", "answer health checks on this port of 127.0.0.1", wholeNumber(1, 65535))
    .action(async ({ queues, healthPort }: { queues?: QueueName[]; healthPort?: number }) => {
      const stopped = stopRequested();
      const close = await openLab(() => process.kill(process.pid, "SIGTERM"));
      let stopAnswering: (() => void) | undefined;
      try {
        await warnOfKeyMismatch();
        await checkQueue();
        if (healthPort) stopAnswering = await serveWorkerHealth(healthPort);
        const stopWorker = await startWorker(queues);
        const stopFilling = keepBucketFilled();
        console.log("The worker is waiting for jobs. Press Ctrl-C to stop.");
        await stopped;
        await Promise.all([stopWorker(), stopFilling()]);
      } finally {
        stopAnswering?.();
        await close();
      }
    });
}
