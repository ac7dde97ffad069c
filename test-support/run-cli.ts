import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { packagePath } from "@/lib/platform/config";

/** Added to this process's environment. `undefined` unsets a variable. */
export type Environment = Record<string, string | undefined>;

export interface CliResult {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunningCli {
  child: ChildProcess;
  /** What it has written so far. */
  output: Omit<CliResult, "code">;
  ended: Promise<CliResult>;
}

/** Starts the built command line, for a test that watches or interrupts it. */
export function startCli(args: string[], env: Environment = {}): RunningCli {
  const child = spawn(process.execPath, [packagePath("dist/node/cli.js"), ...args], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const)
    child[stream].setEncoding("utf8").on("data", (text: string) => (output[stream] += text));
  return { child, output, ended: once(child, "close").then(() => ({ code: child.exitCode, ...output })) };
}

export function runCli(args: string[], env: Environment = {}): Promise<CliResult> {
  return startCli(args, env).ended;
}

/** Runs a command with `--json`. Throws unless it succeeds and prints exactly one JSON value. */
export async function runCliJson<Result>(args: string[], env: Environment = {}): Promise<Result> {
  const { code, stdout, stderr } = await runCli([...args, "--json"], env);
  if (code !== 0) throw new Error(`compoundlab ${args.join(" ")} exited with ${code}:\n${stderr}`);
  return JSON.parse(stdout) as Result;
}
