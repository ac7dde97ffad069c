import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { z, ZodError } from "zod";
import { FakeAccount, newId, Refusal } from "./account";

export interface Fault {
  /** Tested against an endpoint's name, such as `GET submissions/:id/`. */
  on: RegExp;
  /** A status to answer with, or a cut connection. */
  answer: number | "cut";
  /** Whether the request takes effect first. */
  isAfterEffect?: boolean;
  times?: number;
  retryAfterSeconds?: number;
}

/** Prolific's API on loopback, as far as the lab uses it, with faults to order. */
export class ProlificStandIn extends FakeAccount {
  readonly token = `token-${newId()}`;
  url = "";
  faults: Fault[] = [];
  /** The endpoints that were called, in order. */
  calls: string[] = [];
  /** Runs once a request has taken effect, before its reply. */
  beforeReply: (endpoint: string) => Promise<void> | void = () => {};
  private server = createServer((request, response) => void this.serve(request, response));

  async start(): Promise<this> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  async stop(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), "close");
  }

  count(endpoint: RegExp): number {
    return this.calls.filter((call) => endpoint.test(call)).length;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams: query } = new URL(request.url!, this.url);
    const { name, id } = this.route(`${request.method} ${pathname.replace(/^\/api\/v1\//, "")}`);
    const sent = await text(request);
    this.calls.push(name);
    const fault = this.faults.find(({ on, times = Infinity }) => times > 0 && on.test(name));
    if (fault?.times) fault.times--;

    let reply: [number, unknown?] = [500];
    if (!fault || fault.isAfterEffect) {
      try {
        if (request.headers.authorization !== `Token ${this.token}`) throw new Refusal(401, "Bad token.");
        if (sent && request.headers["content-type"] !== "application/json")
          throw new Refusal(415, "Not JSON.");
        const endpoint = this.endpoints[name];
        if (!endpoint) throw new Refusal(404, "No such endpoint.");
        reply = endpoint({ id, query, body: sent && JSON.parse(sent) });
      } catch (error) {
        if (error instanceof ZodError) reply = failure(400, z.flattenError(error));
        else if (error instanceof Refusal) reply = failure(error.status, error.detail);
        else throw error;
      }
    }
    await this.beforeReply(name);
    if (fault?.answer === "cut") return void response.destroy();
    if (fault) reply = failure(fault.answer, "A fault that the test asked for.");
    if (fault?.retryAfterSeconds) response.setHeader("Retry-After", fault.retryAfterSeconds);
    response.writeHead(reply[0], { "Content-Type": "application/json" }).end(JSON.stringify(reply[1]));
  }

  private route(asked: string): { name: string; id: string } {
    for (const name of Object.keys(this.endpoints)) {
      const match = new RegExp(`^${name.replace(":id", "([\\w-]+)")}$`).exec(asked);
      if (match) return { name, id: match[1] ?? "" };
    }
    return { name: asked, id: "" };
  }
}

function failure(status: number, detail: unknown): [number, unknown] {
  return [status, { error: { status, error_code: status, title: "The request failed.", detail } }];
}
