import { readlinkSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * Lets one of several commands started side by side do the building.
 * The lock is a symbolic link to its holder's pid, since making one is atomic.
 * @param {string} lock
 * @param {() => void} build
 */
export async function withBuildLock(lock, build) {
  for (let tries = 0; !tryLock(lock); tries++) {
    if (tries === 4)
      console.error(`Waiting for another command to finish building. If there is none, delete ${lock}.`);
    await sleep(250);
  }
  try {
    build();
  } finally {
    rmSync(lock, { force: true });
  }
}

/** @param {string} lock */
function tryLock(lock) {
  try {
    symlinkSync(String(process.pid), lock);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  try {
    const holder = Number(readlinkSync(lock));
    // A restarted container hands out the same pids again.
    if (holder === process.pid) rmSync(lock);
    else process.kill(holder, 0);
  } catch (error) {
    if (codeOf(error) === "ESRCH") rmSync(lock, { force: true });
  }
  return false;
}

/** @param {unknown} error */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}
