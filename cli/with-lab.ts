import { openLab } from "@/lib/platform/open-lab";
import { type Defer, withCleanUp } from "./with-clean-up";

/** Runs a command with the database ready, and lets go of it afterwards, on Ctrl-C too. */
export function withLab(command: (defer: Defer, signal: AbortSignal) => Promise<void>): Promise<void> {
  return withCleanUp(async (defer, signal) => {
    await defer(openLab(), (close) => close());
    await command(defer, signal);
  });
}
