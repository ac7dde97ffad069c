import { once } from "node:events";
import { createServer } from "node:net";
import { type Command, Option } from "commander";
import pRetry from "p-retry";
import { issueSetupLink } from "@/lib/accounts/issue-link";
import { scheduleBackups } from "@/lib/backups/schedule-backups";
import { LabError } from "@/lib/errors";
import { recordAddress } from "@/lib/platform/address";
import { checkBucketWrites, hasBucket } from "@/lib/platform/bucket";
import { config, packagePath } from "@/lib/platform/config";
import { warnOfKeyMismatch } from "@/lib/platform/credentials/warn-of-key-mismatch";
import { log } from "@/lib/platform/log";
import { openLab } from "@/lib/platform/open-lab";
import { checkQueue } from "@/lib/platform/queue";
import { queuesOption } from "../queues-option";
import { stopRequested } from "../stop-requested";
import { supervise, type Supervised } from "../supervise";
import { requireWebBuild, startWeb, untilHealthy } from "../web-process";

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("run the database, the web app, a worker and automatic backups")
    .addOption(queuesOption())
    .addOption(new Option("--no-worker", "leave the jobs to workers that run elsewhere").conflicts("queues"))
    .action(serve);
}

async function serve({ queues, worker }: { queues?: string[]; worker: boolean }): Promise<void> {
  const { host, port, home } = config();
  requireWebBuild();
  await requireFreePort(host, port);

  const stopped = stopRequested();
  const children: Supervised[] = [];
  const close = await openLab(() => children.forEach((child) => child.restart()));
  let stopBackups: (() => Promise<void>) | undefined;
  try {
    await warnOfKeyMismatch();
    await Promise.all([checkQueue(), hasBucket() && checkBucketWrites()]).catch((err: unknown) => {
      // One of several web processes must be able to come back while these are down.
      if (worker) throw err;
      log.warn({ err }, "The web app starts all the same");
    });
    const address = await recordAddress();
    children.push(startWeb(host, port));
    if (worker)
      children.push(
        supervise(
          "worker",
          packagePath("dist/node/cli.js"),
          ["worker", ...(queues ? ["--queues", queues.join()] : [])],
          () => ({
            stdio: ["ignore", "ignore", 2, "ipc"],
          }),
          "computing",
        ),
      );
    if (
      await Promise.race([
        untilHealthy(host, port, { needsQueue: worker }).then(() => false),
        stopped.then(() => true),
      ])
    )
      return;

    const setupPath = await issueSetupLink();
    console.log(`Compound Lab is running at ${address}\nIts files are in ${home}. Press Ctrl-C to stop.`);
    if (setupPath)
      console.log(`\nCreate the first admin account with this one-time link:\n  ${address}${setupPath}`);
    stopBackups = scheduleBackups();
    await stopped;
  } finally {
    await Promise.all([stopBackups?.(), ...children.map((child) => child.stop())]);
    await close();
  }
}

async function requireFreePort(host: string, port: number): Promise<void> {
  const tryPort = async (): Promise<void> => {
    const probe = createServer().listen(port, host);
    await once(probe, "listening");
    await once(probe.close(), "close");
  };
  // A server that was just killed takes a moment to notice.
  await pRetry(tryPort, { retries: 6, minTimeout: 250, factor: 1 }).catch((error: NodeJS.ErrnoException) => {
    throw new LabError(
      "unavailable",
      error.code === "EADDRINUSE"
        ? `Port ${port} is already in use. Stop the program that uses it, or choose another port by putting PORT=${port === 65535 ? 3000 : port + 1} before the command.`
        : `Cannot listen on ${host}, port ${port}: ${error.message}`,
    );
  });
}
