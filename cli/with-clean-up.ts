import { constants } from "node:os";
import { stopRequested } from "./stop-requested";

/** Gives what is being opened, and sees to its closing. Ctrl-C waits for it to open, or it would be left running. */
export type Defer = <T>(opening: T | Promise<T>, close: (opened: T) => unknown) => Promise<T>;

/** Runs a command until it ends or Ctrl-C is pressed, aborts its signal, and closes what it opened, last first. */
export async function withCleanUp(
  command: (defer: Defer, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const interrupted = stopRequested().then((signal) => {
    process.exitCode = 128 + constants.signals[signal];
  });
  const leaving = new AbortController();
  const closers: (() => Promise<unknown>)[] = [];

  const defer: Defer = async (opening, close) => {
    // A failure to open is reported by the command, and leaves nothing to close.
    closers.push(() => Promise.resolve(opening).then(close, () => {}));
    const opened = await opening;
    leaving.signal.throwIfAborted();
    return opened;
  };
  async function closeAll(): Promise<void> {
    try {
      await closers.pop()?.();
    } finally {
      if (closers.length > 0) await closeAll();
    }
  }

  try {
    await Promise.race([command(defer, leaving.signal), interrupted]);
  } finally {
    leaving.abort();
    await closeAll();
  }
}
