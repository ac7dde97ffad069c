// The compose file's services as plain processes on loopback, with the commands and variables that it gives them.
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "@/lib/platform/config";
import { freePort, LOOPBACK, type Program, startProgram } from "../programs";
import { scratchFolder } from "../scratch";
import type { Service } from "./compose-file";

export interface RunningService extends Program {
  /** What its container's health check would get. */
  checkHealth: () => Promise<Response>;
}

async function startService(
  { healthcheck }: Service,
  port: number,
  command: string[],
  env: Record<string, string>,
): Promise<RunningService> {
  const path = /http:\/\/127\.0\.0\.1:\d+([\w/]+)/.exec(healthcheck.test.join(" "))![1]!;
  const checkHealth = (): Promise<Response> => fetch(`http://${LOOPBACK}:${port}${path}`);
  return { ...(await startProgram(command, env, async () => (await checkHealth()).ok)), checkHealth };
}

export async function startStorage(service: Service, port: number): Promise<RunningService> {
  // Of a flag that is given twice, the last counts.
  const flags = [`-dir=${scratchFolder()}`, `-s3.ip.bind=${LOOPBACK}`, "-volume.minFreeSpace=10MiB"];
  const sockets: string[] = [];
  for (const part of ["master", "volume", "filer", "s3"]) {
    const [http, grpc] = [part === "s3" ? port : await freePort(), await freePort()];
    flags.push(`-${part}.port=${http}`, `-${part}.port.grpc=${grpc}`);
    sockets.push(`/tmp/seaweedfs-${part}-${http}.sock`, `/tmp/seaweedfs-${part}-grpc-${grpc}.sock`);
  }
  const command = [...service.entrypoint!, ...service.command, ...flags];
  const storage = await startService(service, port, command, service.environment);
  return {
    ...storage,
    async kill() {
      await storage.kill();
      // No flag moves all of them to a scratch folder.
      for (const socket of sockets) rmSync(socket, { force: true });
    },
  };
}

/** Caddy signs its own certificate, and `authority` is the file to trust. */
export async function startProxy(
  service: Service,
  webPorts: number[],
): Promise<RunningService & { authority: string }> {
  const [data, healthPort] = [scratchFolder(), await freePort()];
  const proxy = await startService(
    service,
    healthPort,
    ["caddy", "run", "--config", packagePath("deploy/Caddyfile")],
    {
      ...service.environment,
      COMPOUNDLAB_WEB_SERVERS: webPorts.map((port) => `${LOOPBACK}:${port}`).join(" "),
      CADDY_OPTIONS: ["local_certs", `default_bind ${LOOPBACK}`, `http_port ${await freePort()}`].join("\n"),
      CADDY_HEALTH_PORT: String(healthPort),
      XDG_DATA_HOME: data,
    },
  );
  return { ...proxy, authority: join(data, "caddy/pki/authorities/local/root.crt") };
}

/** A web process or a worker. It has a home of its own, in which only `corpora` is shared, and the shared backup volume. */
export function startLabService(
  service: Service,
  port: number,
  { corpora, backupDirectory }: { corpora: string; backupDirectory: string },
  env: Record<string, string>,
): Promise<RunningService> {
  const home = scratchFolder();
  symlinkSync(corpora, join(home, "corpora"));
  const args = service.command.slice(1).map((word) => (word === "3000" ? String(port) : word));
  return startService(service, port, [process.execPath, packagePath("dist/node/cli.js"), ...args], {
    ...{ ...service.environment, ...env },
    ...{ COMPOUNDLAB_HOME: home, PORT: String(port), COMPOUNDLAB_BACKUP_DIRECTORY: backupDirectory },
  });
}
