import { readFileSync } from "node:fs";

/**
 * A process that has ended keeps its id, and answers signals, until its parent reaps it.
 * In a container without an init process, an orphan is never reaped. Only Linux tells.
 */
export function isZombie(pid: number): boolean {
  try {
    return /^State:\s+Z/m.test(readFileSync(/* turbopackIgnore: true */ `/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}
