import { isIPv6 } from "node:net";
import { config } from "./config";
import { db, installation } from "./database";

function configuredAddress(): string {
  const { publicUrl, host, port } = config();
  if (publicUrl) return publicUrl;
  if (host === "0.0.0.0" || host === "::") return `http://localhost:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** Notes where this server can be reached, for commands that are run without its settings. */
export async function recordAddress(): Promise<string> {
  const address = configuredAddress();
  await db().installation.updateMany({ data: { address } });
  return address;
}

export async function lastAddress(): Promise<string> {
  return config().publicUrl ?? (await installation()).address ?? configuredAddress();
}
