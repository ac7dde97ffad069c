import { Agent, type IncomingMessage, type ServerResponse } from "node:http";
import { pathToFileURL } from "node:url";
import getPort from "get-port";
import { createProxyServer } from "httpxy";
import { CLIENT_HEADER, PATH_HEADER } from "@/app/_access/origin";
import { supervise } from "@/cli/supervise";
import { LabError } from "@/lib/errors";
import { packagePath } from "@/lib/platform/config";
import { clientOf } from "./client-address";
import { newNonce, POLICY_HEADER, pagePolicy } from "./guard-headers";

const LOOPBACK = "127.0.0.1";
const KEEP_ALIVE_MS = 60_000;

export interface Pages {
  forward: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  /** The HTML of a page that is the same for everyone. */
  render: (path: string, nonce: string) => Promise<string>;
  stop: () => Promise<void>;
}

/** Keeps Next's own server running on a private port. */
export async function startPages(): Promise<Pages> {
  const port = await getPort({ host: LOOPBACK });
  const next = supervise(
    "page server",
    packagePath("dist/web/server.js"),
    [],
    () => ({
      execArgv: ["--import", pathToFileURL(packagePath("dist/node/before-next.js")).href],
      stdio: ["ignore", "ignore", 2, "ipc"],
      env: {
        ...process.env,
        HOSTNAME: LOOPBACK,
        PORT: String(port),
        KEEP_ALIVE_TIMEOUT: String(KEEP_ALIVE_MS),
        COMPOUNDLAB_PACKAGE_ROOT: packagePath(),
        NEXT_TELEMETRY_DISABLED: "1",
        BETTER_AUTH_TELEMETRY: "0",
      },
    }),
    "pages",
  );
  const origin = `http://${LOOPBACK}:${port}`;
  const proxy = createProxyServer({
    target: origin,
    // The agent drops an idle connection before Next does, so that no request meets a closing one.
    agent: new Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS / 2 }),
    proxyTimeout: 0,
  });

  return {
    stop: () => next.stop(),
    async render(path, nonce) {
      const page = await fetch(origin + path, { headers: { [POLICY_HEADER]: pagePolicy(nonce) } });
      const html = await page.text();
      if (!page.ok) throw new Error(`The page could not be rendered (${page.status}).`);
      return html;
    },
    async forward(request, response) {
      const policy = pagePolicy(newNonce());
      response.setHeader(POLICY_HEADER, policy);
      // Next reads the nonce from the request's copy, and marks its scripts with it.
      const headers = {
        [POLICY_HEADER]: policy,
        [CLIENT_HEADER]: clientOf(request),
        [PATH_HEADER]: request.url!,
      };
      await proxy.web(request, response, { headers }).catch(() => {
        throw new LabError("unavailable", "The web app is starting. Please try again in a moment.");
      });
    },
  };
}
