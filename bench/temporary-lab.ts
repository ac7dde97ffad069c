import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import getPort from "get-port";
import pg from "pg";
import type { ChildStarted } from "@/cli/supervise";
import { packagePath } from "@/lib/platform/config";
import { ensureCluster } from "@/lib/platform/embedded-postgres/cluster";
import { postmasterOf } from "./processes";

const CLI = packagePath("dist/node/cli.js");

export type Part = "serve" | "web app" | "worker" | "PostgreSQL";

/** The production build with a home folder and a loopback port of its own, for benchmarks and browser tests. */
export class TemporaryLab {
  /** What the latest `serve` has written. */
  output = { stdout: "", stderr: "" };
  private server: ChildProcess | undefined;
  private readonly children = new Map<string, number | undefined>();

  private constructor(
    readonly folder: string,
    readonly env: NodeJS.ProcessEnv & { COMPOUNDLAB_HOME: string; PORT: string },
    private readonly onLog?: (text: string) => void,
  ) {}

  static async create(
    settings: Record<string, string> = {},
    onLog?: (text: string) => void,
  ): Promise<TemporaryLab> {
    const folder = await mkdtemp(join(tmpdir(), "compoundlab-lab-"));
    const PORT = String(await getPort({ host: "127.0.0.1" }));
    return new TemporaryLab(
      folder,
      {
        ...process.env,
        // Playwright forces colours, and Node would warn on standard error wherever NO_COLOR is set too.
        FORCE_COLOR: undefined,
        COMPOUNDLAB_HOME: join(folder, "home"),
        // The first daily backup would start in the middle of whatever is being timed.
        COMPOUNDLAB_BACKUP_KEEP: "0",
        PORT,
        ...settings,
      },
      onLog,
    );
  }

  get url(): string {
    return `http://127.0.0.1:${this.env.PORT}`;
  }

  /** Runs `compoundlab serve`, and resolves once it is ready. */
  start(): Promise<void> {
    const output = (this.output = { stdout: "", stderr: "" });
    const server = (this.server = spawn(process.execPath, [CLI, "serve"], {
      env: this.env,
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    }));
    server.on("message", ({ name, pid }: ChildStarted) => this.children.set(name, pid));
    server.stderr!.setEncoding("utf8").on("data", (text: string) => {
      output.stderr += text;
      this.onLog?.(text);
    });
    return new Promise((resolve, reject) => {
      server.stdout!.setEncoding("utf8").on("data", (text: string) => {
        output.stdout += text;
        if (output.stdout.includes("is running at")) resolve();
      });
      server.once("close", (code) => reject(new Error(`serve exited with ${code}: ${output.stderr}`)));
    });
  }

  /** As Ctrl-C does. Returns the exit code. */
  async stop(): Promise<number | null> {
    const { server } = this;
    if (server?.kill("SIGINT")) await once(server, "exit");
    return server?.exitCode ?? null;
  }

  async remove(): Promise<void> {
    await this.stop();
    await rm(this.folder, { recursive: true, force: true });
  }

  async cli<Result>(...args: string[]): Promise<Result> {
    const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args, "--json"], {
      env: this.env,
      maxBuffer: 2 ** 28,
    });
    return JSON.parse(stdout) as Result;
  }

  /** The ids of a part's processes, the main one first, as this lab's own server and database give them. */
  async pidsOf(part: Part): Promise<number[]> {
    if (part === "PostgreSQL") return this.postgresPids();
    const pid = part === "serve" ? this.server?.pid : this.children.get(part);
    if (pid === undefined) throw new Error(`The ${part} has not been started.`);
    return [pid];
  }

  /** The main process of each part that `serve` looks after. */
  async mainPids(): Promise<Record<string, number>> {
    const pids: Record<string, number> = {};
    for (const part of ["web app", "worker", "PostgreSQL"] as const)
      pids[part] = (await this.pidsOf(part))[0]!;
    return pids;
  }

  embeddedDatabaseUrl(): Promise<string> {
    return ensureCluster(this.env.COMPOUNDLAB_HOME);
  }

  private async postgresPids(): Promise<number[]> {
    const postmaster = await postmasterOf(this.env.COMPOUNDLAB_HOME);
    const client = new pg.Client({ connectionString: await this.embeddedDatabaseUrl() });
    client.on("error", () => {});
    await client.connect();
    try {
      const { rows } = await client.query<{ pid: number }>(
        "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()",
      );
      return [postmaster, ...rows.map(({ pid }) => pid)];
    } finally {
      await client.end();
    }
  }
}
