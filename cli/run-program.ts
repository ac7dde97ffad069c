import { format } from "node:util";
import type { Command } from "commander";
import { isLabError } from "@/lib/errors";
import { formatOptionsAsFlags } from "@/lib/option-names";
import { log, logCrashes } from "@/lib/platform/log";
import { outageOf } from "@/lib/platform/outage";
import { forTerminal } from "./for-terminal";
import { rejectRepeatedOptions } from "./reject-repeated-options";

/** Runs the command that the arguments name, reports its failure, and ends the process. */
export async function runProgram(program: Command): Promise<void> {
  logCrashes();
  for (const name of ["log", "error"] as const) {
    const print = console[name].bind(console);
    console[name] = (...values: unknown[]): void => print("%s", forTerminal(format(...values)));
  }
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, is no failure.
    if (error.code !== "EPIPE" && !process.exitCode)
      fail(`The output could not be written (${error.message}).`);
  });

  rejectRepeatedOptions(program);
  try {
    await program.parseAsync();
  } catch (err) {
    const known = isLabError(err) ? err : outageOf(err);
    if (!known) log.error({ err }, "A command failed");
    fail(known?.message ?? "This failed for a reason that the lab did not expect. The line above has it.");
  }
  // A connection to a server that has gone away can keep retrying, so leave once the output is written,
  // and a failure to write it has been heard.
  process.stdout.write("", () => setImmediate(() => process.exit()));
}

function fail(message: string): void {
  console.error(formatOptionsAsFlags(message));
  process.exitCode = 1;
}
