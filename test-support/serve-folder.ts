import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

/** Stands in for a repository's raw files, on loopback. */
export async function serveFolder(folder: string): Promise<{ server: Server; url: string }> {
  const server = createServer(({ url }, response) => {
    readFile(join(folder, decodeURI(url!).replace("/mirror/", ""))).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mirror/` };
}
